"""Writes in.npy and out.npy beside itself. NumPy has no bfloat16, so in.npy holds the bits."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).parent

drawn = np.random.default_rng(1).normal(3, 2, (4, 50)).astype(np.float32)
bits = (drawn.view(np.uint32) >> 16).astype(np.uint16)
rows = (bits.astype(np.uint32) << 16).view(np.float32).astype(np.float64)
mean, variance = rows.mean(axis=1, keepdims=True), rows.var(axis=1, keepdims=True)

np.save(HERE / "in.npy", bits)
np.save(HERE / "out.npy", ((rows - mean) / np.sqrt(variance + 1e-5)).astype(np.float32))
