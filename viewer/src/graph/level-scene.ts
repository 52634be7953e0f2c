import { countOf } from "../format";
import { type Group, type Hierarchy, isGroup, type Item, opsOf } from "../model/hierarchy";
import type { Program } from "../model/program";
import { Category, type Op } from "../model/schema";
import { Scene } from "./scene";

const MAX_PORTS_A_SIDE = 5;

/** A value passes between a node of the level and an op outside it. */
type CrossingVisitor = (node: number, outside: Op, value: Op) => void;

/** The children of a group, with ports for the data that enters and leaves it. */
export function levelScene(program: Program, hierarchy: Hierarchy, level: Group): Scene {
  const { operands, after, bytes } = program.ops;
  const scene = new Scene();
  const nodeOf = new Int16Array(program.size).fill(-1);
  for (const child of hierarchy.children(level)) {
    const node = scene.add(isGroup(child) ? { kind: "group", group: child } : { kind: "op", op: child });
    for (const op of opsOf(child)) nodeOf[op] = node;
  }

  const inputs = new Set<Op>();
  const outputs: Op[] = [];
  const follow = (user: Op, op: Op) => {
    if (nodeOf[user] === nodeOf[op]) return;
    if (program.isLiteral(op) && (nodeOf[user] < 0 || scene.nodes[nodeOf[op]].kind === "group")) return;
    if (nodeOf[user] >= 0) scene.connect(nodeOf[op], nodeOf[user], op, bytes[op]);
    else if (outputs[outputs.length - 1] !== op) outputs.push(op);
  };
  for (const op of level.ops) {
    program.forEachUse(op, follow);
    for (const operand of operands[op]) if (nodeOf[operand] < 0 && !program.isLiteral(operand)) inputs.add(operand);
    for (const earlier of after[op]) if (nodeOf[earlier] >= 0) scene.connect(nodeOf[earlier], nodeOf[op]);
  }

  const caller = hierarchy.caller(level.computation);
  const forEachEntry = (visit: CrossingVisitor) => {
    const enter = (user: Op, value: Op) => nodeOf[user] >= 0 && visit(nodeOf[user], value, value);
    for (const value of inputs) program.forEachUse(value, enter);
    if (caller === undefined) return;
    for (const [parameter, argument] of argumentsOf(program, caller, level.computation)) enter(parameter, argument);
  };
  const forEachExit = (visit: CrossingVisitor) => {
    const leave = (user: Op, value: Op) => nodeOf[user] < 0 && visit(nodeOf[value], user, value);
    for (const value of outputs) program.forEachUse(value, leave);
    if (caller === undefined) return;
    for (const root of program.data.computations[level.computation].roots) if (nodeOf[root] >= 0) leave(caller, root);
  };

  const trail = new Set(hierarchy.trail(level));
  const neighbour = (op: Op) => hierarchy.outermostApart(op, trail);
  addPorts(scene, program, "in", forEachEntry, neighbour);
  addPorts(scene, program, "out", forEachExit, neighbour);
  return scene;
}

/** Pairs parameters with the caller's operands, where they match one to one. */
function argumentsOf(program: Program, caller: Op, computation: number): [Op, Op][] {
  const parameters = program.bodies[computation].filter((op) => program.ops.category[op] === Category.Parameter);
  const operands = program.ops.operands[caller];
  return parameters.length === operands.length ? parameters.map((parameter, i) => [parameter, operands[i]]) : [];
}

/** The neighbours that exchange the most bytes with the level get a port each, and the rest share one. */
function addPorts(
  scene: Scene,
  program: Program,
  side: "in" | "out",
  forEachCrossing: (visit: CrossingVisitor) => void,
  neighbour: (op: Op) => Item,
): void {
  const { bytes } = program.ops;
  const traffic = new Map<Item, { op: Op; bytes: number; port: number }>();
  forEachCrossing((_, outside, value) => {
    const item = neighbour(outside);
    const known = traffic.get(item);
    if (known) known.bytes += bytes[value];
    else traffic.set(item, { op: outside, bytes: bytes[value], port: -1 });
  });

  const ranked = [...traffic].sort((a, b) => b[1].bytes - a[1].bytes);
  const rest = ranked.length > MAX_PORTS_A_SIDE ? ranked.splice(MAX_PORTS_A_SIDE - 1) : [];
  for (const [item, flow] of ranked) {
    flow.port = scene.add({ kind: "port", side, label: isGroup(item) ? item.label : program.name(item), op: flow.op });
  }
  if (rest.length > 0) {
    const port = scene.add({ kind: "port", side, label: countOf(rest.length, "other place"), op: rest[0][1].op });
    for (const [, flow] of rest) flow.port = port;
  }

  forEachCrossing((node, outside, value) => {
    const { port } = traffic.get(neighbour(outside))!;
    if (side === "in") scene.connect(port, node, value, bytes[value]);
    else scene.connect(node, port, value, bytes[value]);
  });
}
