import type { Program } from "../model/program";
import type { Op } from "../model/schema";
import { formatCount } from "../format";
import { Scene } from "./scene";

const PAGE_SIZE = 8;
const MAX_RING_SIZE = 6;
const RADIUS = 3;

/** An op between its operands and users, whatever groups they are in. Long lists of them come a page at a time. */
export function neighbourhoodScene(program: Program, centre: Op, page: number): Scene {
  const scene = new Scene();
  const nodeOf = new Map<Op, number>();
  const show = (op: Op) => nodeOf.has(op) || nodeOf.set(op, scene.add({ kind: "op", op }));
  show(centre);

  const sides = [
    { noun: "operands", next: (op: Op) => [...new Set(program.ops.operands[op])] },
    { noun: "users", next: (op: Op) => program.users(op) },
  ];
  for (const { noun, next } of sides) {
    const all = next(centre);
    const start = (page % Math.ceil(all.length / PAGE_SIZE) || 0) * PAGE_SIZE;
    let ring = all.slice(start, start + PAGE_SIZE);
    ring.forEach(show);
    if (ring.length < all.length) {
      const range = `${formatCount(start + 1)}–${formatCount(start + ring.length)}`;
      const more = scene.add({ kind: "more", label: `${range} of ${formatCount(all.length)} ${noun}` });
      if (noun === "users") scene.connect(0, more);
      else scene.connect(more, 0);
    }
    for (let distance = 2; distance <= RADIUS; distance++) {
      ring = [...new Set(ring.flatMap(next))].filter((op) => !nodeOf.has(op));
      // Part of a ring would pass for the whole of it.
      if (ring.length > MAX_RING_SIZE) break;
      ring.forEach(show);
    }
  }

  for (const [op, node] of nodeOf) {
    for (const operand of program.ops.operands[op]) {
      if (nodeOf.has(operand)) scene.connect(nodeOf.get(operand)!, node, operand, program.ops.bytes[operand]);
    }
    for (const earlier of program.ops.after[op]) if (nodeOf.has(earlier)) scene.connect(nodeOf.get(earlier)!, node);
  }
  return scene;
}
