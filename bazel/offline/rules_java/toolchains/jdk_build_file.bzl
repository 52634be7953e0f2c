"""What Bazel's built-in WORKSPACE suffix loads; no Java is built here."""

JDK_BUILD_TEMPLATE = ""
