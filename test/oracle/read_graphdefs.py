"""Reads GraphDefs with TensorFlow, in its own environment. Usage: read_graphdefs.py FILE...

Prints a JSON object that has, for each file, its nodes or the parser's error.
"""

import json
import sys
from pathlib import Path

import tensorflow as tf
from google.protobuf import text_format


def is_legal(name: str, scratch: tf.Graph) -> bool:
    try:
        scratch.create_op("NoOp", [], name=name)
    except ValueError:
        return False
    return True


def read(path: Path) -> dict:
    try:
        graph = text_format.Parse(path.read_text(), tf.compat.v1.GraphDef())
    except text_format.ParseError as error:
        return {"error": str(error), "nodes": []}
    scratch = tf.Graph()
    nodes = [
        {
            "name": node.name,
            "legal": is_legal(node.name, scratch),
            "inputs": list(node.input),
            "scope": node.attr["tf_op_name"].s.decode(errors="replace"),
        }
        for node in graph.node
    ]
    return {"error": None, "nodes": nodes}


if __name__ == "__main__":
    json.dump({path: read(Path(path)) for path in sys.argv[1:]}, sys.stdout)
