"""One frame."""
from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _native
from ._boxes import Box
from ._values import Device, OnDevice

Converter = Callable[[_native.Picture, str], _native.Picture]


class Origin:
    """What the frames of one source share. They follow one another in time."""

    def __init__(self, convert: Converter) -> None:
        self.convert = convert


class Frame(OnDevice):
    """A gray or RGB picture, which may still be on its way.

    A decoder's frame stays in the decoder's format until its pixels are asked for. `numpy.asarray` gives it
    on the host. `from_dlpack` gives it where it is: on the GPU with CUDA, and otherwise on the host. Its
    pixels stay valid while anything refers to them.
    """

    __slots__ = ("_picture", "_origin", "_format", "_time", "_pixels")

    def __init__(self, picture: _native.Picture, origin: Origin, format: str | None,
                 time: float | None) -> None:
        """Without a `format`, the picture's own is an array's."""
        self._picture = picture
        self._origin = origin
        self._format = format or picture.format
        self._time = time
        self._pixels = None if format else picture

    @property
    def shape(self) -> tuple[int, ...]:
        """`(h, w)`, `(h, w, channels)`, or `(3, h, w)` if the format is planar."""
        return tuple(_native.FORMATS[self._format].shape(*self._picture.size))

    @property
    def format(self) -> str:
        """GStreamer's name for it, such as "RGB" or "GRAY16_LE"."""
        return self._format

    @property
    def time(self) -> float | None:
        """Seconds from the start of the stream, if it has a timestamp."""
        return self._time

    @property
    def boxes(self) -> list[Box]:
        """What elements have found on it, and what a chain was given with it."""
        return [Box(*fields) for fields in self._picture.boxes]

    @property
    def histogram(self) -> dict[str, Any] | None:
        """The fields that `gpuhistogram attach-meta=true` has given it, such as "red" and "red-mean"."""
        return self._picture.histogram

    def __repr__(self) -> str:
        return f"<gpufilters.Frame {self.format} {self.shape}>"

    def _as_array(self) -> _native.Picture:
        if self._pixels is None:
            self._pixels = self._origin.convert(self._picture, self._format)
        return self._pixels

    def _is_pending(self) -> bool:
        return self._pixels is not self._picture

    def _values(self) -> _native.Values:
        return self._as_array().values()

    def _device(self) -> Device:
        return self._picture.device
