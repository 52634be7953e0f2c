// Cuts a long sequence into runs, for levels that scopes do not divide finely enough.

const RUN_LENGTH = 22;
const MAX_RUNS = 16;

/**
 * Returns where each run starts. `crossing[i]` counts the values that pass from before item `i` to it or beyond;
 * cutting where few do tends to keep a layer in one piece.
 */
export function runStarts(crossing: Int32Array): number[] {
  const leaves = crossing.length / RUN_LENGTH;
  const depth = Math.max(1, Math.ceil(Math.log(leaves) / Math.log(MAX_RUNS)));
  const count = Math.max(2, Math.ceil(leaves ** (1 / depth)));
  const length = crossing.length / count;
  const starts = [0];
  for (let run = 1; run < count; run++) {
    const even = Math.round(run * length);
    let best = even;
    for (let offset = 1; offset < length / 4; offset++) {
      if (crossing[even - offset] < crossing[best]) best = even - offset;
      if (crossing[even + offset] < crossing[best]) best = even + offset;
    }
    starts.push(best);
  }
  return starts;
}
