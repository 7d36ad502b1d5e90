"""A model's batch, from frames or from boxes in them."""
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._boxes import edges_of, on_host, whole_edges
from ._chain import Chain
from ._description import on_device
from ._frame import Frame
from ._native import ArgumentError
from ._values import CUDA, Device, OnDevice

# In the order of the native module's numbers.
_CHOICES = {"fit": ["pad", "stretch", "crop"],
            "method": ["bilinear", "nearest", "area", "bicubic", "lanczos"],
            "channels": ["RGB", "BGR", "GRAY"],
            "layout": ["NHWC", "NCHW"],
            "dtype": ["uint8", "float16", "float32"]}


def _number_of(name: str, choice: str) -> int:
    if choice not in _CHOICES[name]:
        raise ArgumentError(f"{name} cannot be {choice!r}. Use one of {', '.join(_CHOICES[name])}.")
    return _CHOICES[name].index(choice)


def _for_each_channel(name: str, given: ArrayLike) -> list[float]:
    values: list[float] = numpy.ravel(on_host(given)).astype(float).tolist()
    if len(values) not in (1, 3):
        raise ArgumentError(f"{name} has {len(values)} numbers. Give one, or one for each channel.")
    return values * (3 // len(values))


class Batch(OnDevice):
    """A dense array with a row for each frame or box, which `torch.from_dlpack` and `numpy.asarray` take."""

    def __init__(self, values: _native.Values, device: Device, shape: tuple[int, ...], dtype: str,
                 ways_back: bytes, sizes: list[tuple[int, int]]) -> None:
        self._own, self._place, self._ways_back, self._sizes = values, device, ways_back, sizes
        self.shape, self.dtype = shape, numpy.dtype(dtype)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<gpufilters.Batch {self.dtype} {self.shape}>"

    def to_source(self, row: int, boxes: Any) -> NDArray[numpy.float64]:
        """Maps N x 4 boxes in a row's pixels to those of its whole frame, within that frame."""
        left, top, across, down = numpy.frombuffer(self._ways_back).reshape(-1, 4)[row]
        edges = edges_of(boxes) * ([across, down] * 2) + [left, top] * 2
        clipped: NDArray[numpy.float64] = numpy.clip(edges, 0, self._sizes[row][::-1] * 2)
        return clipped

    def _values(self) -> _native.Values:
        return self._own

    def _device(self) -> Device:
        return self._place


class Preprocess:
    """Scales, converts and normalises frames or arrays of any sizes and formats into one batch.

    `size` is a side or `(height, width)`. `fit` and `method` are gpuscale's. With `fit="crop"`, `resize=256`
    is torchvision's `Resize(256)` and `CenterCrop(size)`. A value is `(level / 255 - mean) / std`, and uint8
    gives the levels. `fill` is the level of the bars. Threads may share one, and it can be pickled.
    """

    def __init__(self, size: int | Sequence[int], fit: str = "stretch", resize: int | None = None,
                 method: str = "bilinear", antialias: bool = True, mean: ArrayLike = 0, std: ArrayLike = 1,
                 fill: ArrayLike = 114, channels: str = "RGB", layout: str = "NCHW",
                 dtype: DTypeLike = "float32") -> None:
        self._arguments = size, fit, resize, method, antialias, mean, std, fill, channels, layout, dtype
        sides = numpy.ravel(size).tolist()
        if len(sides) not in (1, 2) or not all(0 < side < 2**31 and side == int(side) for side in sides):
            raise ArgumentError("Give the size as a whole side, or as (height, width).")
        height, width = int(sides[0]), int(sides[-1])
        self._dtype = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
        depth = 1 if channels == "GRAY" else 3
        self._row_shape = (depth, height, width) if layout == "NCHW" else (height, width, depth)
        self._batcher = _native.Batcher(
            height, width, _number_of("fit", fit), int(resize or 0), _number_of("method", method),
            bool(antialias), _for_each_channel("mean", mean), _for_each_channel("std", std),
            [round(level) for level in _for_each_channel("fill", fill)], _number_of("channels", channels),
            _number_of("layout", layout) == 1, 1 << _number_of("dtype", self._dtype))
        self._movers: dict[Device | None, Chain] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def __call__(self, frames: Any, boxes: Any = None) -> Batch:
        """`frames` is a frame or an array, or a list of them.

        With `boxes`, which for a list of frames is a list with the boxes of each, there is a row for each
        box, as if it had been cut out first.
        """
        if not isinstance(frames, (list, tuple)):
            frames, boxes = [frames], None if boxes is None else [boxes]
        if not frames or any(each is None for each in frames):
            raise ArgumentError("The list of frames is empty, or holds None. Give at least one, and no None.")
        if boxes is not None and len(boxes) != len(frames):
            raise ArgumentError(f"There are {len(frames)} frames. Give as many lists of boxes.")
        pictures = self._on_one_device(frames)
        sizes = [picture.size for picture in pictures]
        if boxes is None:
            values, ways_back = self._batcher.run(pictures, None)
        else:
            edges = [whole_edges(own, size) for own, size in zip(boxes, sizes)]
            values, ways_back = self._batcher.run(pictures, [own.tobytes() for own in edges])
            sizes = [size for size, own in zip(sizes, edges) for _ in range(len(own))]
        return Batch(values, pictures[0].device, (len(sizes), *self._row_shape), self._dtype, ways_back,
                     sizes)

    def _on_one_device(self, frames: Sequence[Any]) -> list[_native.Picture]:
        """That of the first frame, or else of the first array."""
        device = next((each._picture.device for each in frames if isinstance(each, Frame)), None)
        if device is None and hasattr(frames[0], "__dlpack_device__"):
            kind, index = frames[0].__dlpack_device__()
            device = ("cuda", index) if kind == CUDA else None
        return [each._picture if isinstance(each, Frame) and each._picture.device == device
                else self._moved(each, device) for each in frames]

    def _moved(self, given: object, device: Device | None) -> _native.Picture:
        if device not in self._movers:
            self._movers[device] = Chain("gpuscale" + on_device(device))
        return self._movers[device](given)._picture
