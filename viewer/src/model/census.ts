import type { Program } from "./program";
import { Category, type Op } from "./schema";

export interface Counts {
  ops: number;
  copies: number;
  domains: number;
}

/** Counts what a folded box hides, including the computations that its ops call. */
export class Census {
  private readonly ofComputation = new Map<number, Counts>();

  constructor(private readonly program: Program) {}

  count(ops: Op[]): Counts {
    const { category, callees } = this.program.ops;
    const counts = { ops: ops.length, copies: 0, domains: 0 };
    const seen = new Set<number>();
    for (const op of ops) {
      if (category[op] === Category.Copy) counts.copies++;
      if (category[op] === Category.Domain) counts.domains++;
      for (const callee of callees[op]) {
        if (seen.has(callee)) continue;
        seen.add(callee);
        const inner = this.countComputation(callee);
        counts.ops += inner.ops;
        counts.copies += inner.copies;
        counts.domains += inner.domains;
      }
    }
    return counts;
  }

  private countComputation(computation: number): Counts {
    if (!this.ofComputation.has(computation)) {
      // The placeholder ends a recursion of calls.
      this.ofComputation.set(computation, { ops: 0, copies: 0, domains: 0 });
      this.ofComputation.set(computation, this.count(this.program.bodies[computation]));
    }
    return this.ofComputation.get(computation)!;
  }
}
