#!/usr/bin/env python3
"""Times reading and preprocessing beside their peers. It needs OpenCV and Pillow, and on a GPU PyTorch,
torchvision and CV-CUDA."""
import argparse
import itertools
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy
from PIL import Image

import gpufilters
from python import microseconds, report

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
FRAMES, BOXES, SIDE = 32, 100, 224


def on_two_cores(clip: str) -> None:
    prepare = gpufilters.Preprocess(SIDE, mean=MEAN, std=STD)

    def ours() -> int:
        return sum(len(numpy.asarray(prepare(frame))) for frame in gpufilters.read(clip))

    def captured(convert: Callable[[Any], object]) -> int:
        capture, count = cv2.VideoCapture(clip), 0
        while (picture := capture.read()[1]) is not None:
            convert(picture)
            count += 1
        return count

    def with_pillow(picture: Any) -> object:
        small = Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).resize((SIDE, SIDE), Image.BILINEAR)
        return ((numpy.asarray(small, numpy.float32) / 255 - MEAN) / STD).transpose(2, 0, 1)

    def with_opencv(picture: Any) -> object:
        return cv2.dnn.blobFromImage(picture, 1 / 255, (SIDE, SIDE), MEAN, swapRB=True)

    def for_each_frame(work: Callable[[], int]) -> float:
        start, count = time.perf_counter(), work()
        return (time.perf_counter() - start) / count * 1e6

    works = ours, lambda: captured(with_opencv), lambda: captured(with_pillow)
    runs = [[for_each_frame(work) for work in works] for _ in range(3)]
    own, opencv, pillow = map(statistics.median, zip(*runs))
    report("read and Preprocess", own, "VideoCapture and blobFromImage", opencv, "90% of its rate",
           opencv / own >= 0.9)
    report("read and Preprocess", own, "VideoCapture and Pillow", pillow, "3 times", 3 * own <= pillow)

    video, capture = gpufilters.read(clip), cv2.VideoCapture(clip)
    places = (numpy.random.default_rng(0).random(3) * 0.9 * (video.duration or 0)).tolist()
    own = microseconds(lambda: [(video.seek(place), numpy.asarray(next(video))) for place in places], 1) / 3
    opencv = microseconds(lambda: [(capture.set(cv2.CAP_PROP_POS_MSEC, place * 1e3), capture.read())
                                   for place in places], 1) / 3
    report("A seek and its frame", own, "VideoCapture", opencv, "within twice", own <= 2 * opencv)


def finished(work: Callable[[], object], count: int = 20) -> float:
    """A call's time, from a batch of them until the GPU has done it."""
    import torch

    def batch() -> None:
        for _ in range(count):
            work()
        torch.cuda.synchronize()

    return microseconds(batch, 1) / count


def on_the_host(work: Callable[[], object]) -> float:
    import torch
    times = []
    for _ in range(50):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1e6)
    return statistics.median(times)


