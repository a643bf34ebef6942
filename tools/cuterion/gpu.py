"""Whether this machine has a GPU."""

from __future__ import annotations

import ctypes


def gpu_architectures() -> list[str]:
    """Asks the driver, as a device file alone does not make a GPU usable."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    count = ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    found = set()
    for device in range(count.value):
        major, minor = ctypes.c_int(), ctypes.c_int()
        for attribute, value in ((75, major), (76, minor)):
            driver.cuDeviceGetAttribute(ctypes.byref(value), attribute, device)
        found.add(f"{major.value}{minor.value}")
    return sorted(found)
