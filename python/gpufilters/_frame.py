"""One frame, as NumPy and DLPack take it."""
from __future__ import annotations

from typing import Any

import numpy
from numpy.typing import DTypeLike, NDArray

from . import _native

HOST = (1, 0)  # DLPack's kDLCPU
CUDA = 2  # DLPack's kDLCUDA
_DEFAULT_STREAM = 1  # CU_STREAM_LEGACY


class Frame:
    """A gray or RGB picture, which may still be on its way.

    `numpy.asarray` gives it on the host. `from_dlpack` gives it where it is: on the GPU with CUDA, and
    otherwise on the host. Neither copies it, and its pixels stay valid while anything refers to them.
    """

    __slots__ = ("_picture",)

    def __init__(self, picture: _native.Picture) -> None:
        self._picture = picture

    @property
    def shape(self) -> tuple[int, ...]:
        """`(h, w)`, `(h, w, channels)`, or `(3, h, w)` if the format is planar."""
        return tuple(self._picture.shape)

    @property
    def format(self) -> str:
        """GStreamer's name for it, such as "RGB" or "GRAY16_LE"."""
        return self._picture.format

    @property
    def time(self) -> float | None:
        """Seconds from the start of the stream, if it has a timestamp."""
        return self._picture.time

    def __repr__(self) -> str:
        return f"<gpufilters.Frame {self.format} {self.shape}>"

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        self._picture.bring_to_host()  # The buffer protocol would hold the GIL, and could not raise.
        array = numpy.asarray(self._picture)
        if copy is False and dtype is not None and numpy.dtype(dtype) != array.dtype:
            raise ValueError("Another dtype needs a copy. Leave out copy=False.")
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))

    def __dlpack_device__(self) -> tuple[int, int]:
        index = self._picture.cuda_device
        return HOST if index is None else (CUDA, index)

    def __dlpack__(self, *, stream: int | None = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> object:
        own = self.__dlpack_device__()
        wanted = own if dl_device is None else tuple(dl_device)
        if wanted not in (own, HOST) or (copy is False and wanted != own):
            raise BufferError(f"The frame is on the DLPack device {own}. Take it there, and then move it.")
        if copy and wanted == HOST:
            return self.__array__(copy=True).__dlpack__()
        if copy:
            raise BufferError("A frame on the GPU is not copied. Take it as it is, and clone the result.")
        if wanted == HOST:
            stream = None
        elif stream is None or stream == -1:
            stream = _DEFAULT_STREAM
        return self._picture.to_dlpack(stream, max_version is not None and max_version[0] >= 1)
