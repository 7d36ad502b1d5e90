"""The arrays that a chain is given."""
from __future__ import annotations

from typing import Any, NamedTuple

import numpy

from . import _native
from ._frame import CUDA, HOST
from ._native import FORMATS, LARGEST_SIDE, ArgumentError, Format

_PINNED_HOST = 3  # DLPack's kDLCUDAHost
_USUAL = [FORMATS[name] for name in ("GRAY8", "RGB", "RGBA", "GRAY16_LE")]


class Borrowed(NamedTuple):
    array: _native.Array
    dtype: str
    owner: object  # It keeps the samples alive.


def _capsule_on_host(given: Any, device: tuple[int, int]) -> object:
    if device[0] in (HOST[0], _PINNED_HOST):
        return given.__dlpack__()
    try:
        return given.__dlpack__(dl_device=HOST)
    except (TypeError, BufferError, ValueError) as error:
        raise ArgumentError(
            f"The array is on the DLPack device {tuple(map(int, device))}, and the chain is not. "
            "Move it to the host, or set backend and device-index on the elements.") from error


def borrow(given: Any, pipeline: _native.Pipeline) -> Borrowed:
    """Where it is, if the pipeline can read it there. Its producer then has the pipeline wait for it."""
    speaks_dlpack = hasattr(given, "__dlpack__") and not isinstance(given, numpy.ndarray)
    kind, index = given.__dlpack_device__() if speaks_dlpack else HOST
    stream = pipeline.cuda_stream(index) if kind == CUDA else None
    if stream is not None:
        capsule = given.__dlpack__(stream=stream)
    elif speaks_dlpack:
        capsule = _capsule_on_host(given, (kind, index))
    else:
        array = numpy.asarray(given)
        if not array.dtype.isnative:
            array = array.astype(array.dtype.newbyteorder("="))
        first = array.__array_interface__["data"][0]
        return Borrowed(_native.Array(first, array.shape, array.strides), array.dtype.name, array)
    return Borrowed(*_native.from_dlpack(capsule), capsule)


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
