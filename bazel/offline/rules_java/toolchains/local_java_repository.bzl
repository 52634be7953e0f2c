"""What Bazel's built-in WORKSPACE suffix calls; no Java is built here."""

def local_java_repository(**_kwargs):
    pass
