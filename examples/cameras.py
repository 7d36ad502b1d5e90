#!/usr/bin/python3
"""Watches files or cameras: finds what moves, names it, and shows them all in one mosaic.

    cameras.py rtsp://door/stream rtsp://yard/stream --model resnet18.a1_in1k --output watch.mp4

With NVIDIA's decoder, only the mosaic leaves the GPU.
"""
import argparse
import contextlib
import gc
import os
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import gpufilters
from gpufilters import Box, Frame

BOXES_FOR_EACH_FRAME = 4  # The largest are classified.
BATCH_STEP = 16  # On a GPU, each new size of batch costs PyTorch more time than a frame lasts.
SMALLEST_LETTERS = 12  # In pixels.
STARTING_SECONDS = 8  # The first mosaic waits so long for all cameras, whose frames pile up meanwhile.
USUAL_RATE = 25
WINDOW = (" ! tee name=both ! queue leaky=downstream max-size-buffers=1 ! autovideosink sync=false "
          "both. ! queue")


class Classifier:
    """A file from torch.export for ImageNet's preprocessing, or one of timm's models by its name."""

    def __init__(self, name: str, labels: Path | None, most_boxes: int) -> None:
        import torch

        self.names = labels.read_text(encoding="utf-8-sig").splitlines() if labels else []
        settings: dict[str, Any] = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225),
                                    "size": (224, 224)}
        if Path(name).is_file():
            model = torch.export.load(name).module()
        else:
            import timm

            model = timm.create_model(name, pretrained=True).eval()
            trained = timm.data.resolve_model_data_config(model)
            settings = {"mean": trained["mean"], "std": trained["std"], "size": trained["input_size"][1:]}
            if not self.names and (subset := timm.data.infer_imagenet_subset(model)):
                describe = timm.data.ImageNetInfo(subset).index_to_description
                self.names = [describe(index).partition(",")[0] for index in range(model.num_classes)]
        self.device, dtype = ("cuda", torch.float16) if torch.cuda.is_available() else ("cpu", torch.float32)
        self.model = model.to(self.device, dtype)
        self.prepare = gpufilters.Preprocess(**settings, dtype=dtype)
        self.step = BATCH_STEP if self.device == "cuda" else 1
        for count in range(1, most_boxes + 1, BATCH_STEP) if self.device == "cuda" else (1, 2):
            self.best_classes(torch.zeros(count, 3, *settings["size"], dtype=dtype))

    def best_classes(self, batch: Any) -> list[tuple[int, float]]:
        import torch

        with torch.inference_mode():
            padded = torch.nn.functional.pad(batch.to(self.device), (0,) * 7 + (-len(batch) % self.step,))
            best = self.model(padded)[:len(batch)].softmax(1).max(1)
        return list(zip(best.indices.tolist(), best.values.tolist()))

    def __call__(self, frames: list[Frame], boxes: list[list[Box]]) -> list[list[Box]]:
        """The same boxes, each with its most likely class."""
        import torch

        if not any(boxes):
            return boxes
        found = iter(self.best_classes(torch.from_dlpack(self.prepare(frames, boxes=boxes))))
        return [[box._replace(label=self.name_of(index), confidence=score)
                 for box, (index, score) in zip(own, found)] for own in boxes]

    def name_of(self, index: int) -> str:
        return self.names[index].strip() if index < len(self.names) else f"class {index}"


def largest(frame: Frame) -> list[Box]:
    return sorted(frame.boxes, key=lambda box: box.area or 0, reverse=True)[:BOXES_FOR_EACH_FRAME]


def labelled(frames: list[Frame | None], classify: Classifier | None) -> list[list[Box] | None] | None:
    if classify is None:
        return None
    present = [frame for frame in frames if frame]
    found = iter(classify(present, [largest(frame) for frame in present]))
    return [next(found) if frame else None for frame in frames]


