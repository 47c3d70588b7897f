"""Times PyTorch's uniform numbers for the algorithms benchmark, which starts this script.

It reads a task and a number of runs from each line, and answers with the least milliseconds between two events.
"""

import math
import sys

import torch

noise = torch.empty(int(sys.argv[1]), device="cuda")
start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))


def milliseconds():
    start.record()
    noise.uniform_()
    end.record()
    end.synchronize()
    return start.elapsed_time(end)


for line in sys.stdin:
    task, runs = line.split()
    print(min(milliseconds() for _ in range(int(runs))) if task == "uniform" else math.inf, flush=True)
