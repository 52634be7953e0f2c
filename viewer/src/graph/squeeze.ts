// dagre keeps long edges straight at the cost of width, which can spread a few boxes over several windows.

/** Between the centres of the outermost slots. */
const TARGET_SPREAD = 640;
const GAP = 8;

/** A box, or the place where an edge passes a row. */
export interface Slot {
  x: number;
  y: number;
  width?: number;
}

/** Draws the slots together, keeping their order in each row. Returns the new width, which starts at `margin`. */
export function squeeze(slots: Slot[], margin: number): number {
  const xs = slots.map(({ x }) => x);
  const factor = Math.min(1, TARGET_SPREAD / (Math.max(...xs) - Math.min(...xs)));
  for (const y of new Set(slots.map((slot) => slot.y))) {
    spreadRow(slots.filter((slot) => slot.y === y).sort((a, b) => a.x - b.x), factor);
  }
  const left = Math.min(...slots.map(({ x, width = 0 }) => x - width / 2));
  for (const slot of slots) slot.x += margin - left;
  return Math.max(...slots.map(({ x, width = 0 }) => x + width / 2)) + margin;
}

/** Puts each slot as near to `factor` times its place as overlaps allow: those that collide move as one block. */
function spreadRow(row: Slot[], factor: number): void {
  const packed: number[] = [];
  const blocks: { size: number; shift: number }[] = [];
  let end = 0;
  for (const { x, width = 0 } of row) {
    const room = width ? width + 2 * GAP : GAP;
    packed.push(end + room / 2);
    let block = { size: 1, shift: x * factor - (end + room / 2) };
    end += room;
    while (blocks.length > 0 && blocks[blocks.length - 1].shift > block.shift) {
      const previous = blocks.pop()!;
      const size = previous.size + block.size;
      block = { size, shift: (previous.shift * previous.size + block.shift * block.size) / size };
    }
    blocks.push(block);
  }
  const shifts = blocks.flatMap(({ size, shift }) => new Array<number>(size).fill(shift));
  row.forEach((slot, i) => (slot.x = packed[i] + shifts[i]));
}
