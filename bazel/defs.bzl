"""Build rules shared by the project's packages."""

load("@rules_cc//cc:defs.bzl", "cc_library")

COPTS = [
    "-Wall",
    "-Wextra",
    "-Wno-unused-parameter",
    # libstdc++ 12 uses a function of its own that it deprecates.
    "-Wno-deprecated-declarations",
    "-fno-exceptions",
    "-fvisibility-inlines-hidden",
]

def project_library(name, **kwargs):
    """A cc_library of all the sources and headers in its package."""
    cc_library(
        name = name,
        srcs = native.glob(["**/*.cpp"]),
        hdrs = native.glob(["**/*.h"], allow_empty = True),
        copts = COPTS,
        alwayslink = True,
        **kwargs
    )

def tablegen_file(name, source, flags, includes):
    """Runs mlir-tblgen once.

    Args:
      name: the file that it writes.
      source: the .td file.
      flags: mlir-tblgen's flags.
      includes: the project's .td files that `source` includes.
    """
    tblgen = Label("@mlir//:mlir-tblgen")
    upstream = Label("@mlir//:td_files")
    native.genrule(
        name = name.replace(".", "_"),
        srcs = [source, upstream] + includes,
        outs = [name],
        cmd = " ".join([
            "$(location %s) %s $(location %s)" % (tblgen, flags, source),
            "-I $$(dirname $(location %s))/.." % source,
            # An importer's own MLIR may keep its files anywhere.
            "-I $$(printf '%%s\\n' $(locations %s) | sed -n 's|/mlir/IR/OpBase.td$$||p')" % upstream,
            "-no-warn-on-unused-template-args -o $@",
        ]),
        tools = [tblgen],
    )

def tablegen(name, source, outputs, includes = []):
    """Runs mlir-tblgen, and collects what it writes in a cc_library.

    Args:
      name: the library's name.
      source: the .td file.
      outputs: maps each generated file to mlir-tblgen's flags.
      includes: the project's .td files that `source` includes.
    """
    for output, flags in outputs.items():
        tablegen_file(output, source, flags, includes)
    cc_library(name = name, textual_hdrs = outputs.keys())
