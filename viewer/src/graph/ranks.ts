import type { Scene } from "./scene";

const MAX_ROW_LENGTH = 4;

/** Gives each node a row, so that data flows down and no row outgrows the window. */
export function assignRanks(scene: Scene): number[] {
  const order = flowOrder(scene);
  const place: number[] = [];
  order.forEach((node, i) => (place[node] = i));
  const above = scene.nodes.map((): number[] => []);
  const below = scene.nodes.map((): number[] => []);
  for (const { from, to } of scene.edges) {
    if (place[from] > place[to]) continue;
    above[to].push(from);
    below[from].push(to);
  }

  // Nodes that only feed others wait until those are placed, and then go just above them.
  const isFeeder: boolean[] = [];
  for (const node of order) {
    isFeeder[node] = below[node].length > 0 && above[node].length <= 1 && above[node].every((n) => isFeeder[n] && below[n].length === 1);
  }

  const ranks = scene.nodes.map(() => -1);
  const rowLengths = new Map<number, number>();
  const put = (node: number, rank: number, step: number) => {
    while ((rowLengths.get(rank) ?? 0) >= MAX_ROW_LENGTH) rank += step;
    rowLengths.set(rank, (rowLengths.get(rank) ?? 0) + 1);
    ranks[node] = rank;
  };
  for (const node of order) {
    if (!isFeeder[node]) put(node, Math.max(-1, ...above[node].map((n) => ranks[n])) + 1, 1);
  }
  for (const node of order.reverse()) {
    if (isFeeder[node]) put(node, Math.min(...below[node].map((n) => ranks[n])) - 1, -1);
  }
  const top = Math.min(...ranks);
  return ranks.map((rank) => rank - top);
}

/** A topological order. Folding can make cycles; they are broken at the node that comes first in the program. */
function flowOrder(scene: Scene): number[] {
  const waitingFor = scene.nodes.map(() => 0);
  const successors = scene.nodes.map((): number[] => []);
  for (const { from, to } of scene.edges) {
    waitingFor[to]++;
    successors[from].push(to);
  }
  const order: number[] = [];
  const remaining = [...scene.nodes.keys()];
  while (remaining.length > 0) {
    const [node] = remaining.splice(Math.max(0, remaining.findIndex((n) => waitingFor[n] === 0)), 1);
    order.push(node);
    for (const successor of successors[node]) waitingFor[successor]--;
  }
  return order;
}
