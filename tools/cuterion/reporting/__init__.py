"""Turns result files into an HTML page."""
