import type { IndexEntry } from "../model/schema";
import { navigate } from "../route";
import { chooser, html } from "./dom";
import { countOf, formatBytes } from "../format";
import { list } from "./list";

const ORDERS = {
  file: () => 0,
  peak: (a: IndexEntry, b: IndexEntry) => (b.peak ?? -1) - (a.peak ?? -1),
  ops: (a: IndexEntry, b: IndexEntry) => b.ops - a.ops,
};

/** The programs of a directory. */
export function indexPage(entries: IndexEntry[]): HTMLElement {
  const filter = html("input", { type: "search", "aria-label": "Filter programs", placeholder: "Filter by name or file  ( / )" });
  const body = html("div");
  const highestPeak = entries.reduce((most, { peak }) => Math.max(most, peak ?? 0), 1);
  let order: keyof typeof ORDERS = "file";
  const update = () => {
    const shown = entries.filter(({ name, file }) => `${name} ${file}`.toLowerCase().includes(filter.value.toLowerCase()));
    const describe = (entry: IndexEntry) => ({
      title: entry.name || entry.file,
      figure: entry.error !== null ? "not read" : countOf(entry.ops, "op") + (entry.peak === null ? "" : `, peak ${formatBytes(entry.peak)}`),
      details: [entry.file, entry.error !== null && html("span", { class: "error" }, entry.error)],
      share: (entry.peak ?? 0) / highestPeak,
      onChoose: entry.error === null ? () => navigate({ program: entries.indexOf(entry) }) : undefined,
    });
    body.replaceChildren(list("Programs", shown.sort(ORDERS[order]), describe, 200));
  };
  filter.addEventListener("input", update);
  update();
  const orders = chooser("Sort by", ["file", "peak", "ops"], (choice) => {
    order = choice;
    update();
  });
  return html("main", { class: "index" }, html("header", {}, html("h1", {}, countOf(entries.length, "program")), filter, "Sort by", orders), body);
}
