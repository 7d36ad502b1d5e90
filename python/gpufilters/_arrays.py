"""The arrays that a chain is given."""
from __future__ import annotations

import contextlib
import ctypes
import sys
from typing import Any, NamedTuple

import numpy

from . import _native
from ._native import FORMATS, LARGEST_SIDE, ArgumentError, Format
from ._values import CUDA, HOST

_PINNED_HOST = 3  # DLPack's kDLCUDAHost
_USUAL = [FORMATS[name] for name in ("GRAY8", "RGB", "RGBA", "GRAY16_LE")]


class Borrowed(NamedTuple):
    array: _native.Array
    dtype: str
    owner: object  # It keeps the samples alive.


def _capsule(given: Any, **options: object) -> object:
    try:
        return given.__dlpack__(**options)
    except BufferError:  # Only DLPack 1 can say that an array is read-only.
        return given.__dlpack__(**options, max_version=(1, 0))


def _capsule_on_host(given: Any, device: tuple[int, int]) -> object:
    if device[0] in (HOST[0], _PINNED_HOST):
        return _capsule(given)
    try:
        return _capsule(given, dl_device=HOST)
    except (TypeError, BufferError, ValueError) as error:
        raise ArgumentError(
            f"The array is on the DLPack device {tuple(map(int, device))}, and the chain is not. "
            "Move it to the host, or set backend and device-index on the elements.") from error


def _capsule_on_gpu(given: Any, index: int, stream: int) -> object:
    torch = sys.modules.get("torch")  # It exports only from its current GPU.
    is_elsewhere = torch and isinstance(given, torch.Tensor) and torch.cuda.current_device() != index
    with torch.cuda.device(index) if torch and is_elsewhere else contextlib.nullcontext():
        return _capsule(given, stream=stream)


def _by_cuda_interface(given: Any, pipeline: _native.Pipeline) -> Borrowed:
    """For arrays without DLPack, such as Numba's."""
    if pipeline.cuda_stream(-1) is None:
        raise ArgumentError("The array is on a CUDA device, and the chain is not. Move it to the host.")
    fields = given.__cuda_array_interface__
    dtype, shape = numpy.dtype(fields["typestr"]), fields["shape"]
    dense = [dtype.itemsize * int(numpy.prod(shape[axis + 1:])) for axis in range(len(shape))]
    if fields.get("stream"):
        ctypes.CDLL("libcuda.so.1").cuStreamSynchronize(ctypes.c_void_p(fields["stream"]))
    return Borrowed(_native.Array(fields["data"][0], shape, fields.get("strides") or dense, True),
                    dtype.name, given)


def borrow(given: Any, pipeline: _native.Pipeline) -> Borrowed:
    """Where it is, if the pipeline can read it there. Its producer then has the pipeline wait for it."""
    if hasattr(given, "__dlpack__") and not isinstance(given, numpy.ndarray):
        kind, index = given.__dlpack_device__()
        stream = pipeline.cuda_stream(index) if kind == CUDA else None
        capsule = (_capsule_on_host(given, (kind, index)) if stream is None
                   else _capsule_on_gpu(given, index, stream))
        return Borrowed(*_native.from_dlpack(capsule), capsule)
    if hasattr(given, "__cuda_array_interface__"):
        return _by_cuda_interface(given, pipeline)
    array = numpy.asarray(given)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    first = array.__array_interface__["data"][0]
    return Borrowed(_native.Array(first, array.shape, array.strides, False), array.dtype.name, array)


def size_of(borrowed: Borrowed, format: Format) -> tuple[int, int]:
    """The height and width of an array that has that format."""
    return _size_in(borrowed.array.shape, format) or (0, 0)


def _size_in(shape: list[int], format: Format) -> tuple[int, int] | None:
    """The height and width, if frames of that format can have the shape."""
    for height, width in zip(shape, shape[1:]):
        if format.shape(height, width) == shape:
            return height, width
    return None


def _pattern(format: Format) -> str:
    sides = ", ".join({-1: "h", -2: "w"}.get(side, str(side)) for side in format.shape(-1, -2))
    return f"{format.dtype} ({sides}) for {format.name}"


def format_of(borrowed: Borrowed, stated: Format | None) -> Format:
    """Raises ArgumentError unless the array is a frame: of the `stated` format, or else of a usual one."""
    shape = borrowed.array.shape
    candidates = [stated] if stated else _USUAL
    for format in candidates:
        size = _size_in(shape, format) if format.dtype == borrowed.dtype else None
        if size is None:
            continue
        if 1 <= min(size) and max(size) <= LARGEST_SIDE:
            return format
        raise ArgumentError(f"The array is {size[1]}x{size[0]} pixels. Make each side 1 to {LARGEST_SIDE}.")
    raise ArgumentError(f"The array has the dtype {borrowed.dtype} and the shape {tuple(shape)}. Make it "
                        f"{' or '.join(map(_pattern, candidates))}, or name its format with input=.")
