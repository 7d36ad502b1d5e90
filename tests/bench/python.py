#!/usr/bin/env python3
"""Times the Python package beside its peers. It needs OpenCV, and for the GPU's rows PyTorch."""
import argparse
import itertools
import re
import statistics
import time
from collections.abc import Callable

import cv2
import numpy

import gpufilters


def microseconds(work: Callable[[], object], count: int) -> float:
    """The median of nine batches, after one more."""
    batches = []
    for _ in range(10):
        start = time.perf_counter()
        for _ in range(count):
            work()
        batches.append((time.perf_counter() - start) / count * 1e6)
    return statistics.median(batches[1:])


def report(case: str, ours: float, peer: str, theirs: float, target: str, is_met: bool) -> None:
    verdict = "met" if is_met else "MISSED"
    print(f"| {case} | {ours:.1f} | {peer} | {theirs:.1f} | {target} | {verdict} |", flush=True)


def on_the_host(picture: numpy.ndarray) -> None:
    def theirs() -> numpy.ndarray:
        return cv2.Canny(cv2.GaussianBlur(picture, (0, 0), 1), 50, 150, L2gradient=True)

    chain = gpufilters.Chain("gpucanny")
    assert numpy.array_equal(chain(picture), theirs())
    ours, peer = microseconds(lambda: numpy.asarray(chain(picture)), 20), microseconds(theirs, 20)
    report("Chain, NumPy", ours, "OpenCV", peer, "faster", ours < peer)


def on_the_gpu(picture: numpy.ndarray) -> None:
    import torch
    tensor = torch.from_numpy(picture).cuda()
    chain, profiled = gpufilters.Chain("gpucanny"), gpufilters.Chain("gpucanny profile=true")

    def finished(chain: gpufilters.Chain) -> torch.Tensor:
        result = torch.from_dlpack(chain(tensor))
        torch.cuda.current_stream().synchronize()
        return result

    assert numpy.array_equal(finished(chain).cpu(), profiled(picture))
    ours = microseconds(lambda: finished(chain), 200)
    microseconds(lambda: finished(profiled), 50)
    stats = dict(re.findall(r"([\w-]+)=\(guint64\)(\d+)", str(profiled.get("gpucanny", "stats"))))
    kernels = int(stats["kernel-time"]) / int(stats["frames"]) / 1e3
    report("Chain, CUDA tensor", ours, "its kernels", kernels, "200 more, no transfer",
           ours <= kernels + 200 and chain.transfers == (0, 0))


def with_new_sizes() -> None:
    import torch
    chain = gpufilters.Chain("gpuscale ! video/x-raw,width=224,height=224")
    crops = [torch.zeros(100 + 3 * i, 120 + 5 * i, 3, dtype=torch.uint8, device="cuda") for i in range(100)]

    def cost(inputs: list[torch.Tensor]) -> float:
        each = itertools.cycle(inputs)

        def call() -> None:
            torch.from_dlpack(chain(next(each)))
            torch.cuda.current_stream().synchronize()

        return microseconds(call, len(crops))

    steady, changing = cost(crops[50:51]), cost(crops)
    report("Chain, a new size each call", changing, "one size", steady, "within 3 times",
           changing <= 3 * steady)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="a photograph, which is scaled to 1080p")
    arguments = parser.parse_args()
    picture = cv2.resize(cv2.imread(arguments.picture, cv2.IMREAD_GRAYSCALE), (1920, 1080))
    print("| Case | µs | Peer | µs | Target | |\n|---|--:|---|--:|---|---|")
    on_the_host(picture)
    if gpufilters.Chain("gpucanny").get("gpucanny", "active_backend") == "cuda":
        on_the_gpu(picture)
        with_new_sizes()


if __name__ == "__main__":
    main()
