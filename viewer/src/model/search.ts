import type { Program } from "./program";
import type { Op } from "./schema";

/** The ops that have every word of the query in their name, opcode, shape or scope, best first. */
export function search(program: Program, query: string): Op[] {
  const words = query.replace(/,\s+/g, ",").split(/\s+/).filter(Boolean).map((word) => word.replace(/^%/, ""));
  if (words.length === 0) return [];
  const { name, opcode, type, layout, scope } = program.ops;
  const tests = words.flatMap(splitOffLayout).map((word) => containsWord(program.data.strings, word));
  const exact: Op[] = [];
  const direct: Op[] = [];
  const byScope: Op[] = [];
  const wholeQuery = words.join(" ");
  for (let op = 0; op < program.size; op++) {
    let bucket: Op[] | null = direct;
    for (const has of tests) {
      if (has(name[op]) || has(opcode[op]) || has(type[op]) || has(layout[op])) continue;
      bucket = has(scope[op]) ? byScope : null;
      if (!bucket) break;
    }
    if (bucket) (program.name(op) === wholeQuery ? exact : bucket).push(op);
  }
  return exact.concat(direct, byScope);
}

/** A shape is shown as `f32[2,3]{0,1}`, but its type and layout are stored apart. */
function splitOffLayout(word: string): string[] {
  return word.replace("]{", "] {").split(" ");
}

/** Many ops share a string, so each is tested once. */
function containsWord(strings: string[], word: string): (id: number) => boolean {
  const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const verdicts = new Int8Array(strings.length);
  return (id) => (verdicts[id] ||= pattern.test(strings[id]) ? 1 : -1) > 0;
}
