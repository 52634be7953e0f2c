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

def tablegen(name, source, outputs, includes = []):
    """Runs mlir-tblgen, and collects what it writes in a cc_library.

    Args:
      name: the library's name.
      source: the .td file.
      outputs: maps each generated file to mlir-tblgen's flags.
      includes: the project's .td files that `source` includes.
    """
    tblgen = Label("@mlir//:bin/mlir-tblgen")
    for output, flags in outputs.items():
        native.genrule(
            name = output.replace(".", "_"),
            srcs = [source, Label("@mlir//:td_files")] + includes,
            outs = [output],
            cmd = " ".join([
                "$(location %s) %s $(location %s)" % (tblgen, flags, source),
                "-I $$(dirname $(location %s))/.." % source,
                "-I %s/include -no-warn-on-unused-template-args -o $@" % tblgen.workspace_root,
            ]),
            tools = [tblgen],
        )
    cc_library(name = name, textual_hdrs = outputs.keys())
