"""Filters for one array at a time."""
from __future__ import annotations

import threading
import time

from ._arrays import borrow, format_of
from ._description import completed, format_named
from ._frame import Frame
from ._native import Error, Format
from ._running import Running, interruptibly

_SLOW = 0.05  # Seconds. Elements that take longer are waited for from another thread.


class Chain(Running):
    """Elements, written as for gst-launch-1.0, that filter one array with each call.

    Without `input`, uint8 arrays of `(h, w)`, `(h, w, 3)` and `(h, w, 4)` are GRAY8, RGB and RGBA, and uint16
    `(h, w)` is GRAY16. Without `output`, the result has the input's format, or RGB after a Bayer one. The
    pipeline stays, so make a chain once and call it often. Threads may share one, and then take turns.
    """

    def __init__(self, description: str, input: str | None = None, output: str | None = None) -> None:
        self._input = None if input is None else format_named(input, as_output=False)
        self._output = None if output is None else format_named(output, as_output=True).name
        super().__init__(completed(description, [self._output] if self._output else None), is_fed=True)
        self._lock = threading.Lock()
        self._latest: Format | None = None
        self._was_slow = False
        self._is_sound = False
        self._restart()
        self._pass_on_warnings(depth=2)

    def __call__(self, array: object) -> Frame:
        """Filters a NumPy array or any that speaks DLPack, of any strides and size.

        The array may be changed once this returns. A failure raises `Error`, and the chain stays usable.
        """
        with self._lock:
            if not self._stop.alive:
                raise Error("The chain is closed. Make a new one.")
            if not self._is_sound:
                self._restart()
            borrowed = borrow(array, self._pipeline)
            format = format_of(borrowed, self._input)
            self._is_sound = False  # Until this frame has come out.
            self._pipeline.take(borrowed.array, format)
            self._push(format)
            frame = self._next_frame()
            if frame is None:
                raise Error("The chain gave no frame. Leave out the elements that end or drop frames.")
            self._is_sound = True
        self._pass_on_warnings(depth=2)
        return frame

    def _restart(self) -> None:
        pipeline = self._pipeline

        def restart() -> None:
            pipeline.stop()
            pipeline.start()

        self._latest = None
        interruptibly(restart)
        self._is_sound = True

    def _push(self, format: Format) -> None:
        is_new_format = self._latest is not format  # It may wait for a compiler.
        if is_new_format:
            self._pipeline.set_formats(self._output or ("RGB" if format.is_bayer else format.name))
        self._latest = format
        start = time.monotonic()
        if is_new_format or self._was_slow:
            interruptibly(self._pipeline.push)
        else:
            self._pipeline.push()
        self._was_slow = time.monotonic() - start > _SLOW
