"""`cuterion run`: builds in a cache, and runs, with no build system."""
