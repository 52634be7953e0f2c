import type { Program } from "../model/program";
import type { Op } from "../model/schema";
import { search } from "../model/search";
import { html } from "./dom";
import { countOf, formatBytes } from "../format";
import { list } from "./list";
import type { Navigator } from "./navigator";

export function searchBox(program: Program, navigator: Navigator): HTMLElement {
  const input = html("input", { type: "search", "aria-label": "Search ops", placeholder: "Search by name, opcode, shape or scope  ( / )", spellcheck: false });
  const results = html("div", { class: "results" });
  const box = html("div", { class: "search", role: "search" }, input, results);
  const close = () => results.replaceChildren();
  const firstRow = () => results.querySelector<HTMLElement>(".row");

  const describe = (op: Op) => ({
    title: program.name(op),
    figure: formatBytes(program.ops.bytes[op]),
    details: [`${program.opcode(op)} ${program.shape(op)}`],
    scope: program.scope(op),
    onChoose: () => {
      input.blur();
      close();
      navigator.goToOp(op);
    },
  });
  const update = () => {
    if (!input.value.trim()) return close();
    const ops = search(program, input.value);
    const count = ops.length ? countOf(ops.length, "op") : "No op matches";
    results.replaceChildren(html("p", { role: "status" }, count), list("Matches", ops, describe, 20));
  };

  input.addEventListener("input", update);
  input.addEventListener("focus", () => results.firstChild || update());
  // Some browsers give a pressed button no focus, which would close the list before the click.
  results.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("focusout", (event) => {
    if (event.target === input && !box.contains(event.relatedTarget as Node)) close();
    else setTimeout(() => box.contains(document.activeElement) || close());
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      input.focus();
      close();
    } else if (event.target === input && event.key === "Enter") firstRow()?.click();
    else if (event.target === input && event.key === "ArrowDown") firstRow()?.focus();
    else if (event.target === firstRow() && event.key === "ArrowUp") input.focus();
    else return;
    event.preventDefault();
  });
  return box;
}
