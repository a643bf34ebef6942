"""The build and report tools behind the `cuterion` command."""
