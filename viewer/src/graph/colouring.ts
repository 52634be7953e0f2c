import type { Program } from "../model/program";
import type { Op } from "../model/schema";
import { formatBytes } from "../format";

export const COLOUR_MODES = ["op", "sharding", "layout", "size"] as const;
export type ColourMode = (typeof COLOUR_MODES)[number];

export interface Swatch {
  label: string;
  colour: string;
  dashed?: boolean;
}

/** Sorts ops into classes, each with a key and a swatch. */
export interface Colouring {
  mode: ColourMode;
  keyOf(op: Op): number;
  swatch(key: number): Swatch;
}

const NEUTRAL = "#8d96a3";

/** Indexed by `Category`. */
const CATEGORY_SWATCHES: Swatch[] = [
  { label: "other", colour: "#a08d78" },
  { label: "collective", colour: "#d9822b" },
  { label: "dot, convolution", colour: "#3b78e0" },
  { label: "call, control flow", colour: "#a9853a" },
  { label: "fusion", colour: "#7d6ee0" },
  { label: "data movement", colour: "#52a861" },
  { label: "parameter", colour: "#d8b52e" },
  { label: "reduction", colour: "#1fa5ad" },
  { label: "tuple", colour: "#6b7480" },
  { label: "elementwise", colour: "#8fabc9" },
  { label: "constant", colour: "#b4b9c0" },
  { label: "domain", colour: "var(--domain)" },
  { label: "copy", colour: "var(--copy)" },
];

const SIZE_COLOURS = ["#b9c2cc", "#8fc1c9", "#6fb98a", "#d4c23e", "#e8912d", "#b5481f"];
const SIZE_LIMITS = [2 ** 10, 2 ** 16, 2 ** 20, 2 ** 24, 2 ** 28];

/** Steps of the golden angle keep hues apart, and never repeat. */
export function distinctColour(number: number): string {
  const hue = (250 + number * 137.508) % 360;
  return `oklch(${[0.62, 0.76, 0.52][Math.floor(number / 5) % 3]} 0.14 ${hue.toFixed(3)})`;
}

export function colouringBy(mode: ColourMode, program: Program): Colouring {
  const { category, sharding, layout, bytes } = program.ops;
  switch (mode) {
    case "op":
      return { mode, keyOf: (op) => category[op], swatch: (key) => CATEGORY_SWATCHES[key] ?? CATEGORY_SWATCHES[0] };
    case "sharding":
      return {
        mode,
        keyOf: (op) => sharding[op],
        swatch: (key) => ({ label: program.shardingText(key), colour: key < 0 ? NEUTRAL : distinctColour(key), dashed: key < 0 }),
      };
    case "layout": {
      const layouts = [...new Set(layout)].sort((a, b) => a - b);
      const keys = new Map(layouts.map((id, key) => [id, key]));
      return {
        mode,
        keyOf: (op) => keys.get(layout[op])!,
        swatch: (key) =>
          layouts[key] ? { label: program.string(layouts[key]), colour: distinctColour(key) } : { label: "row-major", colour: NEUTRAL },
      };
    }
    case "size":
      return {
        mode,
        keyOf: (op) => SIZE_LIMITS.reduce((key, limit) => key + Number(bytes[op] >= limit), 0),
        swatch: (key) => ({
          label: key ? `≥ ${formatBytes(SIZE_LIMITS[key - 1])}` : `< ${formatBytes(SIZE_LIMITS[0])}`,
          colour: SIZE_COLOURS[key],
        }),
      };
  }
}

/** How many of the ops are in each class, as pairs of key and count, by key. */
export function tally(colouring: Colouring, ops: Op[]): [number, number][] {
  // Shifted by one, for the key of unsharded ops.
  const counts: number[] = [];
  for (const op of ops) {
    const slot = colouring.keyOf(op) + 1;
    counts[slot] = (counts[slot] ?? 0) + 1;
  }
  return counts.flatMap((count, slot): [number, number][] => [[slot - 1, count]]);
}
