"""Renders the DOT on stdin with Graphviz, and lists what the picture shows.

A warning is a failure. The lines, in this order and each kind sorted:
  title: LINE | LINE
  cluster: LINE | LINE
  node FILL [dashed] [round]: LINE | LINE
  edge FROM -> TO: solid|hollow [dashed|dotted] [LABEL]
"""

import re
import subprocess
import sys
from xml.etree import ElementTree

DASHES = {"5,2": "dashed", "1,5": "dotted"}


def texts(group):
    """Graphviz writes a span for each change of font; those at one height are a line."""
    lines = {}
    for text in group.findall("{*}text"):
        lines[text.get("y")] = lines.get(text.get("y"), "") + (text.text or "")
    return [line.replace("\xa0", " ").strip() for line in lines.values()]


def name_of(node):
    first, *rest = texts(node)
    is_named_parameter = re.fullmatch(r"Parameter \d+", first) and len(rest) > 1
    return rest[0] if is_named_parameter else first


def describe_node(node):
    outline = node[1]
    words = ["node", outline.get("fill"), DASHES.get(outline.get("stroke-dasharray"))]
    words.append("round" if outline.tag.endswith("ellipse") else None)
    return f"{' '.join(filter(None, words))}: {' | '.join(texts(node))}"


def describe_edge(edge, names):
    tail, head = (names[end] for end in edge.findtext("{*}title").split("->"))
    arrow = "hollow" if edge.find("{*}polygon").get("fill") == "none" else "solid"
    dashes = DASHES.get(edge.find("{*}path").get("stroke-dasharray"))
    return f"edge {tail} -> {head}: {' '.join(filter(None, [arrow, dashes, *texts(edge)]))}"


def main():
    source = sys.stdin.buffer.read()
    result = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, check=False)
    if result.returncode or result.stderr or not result.stdout:
        sys.exit(f"dot did not take the graph: {result.stderr.decode(errors='replace')}")
    graph = ElementTree.fromstring(result.stdout).find("{*}g")
    clusters, nodes, edges = (
        [group for group in graph.findall("{*}g") if group.get("class").split()[0] == kind]
        for kind in ("cluster", "node", "edge")
    )
    # Graphviz makes up a plain node for an edge that ends at none.
    if any(texts(node) == [node.findtext("{*}title")] for node in nodes):
        sys.exit("an edge ends at a node that is not drawn")
    names = {node.findtext("{*}title"): name_of(node) for node in nodes}
    sys.stdout.reconfigure(encoding="utf-8")
    print("title:", " | ".join(texts(graph)))
    for line in [
        *sorted(f"cluster: {' | '.join(texts(cluster))}" for cluster in clusters),
        *sorted(map(describe_node, nodes)),
        *sorted(describe_edge(edge, names) for edge in edges),
    ]:
        print(line)


main()
