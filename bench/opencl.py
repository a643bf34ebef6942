"""The work of sim_speed.cu's first four kernels in OpenCL, for peers. Prints its CPU seconds.

opencl.py WORKLOAD SIZE PASSES
"""

from __future__ import annotations

import ctypes
import sys
import time
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p

SOURCE = b"""
kernel void saxpy(global const float *x, global float *y, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        y[i] += 2 * x[i];
}

kernel void sgemm(global const float *a, global const float *b, global float *c, int n)
{
    local float left[16][16], right[16][16];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        left[y][x] = a[row * n + first + x];
        right[y][x] = b[(first + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void stencil(global const float *in, global float *out, int n)
{
    const int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[at] = 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

kernel void histogram(global const unsigned *in, global unsigned *bins, int n)
{
    local unsigned own[256];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_add(&own[in[i] % 256], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}
"""
ANY_DEVICE, COPY_FROM_HOST = c_uint64(0xFFFFFFFF), c_uint64(32)


def call(name: str, *arguments: object) -> None:
    # Oclgrind is preloaded, and so comes before the library.
    if status := getattr(ctypes.CDLL(None), name)(*arguments):
        sys.exit(f"{name} gave {status}")


def create(name: str, *arguments: object) -> c_void_p:
    function, status = getattr(ctypes.CDLL(None), f"clCreate{name}"), c_int()
    function.restype = c_void_p
    made = c_void_p(function(*arguments, byref(status)))
    if status:
        sys.exit(f"clCreate{name} gave {status.value}")
    return made


def main(name: str, size: int, passes: int) -> None:
    ctypes.CDLL("libOpenCL.so.1", ctypes.RTLD_GLOBAL)
    platform, device = c_void_p(), c_void_p()
    call("clGetPlatformIDs", 1, byref(platform), None)
    call("clGetDeviceIDs", platform, ANY_DEVICE, 1, byref(device), None)
    context = create("Context", None, 1, byref(device), None, None)
    queue = create("CommandQueue", context, device, c_uint64(0))
    program = create("ProgramWithSource", context, 1, byref(c_char_p(SOURCE)), None)
    call("clBuildProgram", program, 1, byref(device), None, None, None)
    kernel = create("Kernel", program, name.encode())

    axes = 2 if name in ("sgemm", "stencil") else 1
    noise = b"".join(bytes((low * 97 % 256, 0, 0, 0x38)) for low in range(256))
    data = noise * (size**axes // 256)
    arguments: list[c_void_p | c_int] = [
        create("Buffer", context, COPY_FROM_HOST, c_size_t(len(data)), data)
        for _ in range(3 if name == "sgemm" else 2)
    ]
    for index, value in enumerate([*arguments, c_int(size)]):
        call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(value)), byref(value))
    threads = (c_size_t * 2)(64 * 256 if name == "histogram" else size, size)
    block = (c_size_t * 2)(256 if axes == 1 else 16, 16)
    times = []
    for _ in range(passes):
        start = time.process_time()
        call("clEnqueueNDRangeKernel", queue, kernel, axes, None, threads, block, 0, None, None)
        call("clFinish", queue)
        times.append(time.process_time() - start)
    # The first pass may compile the kernel.
    print(min(times))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
