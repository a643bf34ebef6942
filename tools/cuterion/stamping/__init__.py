"""Writes and compiles the two units of one variant."""
