import { type Group, type Hierarchy, isGroup, type Item, opsOf } from "../model/hierarchy";
import type { Program } from "../model/program";
import { Category, type Op } from "../model/schema";
import { Scene } from "./scene";

const MAX_PORTS_A_SIDE = 5;

/** A value that passes between a node of the level and an op outside it. */
interface Crossing {
  node: number;
  outside: Op;
  value: Op;
}

/** The children of a group, with ports for the data that enters and leaves it. */
export function levelScene(program: Program, hierarchy: Hierarchy, level: Group): Scene {
  const { operands, after, bytes } = program.ops;
  const scene = new Scene();
  const nodeOf = new Int16Array(program.size).fill(-1);
  for (const child of hierarchy.children(level)) {
    const node = scene.add(isGroup(child) ? { kind: "group", group: child } : { kind: "op", op: child });
    for (const op of opsOf(child)) nodeOf[op] = node;
  }

  const entering: Crossing[] = [];
  const leaving: Crossing[] = [];
  for (const op of level.ops) {
    const node = nodeOf[op];
    for (const operand of operands[op]) {
      const source = nodeOf[operand];
      if (source === node) continue;
      if (source >= 0) {
        const isClutter = scene.nodes[source].kind === "group" && program.isLiteral(operand);
        if (!isClutter) scene.connect(source, node, operand, bytes[operand]);
      } else if (!program.isLiteral(operand)) entering.push({ node, outside: operand, value: operand });
    }
    for (const earlier of after[op]) if (nodeOf[earlier] >= 0) scene.connect(nodeOf[earlier], node);
    if (!level.parent || program.isLiteral(op)) continue;
    for (const user of program.uses(op)) if (nodeOf[user] < 0) leaving.push({ node, outside: user, value: op });
  }

  const caller = hierarchy.caller(level.computation);
  if (caller !== undefined) {
    for (const [parameter, argument] of argumentsOf(program, caller, level.computation)) {
      if (nodeOf[parameter] >= 0) entering.push({ node: nodeOf[parameter], outside: argument, value: argument });
    }
    for (const root of program.data.computations[level.computation].roots) {
      if (nodeOf[root] >= 0) leaving.push({ node: nodeOf[root], outside: caller, value: root });
    }
  }

  const trail = new Set(hierarchy.trail(level));
  const neighbour = (op: Op) => hierarchy.outermostApart(op, trail);
  addPorts(scene, program, "in", entering, neighbour);
  addPorts(scene, program, "out", leaving, neighbour);
  return scene;
}

/** Pairs parameters with the caller's operands, where they match one to one. */
function argumentsOf(program: Program, caller: Op, computation: number): [Op, Op][] {
  const parameters = program.bodies[computation].filter((op) => program.ops.category[op] === Category.Parameter);
  const operands = program.ops.operands[caller];
  return parameters.length === operands.length ? parameters.map((parameter, i) => [parameter, operands[i]]) : [];
}

function addPorts(scene: Scene, program: Program, side: "in" | "out", crossings: Crossing[], neighbour: (op: Op) => Item) {
  const byNeighbour = new Map<Item, Crossing[]>();
  for (const crossing of crossings) {
    const item = neighbour(crossing.outside);
    if (!byNeighbour.has(item)) byNeighbour.set(item, []);
    byNeighbour.get(item)!.push(crossing);
  }
  const ports = [...byNeighbour]
    .map(([item, crossings]) => ({
      label: isGroup(item) ? item.label : program.name(item),
      bytes: crossings.reduce((sum, { value }) => sum + program.ops.bytes[value], 0),
      crossings,
    }))
    .sort((a, b) => b.bytes - a.bytes);
  if (ports.length > MAX_PORTS_A_SIDE) {
    const rest = ports.splice(MAX_PORTS_A_SIDE - 1);
    ports.push({ label: `${rest.length} other places`, bytes: 0, crossings: rest.flatMap((port) => port.crossings) });
  }
  for (const { label, crossings } of ports) {
    const port = scene.add({ kind: "port", side, label, op: crossings[0].outside });
    for (const { node, value } of crossings) {
      if (side === "in") scene.connect(port, node, value, program.ops.bytes[value]);
      else scene.connect(node, port, value, program.ops.bytes[value]);
    }
  }
}
