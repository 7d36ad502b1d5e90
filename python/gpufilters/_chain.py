"""Filters for one frame or array at a time."""
from __future__ import annotations

import threading
import time
from collections.abc import Iterable
from typing import Any

from ._arrays import borrow, format_of, size_of
from ._boxes import boxes_for
from ._description import (array_caps, begins_with_ours, check, completed, final_formats, format_named,
                           on_device)
from ._frame import Frame, Origin
from ._native import FORMATS, ArgumentError, Error, Picture, Ticket
from ._running import PATIENCE, SINK, SOURCE, Running, interruptibly
from ._values import Device

Marks = tuple[Any, ...]  # An input's boxes, labels and confidences.

_SLOW = 0.05  # Seconds. Elements that take longer are waited for from another thread.
_MIXING_RATE = 25  # A compositor needs times, and the calls give it those of this rate.


class Converter:
    """Gives the pixels of one source's frames, on their device. It starts when it is first needed."""

    def __init__(self) -> None:
        self.chains: dict[tuple[Device, str], Chain] = {}

    def __call__(self, picture: Picture, format: str) -> Picture:
        key = picture.device, format
        if key not in self.chains:
            self.chains[key] = Chain("gpuscale" + on_device(picture.device), output=format)
        return self.chains[key](Frame(picture, Origin(self), format, None))._picture


