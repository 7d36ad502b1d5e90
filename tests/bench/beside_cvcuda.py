#!/usr/bin/env python3
"""Times CV-CUDA's nearest operator beside each filter that has one. It needs PyTorch and OpenCV too,
and for labels DejaVuSansMono.ttf under /usr/share/fonts."""
import argparse
import itertools
import json
import math
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import cvcuda
import numpy
import torch

WIDTH, HEIGHT = 3840, 2160
RING_BYTES = 200e6  # More than a device's cache holds.
BATCH = 20
LEAD, NEAR_A_COPY = 1.1, 1.1
BLOB_THRESHOLD = 127


@dataclass
class Match:
    """A job of gpufilters-bench, and the operators that do it. Each takes a target and a source."""

    workload: str
    formats: str
    operators: list[Callable[..., object]]
    target: tuple[int, int, int] | None = None  # Rows, columns and channels, unless they are the source's.
    rows: int = HEIGHT
    finds_blobs: bool = False  # The source is then thresholded beforehand, and the target holds labels.
    is_in_place: bool = False

    @property
    def job(self) -> str:
        return f"{self.workload}/{self.formats}/{self.rows}p/photo"


def microseconds(call: Callable[[], object]) -> float:
    """The median of nine batches by the device's clock. Each is queued while the device is kept busy."""
    batches = []
    for _ in range(10):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(10_000_000)
        start.record()
        for _ in range(BATCH):
            call()
        end.record()
        end.synchronize()
        batches.append(1e3 * start.elapsed_time(end) / BATCH)
    return statistics.median(batches[1:])


def in_turn(operator: Callable[..., object], pairs: list[list[object]]) -> float:
    each = itertools.cycle(pairs)
    return microseconds(lambda: operator(*next(each)))


