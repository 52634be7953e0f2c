import { graphlib, layout as runDagre } from "@dagrejs/dagre";
import { assignRanks } from "./ranks";
import type { Scene, SceneEdge, SceneNode } from "./scene";
import { squeeze } from "./squeeze";

/** dagre makes a node for each row that an edge passes, and its time grows with their number. */
const MAX_ROUTED_SPAN = 96;
const MAX_EDGES_IN_SIGHT = 60;
const ROW_GAP = 30;
const MARGIN = 24;

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are those of the centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface PlacedEdge {
  edge: SceneEdge;
  points: Point[];
  /** A loose edge passes behind boxes; a hidden one does too, and shows only with one of its ends. */
  style: "routed" | "loose" | "hidden";
}

export interface Layout {
  boxes: Box[];
  edges: PlacedEdge[];
  width: number;
  height: number;
}

export function layOut(scene: Scene, sizeOf: (node: SceneNode) => { width: number; height: number }): Layout {
  if (scene.nodes.length === 0) return { boxes: [], edges: [], width: 1, height: 1 };
  const ranks = assignRanks(scene);
  const span = ({ from, to }: SceneEdge) => (ranks[to] > ranks[from] ? ranks[to] - ranks[from] : MAX_ROUTED_SPAN + 1);
  const edges = scene.edges.slice().sort((a, b) => span(a) - span(b) || b.bytes - a.bytes);

  const graph = new graphlib.Graph();
  const ranker = (ranked: graphlib.Graph<{ rank: number }>) => {
    for (const id of ranked.nodes()) ranked.node(id).rank = ranks[Number(id)] ?? 0;
    // dagre expects a bend in every edge, but makes none between adjacent rows. This one is never drawn.
    for (const edge of ranked.edges()) ranked.edge(edge).points = [{ x: -1, y: -1 }];
  };
  // dagre takes a function as its ranker, though its types do not say so. It halves ranksep to make room for
  // rows of edge labels, which these ranks leave out.
  graph.setGraph({ ranker: ranker as unknown as string, ranksep: 2 * ROW_GAP, nodesep: 18, edgesep: 8, marginx: MARGIN, marginy: MARGIN });
  scene.nodes.forEach((node, i) => graph.setNode(`${i}`, sizeOf(node)));
  let budget = MAX_ROUTED_SPAN;
  for (const edge of edges) {
    if ((budget -= span(edge)) < 0) break;
    graph.setEdge(`${edge.from}`, `${edge.to}`, {});
  }
  runDagre(graph);

  const boxes: Box[] = scene.nodes.map((_, i) => graph.node(`${i}`));
  const rowHeights = new Map<number, number>();
  for (const { y, height } of boxes) rowHeights.set(y, Math.max(height, rowHeights.get(y) ?? 0));
  const routes = edges.map((edge): Point[] | undefined => {
    const route = graph.edge(`${edge.from}`, `${edge.to}`)?.points;
    return route && (span(edge) > 1 ? route.slice(1, -1) : []);
  });
  const width = squeeze([...boxes, ...routes.flatMap((bends) => bends ?? [])], MARGIN);
  const placed = edges.map((edge, i): PlacedEdge => {
    const points = waypoints(boxes[edge.from], routes[i] ?? [], boxes[edge.to], rowHeights);
    return { edge, points, style: routes[i] ? "routed" : i < MAX_EDGES_IN_SIGHT ? "loose" : "hidden" };
  });
  return { boxes, edges: placed, width, height: graph.graph().height! };
}

/** Runs straight down through each row, so that an edge bends only in the gaps between rows. */
function waypoints(from: Box, bends: Point[], to: Box, rowHeights: Map<number, number>): Point[] {
  const leaning = (box: Box, towards: Point) => box.x + box.width * 0.35 * Math.tanh((towards.x - box.x) / 400);
  const through = bends.flatMap(({ x, y }) => {
    const half = (rowHeights.get(y) ?? 0) / 2;
    return [{ x, y: y - half }, { x, y: y + half }];
  });
  return [
    { x: leaning(from, bends[0] ?? to), y: from.y + from.height / 2 },
    ...through,
    { x: leaning(to, bends.at(-1) ?? from), y: to.y - to.height / 2 },
  ];
}