class Chain(Running):
    """Elements, written as for gst-launch-1.0, that filter one frame or array with each call.

    Without `input`, uint8 arrays of `(h, w)`, `(h, w, 3)` and `(h, w, 4)` are GRAY8, RGB and RGBA, and uint16
    `(h, w)` is GRAY16. A frame brings its own format. Without `output`, the result has the format of caps
    that end the description, or else the input's. The pipeline stays, so make a chain once and call it often.
    Threads may share one, and then take turns.
    """

    def __init__(self, description: str, input: str | None = None, output: str | None = None) -> None:
        check(description)
        self._arguments = description, input, output
        self._changes: dict[tuple[str, str], str | bytes | None] = {}
        self._input = None if input is None else format_named(input, as_output=False)
        named = [name for name in final_formats(description) if name in FORMATS]
        self._outputs = named if output is None else [format_named(output, as_output=True).name]
        self._mixes = description.lstrip().startswith("gpucompositor")
        self._open(f"{SOURCE} ! {completed(description, self._outputs or None)} ! {SINK} async=false")
        self._origin = Origin(Converter())
        self._lock = threading.Lock()
        self._latest_origin: Origin | None = None
        self._was_slow = False
        self._restart([])
        self._pass_on_warnings(depth=2)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, list(self._changes.items())

    def __setstate__(self, changes: list[tuple[tuple[str, str], str | bytes | None]]) -> None:
        for (element, name), value in changes:
            self._set(element, {name: value})

    def _set(self, element: str, spelled: dict[str, str | bytes | None]) -> None:
        super()._set(element, spelled)
        for name, value in spelled.items():
            self._changes.pop((element, name), None)  # The order counts, since one may clear another.
            self._changes[element, name] = value

    def __call__(self, *inputs: object, boxes: Any = None, labels: Iterable[Any] | None = None,
                 confidences: Iterable[float] | None = None) -> Frame:
        """Filters a frame, a NumPy array or any that speaks DLPack, of any strides and size.

        `boxes` take the place of the frame's own. A chain that starts with gpucompositor takes several
        inputs, or a list of them, in which None leaves a pad empty; `boxes`, `labels` and `confidences` are
        then lists with an entry, or None, for each. An array may be changed once this returns. A failure
        raises `Error`, and the chain stays usable.
        """
        given: list[Any] = [boxes, labels, confidences]
        if self._mixes and len(inputs) == 1 and isinstance(inputs[0], (list, tuple)):
            inputs = tuple(inputs[0])
        elif len(inputs) == 1:
            given = [[each] for each in given]
        if not inputs or (len(inputs) > 1 and not self._mixes):
            raise ArgumentError("Give one frame or array, or several if the chain starts with gpucompositor.")
        if boxes is None and (labels is not None or confidences is not None):
            raise ArgumentError("Labels and confidences go with boxes. Give boxes= too.")
        given = [[None] * len(inputs) if each is None else list(each) for each in given]
        if any(len(each) != len(inputs) for each in given):
            raise ArgumentError(f"There are {len(inputs)} inputs. Give a list of boxes, or None, for each.")
        with self._lock:
            if not self._stop.alive:
                raise Error("The chain is closed. Make a new one.")
            picture, pending = self._filter(inputs, list(zip(*given)))
            first = next((each for each in inputs if isinstance(each, Frame)), None)
            origin = self._origin if first is None or self._mixes else first._origin
            frame = Frame(picture, origin, pending, first.time if first else None)
        self._pass_on_warnings(depth=2)
        return frame

    def _restart(self, kinds: list[object]) -> None:
        pipeline = self._pipeline

        def restart() -> None:
            pipeline.stop()
            pipeline.set_inputs(len(kinds))
            pipeline.start()

        self._is_sound = False
        self._kinds, self._calls, self._setting = kinds, 0, ("", "")
        interruptibly(restart)
        self._is_sound = True

    def _picture_of(self, frame: Frame) -> Picture:
        """Stock elements may not take a decoder's format."""
        return frame._picture if begins_with_ours(self._arguments[0]) else frame._as_array()

    def _kind_of(self, given: Any) -> object:
        """What its caps depend on."""
        if isinstance(given, Frame):
            return given._picture.format, given._picture.size, given._picture.field("colorimetry")
        if given is None:
            return None
        return tuple(getattr(given, "shape", ())), str(getattr(given, "dtype", ""))

    def _filter(self, inputs: tuple[object, ...], marks: list[Marks]) -> tuple[Picture, str | None]:
        """Also gives the format that the result is yet to be converted to, if any."""
        if self._mixes:  # After new caps, a compositor would wait for the frames after these.
            known = self._kinds + [None] * len(inputs)
            kinds = [self._kind_of(each) or kind for each, kind in zip(inputs, known)]
            if kinds != self._kinds:
                self._restart(kinds)
        if not self._is_sound:
            self._restart(self._kinds)
        taken = [self._take(number, each, marks[number]) for number, each in enumerate(inputs)]
        given, format, is_pending, _ = next((each for each in taken if each), ("", "RGB", True, None))
        is_pending = is_pending and not self._outputs
        self._is_sound = False  # Until this frame has come out.
        self._calls += 1
        self._push(given, "video/x-raw" if is_pending else array_caps(self._outputs or [format]))
        picture = self._result()
        self._is_sound = True
        return picture, format if is_pending else None

    def _take(self, number: int, given: object, marks: Marks) -> tuple[str, str, bool, object] | None:
        """Gives its format, that of its result, whether that is pending, and what keeps its samples alive."""
        def ticket(size: tuple[int, int], time: float | None, duration: float, follows: bool) -> Ticket:
            boxes = None if marks[0] is None or given is None else boxes_for(size, *marks)
            if self._mixes:
                return Ticket(self._calls / _MIXING_RATE, 1 / _MIXING_RATE, (_MIXING_RATE, 1), False, boxes)
            return Ticket(time, duration, None, not follows, boxes)

        if given is None and self._mixes:
            self._pipeline.take_picture(number, None, ticket((0, 0), None, 0, False))
            return None
        if isinstance(given, Frame) and not (self._input and self._input.is_bayer):
            picture = self._picture_of(given)
            follows = given.time is not None and given._origin is self._latest_origin
            self._latest_origin = given._origin
            self._pipeline.take_picture(number, picture,
                                        ticket(picture.size, given.time, picture.duration, follows))
            return picture.format, given.format, given._is_pending() and picture is given._picture, None
        borrowed = borrow(given, self._pipeline)
        format = format_of(borrowed, self._input)
        self._latest_origin = None
        self._pipeline.take_array(number, borrowed.array, format,
                                  ticket(size_of(borrowed, format), None, 0, False))
        return format.name, "RGB" if format.is_bayer else format.name, False, borrowed

    def _push(self, format: str, caps: str) -> None:
        is_new = (format, caps) != self._setting  # It may wait for a compiler.
        if is_new:
            self._pipeline.set_caps(caps)
        self._setting = format, caps
        while self._pipeline.pull(0.0):  # An element has given more than one frame for the last.
            pass
        start = time.monotonic()
        if is_new or self._was_slow:
            interruptibly(self._pipeline.push)
        else:
            self._pipeline.push()
        self._was_slow = time.monotonic() - start > _SLOW

    def _result(self) -> Picture:
        picture = self._pipeline.pull(PATIENCE)
        if picture is None:
            interruptibly(self._pipeline.drain)
            picture = self._pipeline.pull(0.0)
        if picture is None:
            raise Error("The chain gave no frame. Leave out the elements that end, drop or hold back frames.")
        return picture
