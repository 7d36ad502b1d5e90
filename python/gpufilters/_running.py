"""What `frames` and `Chain` share: a pipeline that can be changed, waited for and closed."""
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
from ._frame import Frame

_Self = TypeVar("_Self", bound="Running")
_PATIENCE = 0.05  # Seconds between looks at signals and errors.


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


def _spelled(value: object) -> str | None:
    """In gst-launch's syntax."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return "<" + ",".join(map(str, numpy.ravel(numpy.asarray(value)).tolist())) + ">"
    return str(value)


class Running:
    """A pipeline. It stops when it is closed, when nothing refers to it, and when the interpreter exits."""

    def __init__(self, description: str, is_fed: bool) -> None:
        self._pipeline = _native.Pipeline(description, is_fed)
        self._stop = weakref.finalize(self, self._pipeline.stop)

    def set(self, element: str, /, **settings: object) -> None:
        """Changes the element of that name, or the only one of that kind, from the next frame that it gets.

        `low_threshold=20` sets `low-threshold`. Enums are strings, lists of numbers are sequences or arrays,
        and None gives the default. If one cannot be set, none is.
        """
        spelled = {name.replace("_", "-"): _spelled(value) for name, value in settings.items()}
        self._pipeline.set(element, spelled)
        self._pass_on_warnings(depth=2)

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

    def _next_frame(self) -> Frame | None:
        """None at the end of the stream."""
        while (picture := self._pipeline.pull(_PATIENCE)) is None:
            if self._pipeline.has_ended():
                return None
        return Frame(picture)
