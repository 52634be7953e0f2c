// Usage: npm run bench -- [FILE...]. Exits with 1 if a figure is over its limit.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Harness } from "../test/harness.js";
import { chain, fanOut, trainingStep } from "../test/programs.js";
import { timeActions, timeOpening } from "./actions.js";

const RUNS = 3;
const LIMITS = { "write (s)": 5, "size (MB)": 10, "usable (s)": 2, "slowest action (ms)": 200 };

async function runOnce(harness, input) {
  const start = performance.now();
  const path = harness.writePage(input);
  const write = performance.now() - start;
  const { page, problems } = await harness.open(path, { initScript: timeOpening });
  const usable = await page.evaluate(() => window.usableAt);
  const actions = await page.evaluate(timeActions);
  await page.close();
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return { write, size: statSync(path).size, usable, actions };
}

/** Each figure, and each action, counts with its best run. */
async function measure(harness, input) {
  const runs = [];
  for (let i = 0; i < RUNS; i++) runs.push(await runOnce(harness, input));
  const best = (figure) => Math.min(...runs.map(figure));
  const actions = runs[0].actions.map(({ name }, i) => ({ name, ms: best((run) => run.actions[i].ms) }));
  const slowest = actions.reduce((a, b) => (b.ms > a.ms ? b : a));
  return {
    "write (s)": Number((best((run) => run.write) / 1e3).toFixed(2)),
    "size (MB)": Number((runs[0].size / 1e6).toFixed(2)),
    "usable (s)": Number((best((run) => run.usable) / 1e3).toFixed(2)),
    "slowest action (ms)": Math.round(slowest.ms),
    which: slowest.name,
  };
}

const harness = await Harness.start();
try {
  const inputs = [
    harness.writeFile("training_100000.hlo", trainingStep(1000)),
    harness.writeFile("chain_50000.hlo", chain(50000)),
    harness.writeFile("users_5000.hlo", fanOut(5000)),
    ...process.argv.slice(2).map((file) => resolve(process.env.INIT_CWD ?? ".", file)),
  ];
  const results = {};
  for (const input of inputs) results[basename(input)] = await measure(harness, input);
  console.table({ ...results, limit: LIMITS });
  const isOver = (result) => Object.entries(LIMITS).some(([figure, limit]) => result[figure] >= limit);
  if (Object.values(results).some(isOver)) process.exitCode = 1;
} finally {
  await harness.stop();
}
