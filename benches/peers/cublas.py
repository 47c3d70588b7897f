"""Times cuBLAS's f32 matrix product through PyTorch, as the gemm benchmark times ours.

    python3 benches/peers/cublas.py [SIZE...]

The time is the wall clock's, for the best of several batches of launches. TF32 is off, since it rounds the inputs
to 10 bits and an OpenCL kernel cannot use it.
"""

import argparse
import time

import torch

ROUNDS = 7
BATCH_SECONDS = 0.05
MOST_LAUNCHES = 1000


def seconds_per_launch(a, b, c, launches):
    start = time.perf_counter()
    for _ in range(launches):
        torch.mm(a, b, out=c)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / launches


def gigaflops(side):
    a, b, c = (torch.rand(side, side, device="cuda") * 2 - 1 for _ in range(3))
    seconds_per_launch(a, b, c, 1)  # This one loads cuBLAS.
    launches = int(min(max(BATCH_SECONDS / seconds_per_launch(a, b, c, 1), 1), MOST_LAUNCHES))
    best = min(seconds_per_launch(a, b, c, launches) for _ in range(ROUNDS))

    # With TF32 the error is about 3e-4, and without it below 1e-5.
    exact = a.double() @ b.double()
    error = ((c - exact).norm() / exact.norm()).item()
    if not error < 3e-5:
        raise SystemExit(f"the product is off by {error:.1e}, so it was not computed in f32")
    return 2 * side**3 / best / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", type=int, nargs="*", default=[1024, 4096], help="the sides of the square matrices")
    args = parser.parse_args()
    if not torch.cuda.is_available():
        raise SystemExit("PyTorch sees no CUDA device")
    torch.backends.cuda.matmul.allow_tf32 = False
    print(f"{torch.cuda.get_device_name()} (PyTorch {torch.__version__})")
    for side in args.sizes:
        print(f"{side}: cuBLAS {gigaflops(side):.1f} GFLOP/s")


if __name__ == "__main__":
    main()
