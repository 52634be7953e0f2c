"""The moved prefix and the Debian package need nothing of the checkout."""

import json
import re
import shutil
from pathlib import Path

import pytest

from commands import EXAMPLES, ROOT, run


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return Path(run(ROOT / "dev", "package", tmp_path_factory.mktemp("package")).strip())


def assert_does_the_main_job(prefix, scratch):
    for binary in [*prefix.glob("bin/*"), *prefix.glob("lib/*.so")]:
        assert not re.search(rf"not found|bazel|{re.escape(str(ROOT))}", run("ldd", binary))
    shutil.copy(EXAMPLES / "pipeline_train.hlo", scratch / "step.hlo")
    alone = {"cwd": scratch, "env": {"PATH": str(prefix / "bin")}}
    optimized = run("mhlo-ext-opt", "step.hlo", "-xla-optimize", "--emit-hlo", **alone)
    assert "is_scheduled=true" in optimized
    run("mhlo-ext-view", "step.hlo", "-o", "page.html", **alone)
    assert "<script>" in (scratch / "page.html").read_text()


def test_moved_prefix_works(prefix, tmp_path):
    assert_does_the_main_job(prefix, tmp_path)


def test_each_header_needs_only_installed_ones(prefix):
    include = run("llvm-config-22", "--includedir").strip()
    headers = sorted(prefix.glob("include/**/*.h"))
    assert headers
    run("clang-22", "-xc++", "-std=c++17", "-M", f"-I{prefix}/include", f"-I{include}", *headers)


def test_package_works(package, tmp_path):
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_does_the_main_job(tmp_path / "root/usr", tmp_path)


def test_package_names_its_version_and_dependencies(package, prefix):
    version = run("dpkg-deb", "--field", package, "Version").strip()
    assert run(prefix / "bin/mhlo-ext-opt", "--version").startswith(f"mhlo_ext {version}, ")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert {"libc6", "libllvm22", "libmlir-22", "libstdc++6"} <= set(re.split(r"[ ,\n]", depends))


def test_compile_commands_compile():
    run(ROOT / "dev", "compile-commands")
    entries = {e["file"]: e for e in json.loads((ROOT / "compile_commands.json").read_text())}
    for file in ["lib/IR/Leaves.cpp", "test/unit/CApiTest.c"]:
        run(*entries[file]["arguments"], "-fsyntax-only", cwd=entries[file]["directory"])
