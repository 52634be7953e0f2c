"""TensorFlow reads each GraphDef, and finds its names legal and its inputs there."""

import json
import subprocess
from pathlib import Path

import pytest

from conftest import binary_named_by
from driver import TIMEOUT_SECONDS, Driver
from programs import ROOT, all_programs, for_each

CASES = ROOT / "test" / "Graph"
AWKWARD_NAMES = CASES / "Inputs" / "awkward-names.hlo"
PROGRAMS = [
    *all_programs(),
    AWKWARD_NAMES,
    *(CASES / name for name in ("dialects.mlir", "graphdef.hlo", "text.hlo", "text.mlir")),
]


@pytest.fixture(scope="module")
def graphdefs(tmp_path_factory) -> dict[Path, dict]:
    """One process reads them all, since TensorFlow is slow to import."""
    scratch = tmp_path_factory.mktemp("graphdefs")
    driver = Driver(binary_named_by("MHLO_EXT_OPT"), scratch)
    files = {program: str(scratch / f"{i}.pbtxt") for i, program in enumerate(PROGRAMS)}
    for program, file in files.items():
        dump = f"-xla-graph-dump=format=graphdef device-scopes path={file}"
        driver.to_mlir(program, "--allow-unregistered-dialect", dump)
    reader = Path(__file__).with_name("read_graphdefs.py")
    command = [binary_named_by("TENSORFLOW_PYTHON"), "-I", "-B", reader, *files.values()]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=TIMEOUT_SECONDS)
    read = json.loads(output.stdout)
    return {program: read[file] for program, file in files.items()}


@for_each(PROGRAMS)
def test_graphdef_is_well_formed(program, graphdefs):
    assert graphdefs[program]["error"] is None
    nodes = graphdefs[program]["nodes"]
    names = {node["name"] for node in nodes}
    assert len(names) == len(nodes) > 0
    assert [node["name"] for node in nodes if not node["legal"]] == []
    sources = {name.removeprefix("^").split(":")[0] for node in nodes for name in node["inputs"]}
    assert sources - names == set()


def test_scopes_survive_the_cleaning_of_names(graphdefs):
    scopes = [node["scope"] for node in graphdefs[AWKWARD_NAMES]["nodes"] if node["scope"]]
    assert scopes == ["jit(f)/transpose(jvp(<lambda>))/neg", '/"é" \\N:1//^']