def cvcudas_way(side: int, height: int) -> Callable[[], object]:
    """It converts, scales with antialiasing, pads and normalises. Its time does not depend on the picture."""
    import cvcuda
    import torch

    def tensor(*shape: int, dtype: Any = torch.uint8, layout: str = "NHWC") -> Any:
        return cvcuda.as_tensor(torch.zeros(FRAMES, *shape, dtype=dtype, device="cuda"), layout)

    nv12, rgb = tensor(1620, 1920, 1), tensor(1080, 1920, 3)
    small, padded = tensor(height, side, 3), tensor(side, side, 3)
    batch = tensor(3, side, side, dtype=torch.float32, layout="NCHW")

    def work() -> None:
        cvcuda.cvtcolor_into(rgb, nv12, cvcuda.ColorConversion.YUV2RGB_NV12)
        cvcuda.pillowresize_into(small, rgb, cvcuda.Format.RGB8, cvcuda.Interp.LINEAR)
        if height < side:
            cvcuda.copymakeborder_into(padded, small, cvcuda.Border.CONSTANT, [114.0] * 3,
                                       top=(side - height) // 2, left=0)
        cvcuda.resize_crop_convert_reformat_into(batch, padded if height < side else small, (side, side),
                                                 cvcuda.Interp.LINEAR, (0, 0), scale=1 / 255, offset=0.0)

    return work


def batches_of_frames(frames: list[gpufilters.Frame]) -> None:
    for side, height, fit, lead in [(640, 360, "pad", 2.4), (SIDE, SIDE, "stretch", 4)]:
        prepare = gpufilters.Preprocess(side, fit=fit, mean=MEAN, std=STD)
        own, host = finished(lambda: prepare(frames)), on_the_host(lambda: prepare(frames))
        report(f"{FRAMES} frames to {side}, on the host", host, "on the GPU", own, "at most 150", host <= 150)
        peer = finished(cvcudas_way(side, height))
        report(f"{FRAMES} frames to {side}", own, "CV-CUDA", peer, f"{lead} times", lead * own <= peer)


def batches_of_boxes(frame: gpufilters.Frame) -> None:
    import torch
    import torchvision
    random = numpy.random.default_rng(0)
    corners = random.random((50, BOXES, 2)) * (1500, 600)
    sets = numpy.concatenate([corners, corners + 60 + random.random(corners.shape) * (340, 400)], 2).round()
    picture, on_gpu = torch.from_dlpack(frame), torch.from_numpy(sets[0]).float().cuda()
    mean, std = (torch.tensor(each, device="cuda").view(1, 3, 1, 1) * 255 for each in (MEAN, STD))
    peer = finished(lambda: (torchvision.ops.roi_align(picture.permute(2, 0, 1)[None].float(), [on_gpu],
                                                       SIDE, aligned=True) - mean) / std)
    prepare = gpufilters.Preprocess(SIDE, mean=MEAN, std=STD)
    for name, boxes in [("the same", itertools.repeat(sets[0])), ("new", itertools.cycle(sets))]:
        own = finished(lambda: prepare(frame, boxes=next(boxes)))
        report(f"{BOXES} boxes, {name} each time", own, "roi_align", peer, "3 times", 3 * own <= peer)


def from_the_decoder(clip: str) -> None:
    import torch
    prepare = gpufilters.Preprocess(640, fit="pad")
    runs = []
    for _ in range(3):
        video = gpufilters.read(clip)
        total = torch.from_dlpack(prepare(next(video))).sum()
        count, start = 0, time.perf_counter()
        while frames := list(itertools.islice(video, 8)):
            total += torch.from_dlpack(prepare(frames)).sum()
            count += len(frames)
        torch.cuda.synchronize()
        own = time.perf_counter() - start
        launch = ["gst-launch-1.0", "filesrc", f"location={clip}",
                  *"! parsebin ! nvh264dec ! video/x-raw(memory:CUDAMemory) ! fakesink".split()]
        log = subprocess.run(launch, check=True, capture_output=True, text=True).stdout
        minutes, seconds = re.findall(r"ended after 0:(\d+):([\d.]+)", log)[0]
        runs.append((own / count * 1e6, (60 * int(minutes) + float(seconds)) / count * 1e6))
    own, alone = map(statistics.median, zip(*runs))
    report("read to batches, a frame", own, "the decoder alone", alone, "90% of its rate, no transfer",
           alone / own >= 0.9 and video.transfers == (0, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", help="some hundred frames of 1080p H.264 in MP4")
    clip = parser.parse_args().clip
    print("| Case | µs | Peer | µs | Target | |\n|---|--:|---|--:|---|---|")
    if gpufilters.Chain("gpuscale").get("gpuscale", "active_backend") != "cuda":
        return on_two_cores(clip)
    from_the_decoder(clip)
    frames = list(itertools.islice(gpufilters.read(clip), FRAMES))
    batches_of_boxes(frames[0])
    batches_of_frames(frames)


if __name__ == "__main__":
    main()
