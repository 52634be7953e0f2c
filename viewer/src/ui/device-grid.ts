// Draws a tiled sharding as the grid of its tiles.
import type { Sharding } from "../model/schema";
import { html, svg } from "./dom";
import { countOf } from "../format";

const MAX_ROWS = 16;
const MAX_COLUMNS = 8;
const MAX_REPLICAS = 4;
const GLYPH_SIZE = 14;
const MAX_GLYPH_CELLS = 4;

/** The last dimension that is cut runs across, unless it is the first of several; all others run down. */
function gridShape(cuts: number[]): { rows: number; columns: number; across: number } {
  const across = cuts.reduce((last, parts, i) => (parts > 1 ? i : last), Math.min(1, cuts.length - 1));
  const tiles = cuts.reduce((product, parts) => product * parts, 1);
  const columns = across === 0 && cuts.length > 1 ? 1 : cuts[across];
  return { rows: tiles / columns, columns, across: columns > 1 ? across : -1 };
}

export function deviceGrid({ cuts, devices }: Sharding): HTMLElement | null {
  if (cuts.length === 0) return null;
  const { rows, columns, across } = gridShape(cuts);
  const replicas = devices.length / (rows * columns);
  const cell = (tile: number) => {
    const holders = devices.slice(tile * replicas, (tile + 1) * replicas);
    return html("td", { title: holders.join(", ") }, holders.slice(0, MAX_REPLICAS).join(" "), replicas > MAX_REPLICAS && " …");
  };
  const table = html("table", { class: "device-grid", "aria-label": "Devices of each tile" });
  for (let row = 0; row < Math.min(rows, MAX_ROWS); row++) {
    const cells = Array.from({ length: Math.min(columns, MAX_COLUMNS) }, (_, column) => cell(row * columns + column));
    table.append(html("tr", {}, ...cells, columns > MAX_COLUMNS && html("th", {}, "…")));
  }
  if (rows > MAX_ROWS) table.append(html("tr", {}, html("th", {}, "⋮")));
  const axes = cuts.flatMap((parts, i) => (parts > 1 ? [`dimension ${i} in ${parts} ${i === across ? "across" : "down"}`] : []));
  if (replicas > 1) axes.push(`${countOf(replicas, "device")} a tile`);
  if (devices.length === 0) axes.push("too many devices to list");
  return html("figure", {}, table, html("figcaption", {}, axes.join(", ")));
}

/** The grid as an icon. */
export function gridGlyph(sharding: Sharding | undefined): SVGElement | null {
  if (!sharding?.cuts.length) return null;
  const shape = gridShape(sharding.cuts);
  const [rows, columns] = [Math.min(shape.rows, MAX_GLYPH_CELLS), Math.min(shape.columns, MAX_GLYPH_CELLS)];
  let d = "";
  for (let i = 0; i <= rows; i++) d += `M0 ${(i * GLYPH_SIZE) / rows}h${GLYPH_SIZE}`;
  for (let i = 0; i <= columns; i++) d += `M${(i * GLYPH_SIZE) / columns} 0v${GLYPH_SIZE}`;
  return svg("svg", { class: "glyph", width: GLYPH_SIZE, height: GLYPH_SIZE }, svg("path", { d }));
}
