"""Writes and compiles the two units of one variant.

Lists stay plain X-macros, and a mistake is one line from this tool in place of pages from the
compiler. What a constant or a type means is asked of the compiler, and the generated file asserts
each answer. The tool runs nvcc itself, so a build system needs no CUDA support and the C compiler
links.
"""
