"""What Bazel's built-in WORKSPACE suffix calls; no Java is built here."""

def rules_java_dependencies():
    pass

# buildifier: disable=unnamed-macro
def rules_java_toolchains():
    pass
