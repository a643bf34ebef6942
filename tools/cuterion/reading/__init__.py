"""Reads what a test source and its templates declare."""
