// What one view of the graph shows, before layout.
import type { Group } from "../model/hierarchy";
import type { Op } from "../model/schema";

export type SceneNode =
  | { kind: "op"; op: Op }
  | { kind: "group"; group: Group }
  /** Stands for ops outside the level; `op` is one of them. */
  | { kind: "port"; side: "in" | "out"; label: string; op: Op }
  /** Leads to the next page of a neighbourhood. */
  | { kind: "more"; label: string };

export interface SceneEdge {
  from: number;
  to: number;
  values: number;
  bytes: number;
  /** True if the edge only orders its ends. */
  control: boolean;
}

export class Scene {
  readonly nodes: SceneNode[] = [];
  readonly edges: SceneEdge[] = [];
  private readonly bundles = new Map<number, { edge: SceneEdge; lastValue?: Op }>();

  add(node: SceneNode): number {
    return this.nodes.push(node) - 1;
  }

  /**
   * All values between two nodes share one edge. A value counts once if its uses are connected one after another.
   * Without a value, the edge is a control edge.
   */
  connect(from: number, to: number, value?: Op, bytes = 0): void {
    if (from === to) return;
    const key = from * 0x4000 + to;
    let bundle = this.bundles.get(key);
    if (!bundle) {
      bundle = { edge: { from, to, values: 0, bytes: 0, control: true } };
      this.bundles.set(key, bundle);
      this.edges.push(bundle.edge);
    }
    if (value === undefined || value === bundle.lastValue) return;
    bundle.lastValue = value;
    bundle.edge.values++;
    bundle.edge.bytes += bytes;
    bundle.edge.control = false;
  }
}
