"""The frames of a whole pipeline."""
from __future__ import annotations

import contextlib

from . import _native
from ._chain import Converter
from ._description import array_caps, check, completed, final_formats, format_named, upright
from ._frame import Frame, Origin
from ._native import Error
from ._running import SINK, Running, await_end, interruptibly

_LAST_WAIT = 10.0  # Seconds that other branches get to finish their files, when nobody waits for more.


def _stop_with_branches(pipeline: _native.Pipeline) -> None:
    """A muxer writes its index only at the end of the stream."""
    try:
        if pipeline.has_other_sinks():
            with contextlib.suppress(Error):
                pipeline.set("gpufilters-sink", {"drop": "true"})
                pipeline.send_end()
                pipeline.await_end(_LAST_WAIT)
    finally:
        pipeline.stop()


class Frames(Running):
    """What `frames` returns: an iterator, and a context manager that stops the pipeline."""

    def __init__(self, description: str) -> None:
        check(description)
        formats = final_formats(description) or ["RGB"]
        caps = array_caps([format_named(name, as_output=True).name for name in formats])
        self._open(f"{completed(upright(description), formats)} ! {SINK}", _stop_with_branches)
        self._origin = Origin(Converter())
        self._pipeline.set_caps(";".join(f"{each},pixel-aspect-ratio=1/1" for each in caps.split(";")))
        interruptibly(self._pipeline.start)
        self._pass_on_warnings(depth=3)

    def __iter__(self) -> Frames:
        return self

    def __next__(self) -> Frame:
        try:
            picture = self._next_picture() if self._stop.alive else None
        except Error:
            self._stop()
            raise
        self._pass_on_warnings(depth=2)
        if picture is None:
            self.close()
            raise StopIteration
        return Frame(picture, self._origin, None, picture.time)

    def close(self) -> None:
        """Stops the pipeline for good. Its other branches first run to the end of a source that has one."""
        try:
            if self._stop.alive and self._pipeline.has_other_sinks():
                self._pipeline.set("gpufilters-sink", {"drop": "true"})
                if not self._pipeline.has_ended() and self._pipeline.duration() is None:
                    self._pipeline.send_end()
                await_end(self._pipeline)
        finally:
            self._stop()

    def __exit__(self, *exception: object) -> None:
        if exception[0] is None:
            self.close()
        self._stop()


def frames(description: str) -> Frames:
    """Starts a pipeline, written as for gst-launch-1.0 but with no last sink, and iterates over its frames.

    They are upright and progressive, with square pixels. They are RGB, unless the description ends in caps
    that name another gray or RGB format. They come as fast as the source and the loop allow. A failure raises
    `Error`.
    """
    return Frames(description)
