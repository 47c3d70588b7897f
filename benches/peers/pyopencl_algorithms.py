"""Times PyOpenCL for the algorithms benchmark, which starts this script. It needs pyopencl and mako.

It reads a task and a number of runs from each line, and answers with the least milliseconds, with the wait.
"""

import math
import sys
import time

import numpy as np
import pyopencl as cl
import pyopencl.array
from pyopencl.algorithm import RadixSort, copy_if
from pyopencl.clrandom import PhiloxGenerator
from pyopencl.scan import ExclusiveScanKernel
from pyopencl.tools import ImmediateAllocator, MemoryPool

length, name = int(sys.argv[1]), sys.argv[2]
device = next(device for platform in cl.get_platforms() for device in platform.get_devices() if device.name.strip() == name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
pool = MemoryPool(ImmediateAllocator(queue))
keys = cl.array.to_device(queue, np.random.default_rng(1).integers(1 << 32, size=length, dtype=np.uint32), pool)
values, output, noise = keys.copy(), keys.copy(), cl.array.zeros(queue, length, np.float32)

scan = ExclusiveScanKernel(context, np.uint32, "a + b", "0")
sort = RadixSort(context, "uint *keys", "keys[i]", ["keys"])
sort_pairs = RadixSort(context, "uint *keys, uint *values", "keys[i]", ["keys", "values"])
generator = PhiloxGenerator(context, seed=1)
TASKS = {
    "sum": lambda: cl.array.sum(keys),
    "scan": lambda: scan(keys, output, allocator=pool),
    "filter": lambda: copy_if(keys, "ary[i] & 1"),
    "sort": lambda: sort(keys, key_bits=32, allocator=pool),
    "pairs": lambda: sort_pairs(keys, values, key_bits=32, allocator=pool),
    "uniform": lambda: generator.fill_uniform(noise),
}


def milliseconds(task):
    start = time.perf_counter()
    task()
    queue.finish()
    return (time.perf_counter() - start) * 1e3


for line in sys.stdin:
    task, runs = line.split()
    print(min(milliseconds(TASKS[task]) for _ in range(int(runs))) if task in TASKS else math.inf, flush=True)