def scalings() -> list[Match]:
    interp, half = cvcuda.Interp, (HEIGHT // 2, WIDTH // 2, 4)
    plain = {"nearest": interp.NEAREST, "area": interp.AREA, "bilinear-aliased": interp.LINEAR,
             "bicubic-aliased": interp.CUBIC}
    antialiased = {"bilinear": interp.LINEAR, "bicubic": interp.CUBIC, "lanczos": interp.LANCZOS}
    return [
        *(Match(f"{name}-to-1080p", "RGBA", [partial(cvcuda.resize_into, interp=how)], half)
          for name, how in plain.items()),
        *(Match(f"{name}-to-1080p", "RGBA",
                [partial(cvcuda.pillowresize_into, format=cvcuda.Format.RGBA8, interp=how),
                 partial(cvcuda.hq_resize_into, antialias=True, interpolation=how)], half)
          for name, how in antialiased.items()),
    ]


def neighbourhoods() -> list[Match]:
    border = cvcuda.Border.REFLECT101
    found = []
    for formats in "GRAY8", "RGBA":
        found += [Match(f"gaussian-{taps}", formats, [partial(
            cvcuda.gaussian_into, kernel_size=(taps, taps), sigma=((taps - 1) / 6,) * 2, border=border)])
            for taps in (7, 15)]
        found += [Match(f"box-{size}", formats, [partial(
            cvcuda.averageblur_into, kernel_size=(size, size), border=border)]) for size in (3, 5, 15)]
    found += [Match(f"median-{size}", "GRAY8", [partial(cvcuda.median_blur_into, ksize=(size, size))])
              for size in (3, 5, 7)]
    found += [Match(f"dilate-{size}", "GRAY8", [partial(
        cvcuda.morphology_into, morphologyType=cvcuda.MorphologyType.DILATE, maskSize=(size, size),
        anchor=(-1, -1))]) for size in (3, 15)]
    return found


def others() -> list[Match]:
    def number(value: float) -> cvcuda.Tensor:
        return cvcuda.as_tensor(torch.tensor([value], dtype=torch.float64, device="cuda"), "N")

    def threshold(kind: int) -> list[Callable[..., object]]:
        return [partial(cvcuda.threshold_into, thresh=number(123), maxval=number(255), type=kind)]

    binary, linear = cvcuda.ThresholdType.BINARY, cvcuda.Interp.LINEAR
    centre = complex(WIDTH - 1, HEIGHT - 1) / 2
    shift = centre - centre * complex(math.cos(math.pi / 6), math.sin(math.pi / 6))
    frame = numpy.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * numpy.float32([WIDTH, HEIGHT])
    keystone = numpy.float32([[.05, .05], [.95, .05], [1.05, 1.05], [-.05, 1.05]]) * frame[2]
    matrix = cv2.getPerspectiveTransform(keystone, frame).astype(numpy.float32)
    return [
        Match("gray", "RGBA-GRAY8", [partial(cvcuda.cvtcolor_into, code=cvcuda.ColorConversion.RGBA2GRAY)],
              (HEIGHT, WIDTH, 1)),
        Match("binarize", "GRAY8", threshold(int(binary))),
        Match("otsu", "GRAY8", threshold(int(binary) | int(cvcuda.ThresholdType.OTSU))),
        Match("adaptive", "GRAY8", [partial(
            cvcuda.adaptivethreshold_into, max_value=255, adaptive_method=cvcuda.AdaptiveThresholdType.MEAN_C,
            threshold_type=binary, block_size=15, c=5)]),
        Match("equalize", "GRAY8", [cvcuda.histogrameq_into]),
        Match("clahe", "GRAY8", [partial(cvcuda.clahe_into, clip_limit=2)]),
        *(Match("mirror", formats, [partial(cvcuda.flip_into, flipCode=1)]) for formats in ("GRAY8", "RGBA")),
        Match("rotate", "RGBA", [partial(cvcuda.rotate_into, angle_deg=-30, shift=(shift.real, shift.imag),
                                         interpolation=linear)]),
        Match("perspective", "RGBA", [partial(
            cvcuda.warp_perspective_into, xform=matrix, flags=int(linear), border_mode=cvcuda.Border.CONSTANT,
            border_value=numpy.float32([0, 0, 0, 255]))]),
    ]


def regions() -> list[Match]:
    background = cvcuda.as_tensor(torch.zeros(1, dtype=torch.uint8, device="cuda"), "N")

    def label(target: cvcuda.Tensor, source: cvcuda.Tensor, stream: cvcuda.Stream) -> None:
        cvcuda.label_into(target, None, None, source, cvcuda.ConnectivityType.CONNECTIVITY_4_2D,
                          cvcuda.LABEL.FAST, bg_label=background, stream=stream)

    red, white = (255, 0, 0, 255), (255, 255, 255, 255)
    corners = [(column * 1750 // 9, 30 + row * 890 // 4) for row in range(5) for column in range(10)]
    shapes = [cvcuda.BndBoxI(box=(x, y, 150, 150), thickness=3, borderColor=red, fillColor=(0, 0, 0, 0))
              for x, y in corners]
    shapes += [cvcuda.Label(utf8Text="person 0.87", fontSize=12, tlPos=(x, y - 28), fontColor=white,
                            bgColor=red) for x, y in corners]
    draw = partial(cvcuda.osd_into, elements=cvcuda.Elements(elements=[shapes]))
    return [*(Match("blobs", "GRAY8", [label], rows=rows, finds_blobs=True) for rows in (1080, HEIGHT)),
            Match("draw-fifty", "RGBA", [draw], rows=1080, is_in_place=True)]


def their_times(match: Match, rgba: torch.Tensor, stream: cvcuda.Stream) -> tuple[float, float]:
    """That of the fastest operator which takes the job, if any does, and that of copying as many bytes."""
    source = rgba[:match.rows, :match.rows * WIDTH // HEIGHT]
    if not match.formats.startswith("RGBA"):
        source = torch.from_numpy(cv2.cvtColor(source.cpu().numpy(), cv2.COLOR_RGBA2GRAY)).cuda()[..., None]
    if match.finds_blobs:
        source = (source > BLOB_THRESHOLD).to(torch.uint8) * 255
    target = source.new_empty(match.target or source.shape, dtype=torch.int32 if match.finds_blobs else None)
    count = math.ceil(RING_BYTES / source.numel())
    copies = [source.new_empty(source.shape).copy_(source) for _ in range(count)]
    frames = [(copy if match.is_in_place else target.clone(), copy) for copy in copies]
    pairs = [[cvcuda.as_tensor(frame[None], "NHWC") for frame in pair] for pair in frames]
    fastest = math.inf
    for operator in match.operators:
        try:
            fastest = min(fastest, in_turn(partial(operator, stream=stream), pairs))
        except (RuntimeError, TypeError) as error:
            print(f"CV-CUDA refuses {match.job}: {error}", flush=True)
    moved = sum(frame.numel() for frame in frames[0]) // 2
    buffers = [[rgba.new_empty(moved), rgba.new_empty(moved)] for _ in frames]
    return fastest, in_turn(torch.Tensor.copy_, buffers)


def benchmark_times(bench: str, picture: str, matches: list[Match]) -> dict[str, float]:
    with tempfile.NamedTemporaryFile("r") as results:
        only = f"^kernel/({'|'.join(match.job for match in matches)})/(cuda|npp)"
        subprocess.run([bench, "--unchecked", "--only", only, "--json", results.name, picture], check=True,
                       stdout=subprocess.DEVNULL)
        return {run["run_name"].partition("/iterations")[0]: run["real_time"]
                for run in json.load(results)["benchmarks"] if run.get("aggregate_name") == "median"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the program gpufilters-bench")
    parser.add_argument("picture", help="a photograph, best of 3840x2160")
    arguments = parser.parse_args()
    torch.cuda.set_stream(torch.cuda.Stream())
    stream = cvcuda.as_stream(torch.cuda.current_stream().cuda_stream)
    matches = others() + scalings() + neighbourhoods() + regions()
    times = benchmark_times(arguments.bench, arguments.picture, matches)
    picture = cv2.cvtColor(cv2.resize(cv2.imread(arguments.picture), (WIDTH, HEIGHT)), cv2.COLOR_BGR2RGBA)
    rgba = torch.from_numpy(picture).cuda()

    print(f"CV-CUDA {cvcuda.__version__} on {torch.cuda.get_device_name()}, in microseconds. The target is "
          f"{LEAD} times the faster peer's speed, or at most {NEAR_A_COPY} times a copy's time.\n")
    print("| Job | Ours | CV-CUDA | NPP | Copy | Speed / the faster peer's | Target |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for match in matches:
        ours, npp = times[f"kernel/{match.job}/cuda"], times.get(f"kernel/{match.job}/npp", math.inf)
        theirs, copy = their_times(match, rgba, stream)
        lead = min(theirs, npp) / ours
        is_met = lead >= LEAD or ours <= NEAR_A_COPY * copy
        verdict = "no peer" if lead == math.inf else "met" if is_met else "MISSED"
        figures = " | ".join(f"{each:.4g}".replace("inf", "") for each in (ours, theirs, npp, copy, lead))
        print(f"| {match.job.rpartition('/')[0]} | {figures} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
