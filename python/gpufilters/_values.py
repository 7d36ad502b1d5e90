"""What frames and batches share: values on a device, as NumPy and DLPack take them."""
from __future__ import annotations

from typing import Any

import numpy
from numpy.typing import DTypeLike, NDArray

from . import _native

HOST = (1, 0)  # DLPack's kDLCPU
CUDA = 2  # DLPack's kDLCUDA
_DEFAULT_STREAM = 1  # CU_STREAM_LEGACY

Device = tuple[str, int]  # A back end, and its device-index.


class OnDevice:
    """`numpy.asarray` gives it on the host. `from_dlpack` gives it where it is: on the GPU with CUDA, and
    otherwise on the host. Neither copies it, and its values stay valid while anything refers to them."""

    __slots__ = ()

    def _values(self) -> _native.Values:
        raise NotImplementedError

    def _device(self) -> Device:
        raise NotImplementedError

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        values = self._values()
        values.bring_to_host()  # The buffer protocol would hold the GIL, and could not raise.
        array = numpy.asarray(values)
        if copy is False and dtype is not None and numpy.dtype(dtype) != array.dtype:
            raise ValueError("Another dtype needs a copy. Leave out copy=False.")
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))

    def __dlpack_device__(self) -> tuple[int, int]:
        backend, index = self._device()
        return (CUDA, index) if backend == "cuda" else HOST

    def __dlpack__(self, *, stream: int | None = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> object:
        own = self.__dlpack_device__()
        wanted = own if dl_device is None else tuple(dl_device)
        is_versioned = max_version is not None and max_version[0] >= 1
        if wanted not in (own, HOST) or (copy is False and wanted != own):
            raise BufferError(f"It is on the DLPack device {own}. Take it there, and then move it.")
        if copy and wanted == HOST:
            can_version = is_versioned and numpy.lib.NumpyVersion(numpy.__version__) >= "2.1.0"
            array: Any = self.__array__(copy=True)
            return array.__dlpack__(max_version=max_version) if can_version else array.__dlpack__()
        if copy:
            raise BufferError("Nothing on the GPU is copied. Take it as it is, and clone the result.")
        if wanted == HOST:
            stream = None
        elif stream is None or stream == -1:
            stream = _DEFAULT_STREAM
        return self._values().to_dlpack(stream, is_versioned)
