// The ranked lists at the left: buffers at the peak, copies and reshardings.
import type { Program } from "../model/program";
import type { Move, Order, Resharding } from "../model/schema";
import { type Child, chooser, html } from "./dom";
import { countOf, formatBytes, formatCount, shorten } from "../format";
import { list, type Row } from "./list";
import { peakOf } from "./memory-chart";
import type { Navigator } from "./navigator";

const remark = (text: string) => html("p", { class: "remark" }, text);

export function moveDetails(program: Program, { from, to, reasons, runs }: Move): string[] {
  const [source, target] = [from, to].map((layout) => program.string(layout) || "row-major");
  const [first, second] = reasons.map((reason) => (reason ? `: ${program.string(reason)}` : ""));
  const sides = first === second ? [`${source} → ${target}${first}`] : [`from ${source}${first}`, `to ${target}${second}`];
  return runs > 1 ? [...sides, `runs ${formatCount(runs)} times`] : sides;
}

export function reshardingRow(program: Program, { op, operand, bytes, from, to }: Resharding): Row {
  return {
    title: `${program.name(operand)} → ${program.name(op)}`,
    figure: bytes === null ? "unknown size" : formatBytes(bytes),
    details: [`from ${program.shardingText(from)}`, `to ${program.shardingText(to)}`],
  };
}

function buffersOf(program: Program, navigator: Navigator, order: Order): HTMLElement[] {
  const rows = list("Buffers at the peak", order.buffers, ({ op, bytes, type }) => ({
    title: op < 0 ? "(no op)" : program.name(op),
    figure: formatBytes(bytes),
    details: [`${op < 0 ? "" : program.opcode(op)} ${shorten(program.string(type), 60)}`],
    scope: op < 0 ? undefined : program.scope(op),
    share: bytes / order.buffers[0].bytes,
    onChoose: op < 0 ? undefined : () => navigator.goToOp(op),
  }));
  return [remark(`${countOf(order.buffers.length, "buffer")} at the peak of ${formatBytes(peakOf(order))}`), rows];
}

function buffers(program: Program, navigator: Navigator): Child[] {
  const { memory } = program.data;
  if (!memory) return [remark("Memory was not measured.")];
  const body = html("div", {}, ...buffersOf(program, navigator, memory.input));
  const orders = chooser("Order", ["Input order", "Our order"], (choice) =>
    body.replaceChildren(...buffersOf(program, navigator, choice === "Our order" ? memory.ours : memory.input)),
  );
  return [orders, body];
}

function copies(program: Program, navigator: Navigator): Child[] {
  const { moves } = program.data;
  if (moves.length === 0) return [remark("No copy is listed.")];
  const largest = moves.reduce((most, { bytes }) => Math.max(most, bytes), 0);
  const rows = list("Copies", moves, (move) => ({
    title: program.name(move.op),
    figure: formatBytes(move.bytes),
    details: moveDetails(program, move),
    share: move.bytes / largest,
    tint: "var(--copy)",
    onChoose: () => navigator.goToOp(move.op),
  }));
  return [remark(`${countOf(moves.length, "op")} that move data between layouts: copies, transposes and reshapes`), rows];
}

function reshardings(program: Program, navigator: Navigator): Child[] {
  const all = program.data.reshardings;
  if (all.length === 0) return [remark("No edge joins two shardings.")];
  const rows = list("Reshardings", all, (resharding) => ({
    ...reshardingRow(program, resharding),
    share: (resharding.bytes ?? 0) / (all[0].bytes || 1),
    tint: "var(--domain)",
    onChoose: () => navigator.goToOp(resharding.op),
  }));
  return [remark(`${countOf(all.length, "edge")} where the sharding changes`), rows];
}

export function findings(program: Program, navigator: Navigator): HTMLElement {
  const tabs = { Buffers: buffers, Copies: copies, Reshardings: reshardings };
  const contentOf = (tab: keyof typeof tabs) => html("div", { class: "scroller" }, ...tabs[tab](program, navigator));
  let content = contentOf("Buffers");
  const tabBar = chooser("Findings", ["Buffers", "Copies", "Reshardings"], (tab) => content.replaceWith((content = contentOf(tab))));
  const { notes } = program.data;
  const noteList = notes.length > 0 && html("ul", { class: "notes", "aria-label": "Notes" }, ...notes.map((note) => html("li", {}, note)));
  return html("aside", { class: "findings" }, tabBar, content, noteList);
}
