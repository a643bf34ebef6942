"""`cuterion sim`: another project's own build and tests, on the simulator."""
