#!/usr/bin/env python3
"""Times gpublobs and gpumotion beside OpenCV and motioncells, for a machine without a GPU."""
import argparse
import itertools
import re
import subprocess

import cv2
import numpy

import gpufilters
from python import microseconds, report

FRAMES = 60


def blobs(picture: numpy.ndarray) -> None:
    def theirs() -> int:
        return cv2.connectedComponentsWithStats(cv2.threshold(picture, 127, 255, cv2.THRESH_BINARY)[1])[0]

    chain = gpufilters.Chain("gpublobs threshold=127")
    ours, peer = microseconds(lambda: chain(picture).boxes, 10), microseconds(theirs, 10)
    report("gpublobs", ours, "connectedComponentsWithStats", peer, "faster", ours < peer)


def motion(clip: str) -> None:
    frames = list(itertools.islice(gpufilters.read(clip), FRAMES))
    chain, model = gpufilters.Chain("gpumotion"), cv2.createBackgroundSubtractorMOG2(detectShadows=False)
    own = itertools.cycle(frames)
    grays = itertools.cycle([cv2.cvtColor(numpy.asarray(frame), cv2.COLOR_RGB2GRAY) for frame in frames])
    ours = microseconds(lambda: chain(next(own)).boxes, FRAMES)
    peer = microseconds(lambda: model.apply(next(grays)), FRAMES // 10)
    report("gpumotion", ours, "MOG2, on gray", peer, "5 times", 5 * ours <= peer)


def in_a_pipeline(clip: str, elements: str) -> float:
    command = ["gst-launch-1.0", "filesrc", f"location={clip}",
               *f"! decodebin ! identity eos-after={5 * FRAMES + 1} ! {elements} ! fakesink".split()]
    logs = [subprocess.run(command, check=True, capture_output=True, text=True).stdout for _ in range(3)]
    return min(float(re.findall(r"ended after 0:00:([\d.]+)", log)[0]) for log in logs) / 5 / FRAMES * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", help="300 or more frames of 1080p from a fixed camera")
    clip = parser.parse_args().clip
    print("| Case | µs | Peer | µs | Target | |\n|---|--:|---|--:|---|---|")
    blobs(cv2.cvtColor(cv2.VideoCapture(clip).read()[1], cv2.COLOR_BGR2GRAY))
    motion(clip)
    ours, peer = in_a_pipeline(clip, "gpumotion"), in_a_pipeline(clip, "videoconvert ! motioncells")
    report("Decoding and gpumotion", ours, "motioncells", peer, "faster", ours < peer)


if __name__ == "__main__":
    main()
