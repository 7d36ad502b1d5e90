"""The frames of a whole pipeline."""
from __future__ import annotations

from ._description import completed, final_formats, format_named
from ._frame import Frame
from ._native import Error
from ._running import Running, interruptibly


class Frames(Running):
    """What `frames` returns: an iterator, and a context manager that stops the pipeline."""

    def __init__(self, description: str) -> None:
        formats = final_formats(description) or ["RGB"]
        names = [format_named(name, as_output=True).name for name in formats]
        super().__init__(completed(description, formats), is_fed=False)
        self._pipeline.set_formats("{" + ",".join(names) + "}")
        interruptibly(self._pipeline.start)
        self._pass_on_warnings(depth=3)

    def __iter__(self) -> Frames:
        return self

    def __next__(self) -> Frame:
        try:
            frame = self._next_frame() if self._stop.alive else None
        except Error:
            self.close()
            raise
        self._pass_on_warnings(depth=2)
        if frame is None:
            self.close()
            raise StopIteration
        return frame


def frames(description: str) -> Frames:
    """Starts a pipeline, written as for gst-launch-1.0 but with no sink, and iterates over its frames.

    They are RGB, unless the description ends in caps that name another gray or RGB format. They come as
    fast as the source and the loop allow. A failure raises `Error`.
    """
    return Frames(description)
