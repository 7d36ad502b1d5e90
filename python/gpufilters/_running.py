"""What chains and readers share: a pipeline that can be changed, waited for and closed."""
from __future__ import annotations

import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

import numpy

from . import _native
from ._boxes import on_host

_Self = TypeVar("_Self", bound="Running")
PATIENCE = 0.05  # Seconds between looks at signals and errors.
SOURCE = "capsfilter name=gpufilters-source"
SINK = "appsink name=gpufilters-sink sync=false max-buffers=2 enable-last-sample=false wait-on-eos=false"
# How many numbers go together in the properties that are lists of points, rows or rectangles.
_ROW_LENGTHS = {"regions": 4, "ignore": 4, "corners": 2, "matrix": 3}


class Transfers(NamedTuple):
    """Whole frames that have crossed the bus."""

    uploads: int
    downloads: int


def interruptibly(action: Callable[[], None]) -> None:
    """Waits for `action` on another thread, so that Ctrl-C ends the wait."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            outcome.set_result(action())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="gpufilters").start()
    outcome.result()


def await_end(pipeline: _native.Pipeline) -> None:
    while not pipeline.await_end(PATIENCE):
        pass


def _spelled(name: str, value: object) -> str | bytes | None:
    """In gst-launch's syntax."""
    if value is None or isinstance(value, (str, os.PathLike)):
        return None if value is None else os.fsencode(value)
    if not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0:
        number = getattr(value, "item", lambda: value)()
        return str(int(number) if isinstance(number, float) and number.is_integer() else number)
    try:
        numbers = numpy.asarray(on_host(value), numpy.float64)
    except (TypeError, ValueError) as error:
        raise _native.ArgumentError(f"{name} is no list of numbers, or its rows differ in length.") from error
    length = _ROW_LENGTHS.get(name)
    if length and numbers.size and numbers.ndim > 1 and numbers.shape[-1] != length:
        raise _native.ArgumentError(f"{name} has the shape {numbers.shape}. Give {length} numbers in a row.")
    return "<" + ",".join(str(_spelled(name, number)) for number in numbers.ravel().tolist()) + ">"


class Running:
    """A pipeline. It stops when it is closed, when nothing refers to it, and when the interpreter exits."""

    def _open(self, description: str,
              stop: Callable[[_native.Pipeline], None] = _native.Pipeline.stop) -> None:
        self._pipeline = _native.Pipeline(description)
        self._stop = weakref.finalize(self, stop, self._pipeline)

    def set(self, element: str, /, **settings: object) -> None:
        """Changes the element of that name, or the only one of that kind, from the next frame that it gets.

        `low_threshold=20` sets `low-threshold`. Enums are strings, lists of numbers are sequences or arrays,
        and None gives the default. If one cannot be set, none is.
        """
        names = {name.replace("_", "-"): value for name, value in settings.items()}
        self._set(element, {name: _spelled(name, value) for name, value in names.items()})
        self._pass_on_warnings(depth=2)

    def _set(self, element: str, spelled: dict[str, str | bytes | None]) -> None:
        self._pipeline.set(element, spelled)

    def get(self, element: str, setting: str, /) -> bool | int | float | str | None:
        """A property, such as "current_threshold". Enums, lists and `stats` come in gst-launch's syntax."""
        return self._pipeline.get(element, setting.replace("_", "-"))

    @property
    def transfers(self) -> Transfers:
        """The sums of the gpufilters elements' `stats`, since the pipeline last started."""
        return Transfers(*self._pipeline.uploads_and_downloads())

    def close(self) -> None:
        """Stops the pipeline for good. The frames that it has given stay valid."""
        self._stop()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _pass_on_warnings(self, depth: int) -> None:
        for text in self._pipeline.take_warnings():
            warnings.warn(text, RuntimeWarning, stacklevel=depth + 1)

    def _next_picture(self) -> _native.Picture | None:
        """None at the end of the stream."""
        while (picture := self._pipeline.pull(PATIENCE)) is None:
            if self._pipeline.has_ended():
                return None
        return picture