def load_classifier(name: str, labels: Path | None, most_boxes: int) -> Classifier:
    try:
        return Classifier(name, labels, most_boxes)
    except (ImportError, OSError):
        raise
    except Exception as error:  # PyTorch raises many kinds.
        raise gpufilters.Error(f"{name}: {error}\nName one of timm's classifiers, or a file from "
                               "torch.export.save that takes batches of any size.") from error


def watch(arguments: argparse.Namespace) -> None:
    most_boxes = BOXES_FOR_EACH_FRAME * len(arguments.sources)
    classify = load_classifier(arguments.model, arguments.labels, most_boxes) if arguments.model else None
    gc.freeze()  # A full collection of PyTorch's objects would last several frames.
    width, height = arguments.size
    letters = max(round(height / len(arguments.sources) ** 0.5 / 30), SMALLEST_LETTERS)  # To suit one cell.
    wall = (f"gpucompositor layout=grid background=black ! video/x-raw,width={width},height={height} ! "
            f'gpudraw font-desc="Sans Bold {letters}px"')
    with contextlib.ExitStack() as stack:
        mix = stack.enter_context(gpufilters.Chain(wall + ("" if arguments.output else WINDOW)))
        sources = stack.enter_context(gpufilters.together(arguments.sources, "gpumotion"))
        writer, rounds, written, dropped_early = None, 0, 0, 0
        start_by = time.monotonic() + STARTING_SECONDS
        with contextlib.suppress(KeyboardInterrupt):  # It is the usual way to end a recording.
            for frames in sources:
                is_early = sources.is_live and time.monotonic() < start_by
                if is_early:
                    dropped_early = sources.dropped
                if not rounds and not (all(frames) if is_early else any(frames)):
                    continue
                mosaic = mix(frames, boxes=labelled(frames, classify))
                if not rounds:
                    rate = sources.fps or USUAL_RATE
                    if arguments.output:
                        writer = stack.enter_context(gpufilters.write(arguments.output, fps=rate))
                if rounds < 2:  # The first mosaic starts the elements and the encoder, which takes a while.
                    began = time.monotonic()
                seconds = time.monotonic() - began if sources.is_live else rounds / rate
                rounds += 1
                if arguments.seconds is not None and seconds >= arguments.seconds:
                    break
                while writer and written <= round(seconds * rate):  # A recording keeps the clock's time.
                    writer.write(mosaic)
                    written += 1
                if not writer and not sources.is_live:
                    time.sleep(max(began + rounds / rate - time.monotonic(), 0))
        if not rounds:
            raise gpufilters.Error("No source gave a frame.")
        counts = [sources.transfers, mix.transfers] + ([writer.transfers] if writer else [])
        uploads, downloads = (sum(column) for column in zip(*counts))
        print(f"{rounds} mosaics, {sources.dropped - dropped_early} frames dropped ({dropped_early} more in "
              f"the first {STARTING_SECONDS} seconds), {uploads} uploads, {downloads} downloads")


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.lower().split("x"))
    return width, height


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, a URI or a camera's device")
    parser.add_argument("--model", help="a file from torch.export, or the name of one of timm's classifiers")
    parser.add_argument("--labels", type=Path, metavar="FILE", help="the classes' names, one on each line")
    parser.add_argument("--output", type=Path, metavar="FILE", help="a video to write (default: a window)")
    parser.add_argument("--size", type=size, default=(1920, 1080), metavar="WxH", help="the mosaic's")
    parser.add_argument("--seconds", type=float, help="when to stop (default: at the end, or at Ctrl-C)")
    arguments = parser.parse_args()
    if arguments.output and os.path.realpath(arguments.output) in map(os.path.realpath, arguments.sources):
        parser.error("the output would replace a source")
    warnings.simplefilter("always", RuntimeWarning)  # A camera may fail more than once.
    vars(warnings)["formatwarning"] = lambda message, *_: f"{message}\n"
    try:
        watch(arguments)
    except (gpufilters.Error, ImportError, OSError) as error:
        if "window was closed" not in str(error):  # The sinks report that as an error too.
            print(f"{parser.prog}: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
