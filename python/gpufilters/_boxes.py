"""Boxes, as users and models give them."""
from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ._native import ArgumentError


class Box(NamedTuple):
    """A region of a frame. Its sides are pixel edges, so `pixels[top:bottom, left:right]` is inside it."""

    left: int
    top: int
    right: int
    bottom: int
    label: str | None = None
    confidence: float | None = None
    area: int | None = None
    center: tuple[float, float] | None = None


def on_host(given: Any) -> Any:
    """PyTorch's and CuPy's arrays refuse `numpy.asarray` while they are on a GPU or have a gradient."""
    if hasattr(given, "detach"):
        return given.detach().cpu().double().numpy()
    if hasattr(given, "__cuda_array_interface__"):
        return given.get() if hasattr(given, "get") else given.copy_to_host()
    return list(given) if isinstance(given, Iterator) else given


def edges_of(boxes: Any) -> NDArray[numpy.float64]:
    """N x 4 finite numbers: left, top, right and bottom."""
    boxes = on_host(boxes)
    if isinstance(boxes, (list, tuple)):
        boxes = [box[:4] if isinstance(box, Box) else on_host(box) for box in boxes]
    try:
        edges = numpy.asarray(boxes, numpy.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError("Give boxes as Box values, or as N x 4 numbers.") from error
    edges = edges.reshape(0, 4) if edges.shape == (0,) else edges
    if edges.ndim != 2 or edges.shape[1] != 4:
        raise ArgumentError(f"The boxes have the shape {edges.shape}. Make it (N, 4): left, top, right and "
                            "bottom. Scores go in confidences=.")
    if not numpy.isfinite(edges).all():
        raise ArgumentError("A box is not finite. Leave it out.")
    if (edges[:, 2:] < edges[:, :2]).any():
        raise ArgumentError("A box is inside out. Give left, top, right and bottom, not a width and height.")
    return edges


def whole_edges(boxes: Any, size: tuple[int, int]) -> NDArray[numpy.intc]:
    """Rounded outward, and clipped to a frame of that height and width."""
    clipped = numpy.minimum(numpy.maximum(edges_of(boxes), 0), size[::-1] * 2)
    whole: NDArray[numpy.intc] = clipped.astype(numpy.intc)
    whole[:, 2:] = numpy.ceil(clipped)[:, 2:]
    return whole


def _one_each(name: str, given: Iterable[Any] | None, own: list[Any], kind: type) -> list[Any]:
    values = own if given is None else [given] * len(own) if isinstance(given, str) else list(on_host(given))
    if len(values) != len(own):
        raise ArgumentError(f"There are {len(own)} boxes and {len(values)} {name}. Give one for each box.")
    if kind is str:  # A model's class numbers come as floats.
        values = [int(each) if isinstance(each, float) and each.is_integer() else each for each in values]
    return [None if value is None else kind(value) for value in values]


def boxes_for(size: tuple[int, int], boxes: Any, labels: Iterable[Any] | None,
              confidences: Iterable[Any] | None) -> list[Box]:
    """What `boxes=`, `labels=` and `confidences=` come to."""
    boxes = on_host(boxes)
    edges = whole_edges(boxes, size).tolist()
    given = [box if isinstance(box, Box) else Box(0, 0, 0, 0) for box in boxes]
    names = _one_each("labels", labels, [box.label for box in given], str)
    scores = _one_each("confidences", confidences, [box.confidence for box in given], float)
    return [Box(left, top, right, bottom, name, score, box.area, box.center)
            for (left, top, right, bottom), name, score, box in zip(edges, names, scores, given)]
