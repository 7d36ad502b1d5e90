"""Frames or arrays into a video file."""
from __future__ import annotations

import contextlib
import functools
import math
import os
import shutil
import uuid
import warnings
import weakref
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from . import _native
from ._chain import Chain
from ._description import on_device
from ._frame import Frame
from ._native import ArgumentError, Error, Picture, Ticket
from ._read import Place, Source
from ._running import SOURCE, Transfers, await_end, interruptibly
from ._sound import Container, Span, add_sound, run_to_end, tracks_of

_AAC = "avenc_aac bitrate=192000"
_CONTAINERS = {".mp4": Container("mp4mux", "qtdemux", _AAC), ".m4v": Container("mp4mux", "qtdemux", _AAC),
               ".mov": Container("qtmux", "qtdemux", _AAC),
               ".mkv": Container("matroskamux", "matroskademux", _AAC),
               ".webm": Container("webmmux", "matroskademux", "opusenc bitrate=160000")}
_ARRAY_RATE = Fraction(30)
_USUAL_QUALITY = 70
_LEAST_NVIDIA_SIDE = 160


@functools.cache
def _nvidia_encodes() -> bool:
    """Many GPUs for data centres have no encoder, and drivers drop the presets that old elements ask for."""
    if not _native.has_element("nvh264enc"):
        return False
    trial = "videotestsrc num-buffers=2 ! video/x-raw,format=NV12 ! nvh264enc ! fakesink"
    try:
        run_to_end(_native.Pipeline(trial))
    except Error:
        return False
    return True


def _hdr_options(picture: Picture) -> list[str]:
    """x264enc leaves HDR10's levels out of the stream."""
    options = []
    if mastering := picture.field("mastering-display-info"):
        options.append("mastering-display=G({2},{3})B({4},{5})R({0},{1})WP({6},{7})L({8},{9})"
                       .format(*mastering.split(":")))
    if levels := picture.field("content-light-level"):
        options.append("cll=" + levels.replace(":", ","))
    return options


def _encoder(picture: Picture, suffix: str, quality: float, is_deep: bool, may_use_nvidia: bool) -> str:
    """From caps that our element meets to the stream for the muxer. Players take untagged HD for BT.709."""
    quantizer = max(round(41 - 0.3 * quality), 1)
    height, width = (side + side % 2 for side in picture.size)
    fields = f"width={width},height={height},pixel-aspect-ratio=1/1"
    fields += "" if is_deep else ",colorimetry=bt709"
    on_host = f"video/x-raw,format={'I420_10LE' if is_deep else 'I420'},{fields} ! queue max-size-buffers=3"
    if suffix == ".webm":
        return (f"{on_host} ! vp9enc end-usage=cq cq-level={quantizer + 8} target-bitrate=200000000 "
                "deadline=1 cpu-used=5 row-mt=true")
    suits_nvidia = picture.device[0] == "cuda" and not is_deep and min(picture.size) >= _LEAST_NVIDIA_SIDE
    if may_use_nvidia and suits_nvidia and _nvidia_encodes():
        return (f"video/x-raw(memory:CUDAMemory),format=NV12,{fields} ! nvh264enc rc-mode=constqp "
                f"qp-const={quantizer + 2} ! h264parse")
    options = ":".join(_hdr_options(picture) if is_deep else [])
    return (f"{on_host} ! x264enc pass=qual quantizer={quantizer} bitrate=200000 speed-preset=veryfast "
            f'option-string="{options}" ! h264parse')


def _discard(paths: list[Path], pipelines: list[_native.Pipeline]) -> None:
    for pipeline in pipelines:
        pipeline.stop()
    for path in paths:
        path.unlink(missing_ok=True)


class Writer:
    """What `write` returns. The file appears when it is closed, or at the end of its `with`."""

    def __init__(self, path: Source, fps: float | Fraction | None = None, audio: Source | None = None,
                 quality: float | None = None, *, keep_depth: bool = False) -> None:
        self._path = Path(os.path.realpath(path))  # A link stays a link.
        self._suffix = Path(path).suffix.lower()
        self._quality = _USUAL_QUALITY if quality is None else quality
        if self._suffix not in _CONTAINERS:
            raise ArgumentError(f"{path}: End its name in one of {', '.join(_CONTAINERS)}.")
        if not (0 <= self._quality <= 100 and (fps is None or 0.001 <= fps < math.inf)):
            raise ArgumentError("Give an fps above 0, and a quality from 0 to 100.")
        self._rate = None if fps is None else Fraction(fps).limit_denominator(1001)
        self._keeps_depth = keep_depth
        self._audio = None if audio is None else Path(audio).absolute()
        self._tracks = [] if audio is None else self._tracks_of(audio)
        self._video, self._whole = (self._path.with_name(f".{uuid.uuid4().hex}{self._suffix}")
                                    for _ in range(2))
        self._pipelines: list[_native.Pipeline] = []
        self._discard = weakref.finalize(self, _discard, [self._video, self._whole], self._pipelines)
        with self._naming_the_file():
            if self._path.is_dir():
                raise Error("It is a folder.")
            self._video.touch()
        self._uploader: Chain | None = None
        self._first_time: float | None = None
        self._shift, self._time, self._end, self._frames = 0.0, -math.inf, 0.0, 0

    @staticmethod
    def _tracks_of(audio: Source) -> list[_native.TrackSummary]:
        place = Place(Path(audio))
        try:
            place.check_file()
            return tracks_of(place.path)
        except Error as error:
            raise Error(place.explain(error)) from None

    @property
    def left_out(self) -> list[str]:
        """The kinds of `audio`'s tracks that are neither sound nor its first video, such as text/x-raw."""
        kinds = [track.caps.partition(",")[0] for track in self._tracks
                 if not track.caps.startswith("audio/")]
        video = next((kind for kind in kinds if kind.startswith(("video/", "image/"))), None)
        if video:
            kinds.remove(video)
        return kinds

    @property
    def transfers(self) -> Transfers:
        """The frames that have crossed the bus on their way to the encoder."""
        return Transfers(*(self._pipelines[0].uploads_and_downloads() if self._pipelines else (0, 0)))

    @contextlib.contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except ArgumentError:
            raise
        except (Error, OSError) as error:
            self._discard()
            raise Error(f"{self._path}: {getattr(error, 'strerror', None) or error}") from None

    def write(self, frame: object) -> None:
        """Takes a frame, or an array as a Chain does. Another size than the first is fitted between bars."""
        if not self._discard.alive:
            raise Error(f"{self._path}: It is closed.")
        if not isinstance(frame, Frame):
            self._uploader = self._uploader or Chain("gpuscale")
            frame = self._uploader(frame)
        with self._naming_the_file():
            if self._pipelines:
                self._pipelines[0].take_picture(0, frame._picture, self._ticket(frame))
                self._pipelines[0].push()
            else:
                self._begin(frame)
            self._frames += 1
        for text in self._pipelines[0].take_warnings():
            warnings.warn(text, RuntimeWarning, stacklevel=2)

    def _begin(self, frame: Frame) -> None:
        picture = frame._picture
        own_rate = Fraction(picture.field("framerate") or 0) if frame.time is not None else None
        self._stated_rate = self._rate or own_rate or _ARRAY_RATE
        self._first_time = frame.time
        self._shift = frame.time or 0
        ticket = self._ticket(frame)
        try:
            self._start(picture, ticket, may_use_nvidia=True)
        except Error:  # A GPU encodes only so many streams at once.
            if picture.device[0] != "cuda" or not _nvidia_encodes():
                raise
            for pipeline in self._pipelines:
                pipeline.stop()
            self._start(picture, ticket, may_use_nvidia=False)

    def _start(self, picture: Picture, ticket: Ticket, may_use_nvidia: bool) -> None:
        (height, width), device = picture.size, on_device(picture.device)
        links = [SOURCE, f"gpuscale{device}"]
        if width % 2 or height % 2:  # 4:2:0 needs even sides, so the last column or row is repeated.
            links += [f"video/x-raw,width={width},height={height},pixel-aspect-ratio=1/1",
                      f"gpuwarp width={width + width % 2} height={height + height % 2} "
                      f"interpolation=nearest matrix=<1,0,0,0,1,0,0,0,1> border=clamp{device}"]
        is_deep = self._keeps_depth and picture.is_deep
        links += [_encoder(picture, self._suffix, self._quality, is_deep, may_use_nvidia),
                  _CONTAINERS[self._suffix].muxer, "filesink name=file async=false"]
        pipeline = _native.Pipeline(" ! ".join(links))
        self._pipelines[:] = [pipeline]
        pipeline.set("file", {"location": os.fsencode(self._video)})
        interruptibly(pipeline.start)
        pipeline.take_picture(0, picture, ticket)
        interruptibly(pipeline.push)

    def _ticket(self, frame: Frame) -> Ticket:
        """A frame without a time, or one whose time goes back, follows the last."""
        step = float(1 / self._stated_rate)
        if self._rate:
            time = self._frames * step
        elif frame.time is None:
            time = self._end
        else:
            if frame.time - self._shift <= self._time:
                self._shift = frame.time - self._end
            time, step = frame.time - self._shift, frame._picture.duration or step
        self._time, self._end = time, time + step
        return Ticket(time, step, (self._stated_rate.numerator, self._stated_rate.denominator), False, [])

    def close(self) -> None:
        """Finishes the file, and only then gives it its name."""
        if self._discard.alive and self._frames == 0:
            self._discard()
            raise Error(f"{self._path}: It got no frame, so it was not written.")
        self._finish(self._path)

    def discard(self) -> None:
        """Gives up a file that is not yet closed. An older one of its name stays as it is."""
        self._discard()

    def _finish(self, path: Path) -> None:
        if not self._discard.alive:
            return
        try:
            with self._naming_the_file():
                interruptibly(self._pipelines[0].send_end)
                await_end(self._pipelines[0])
                self._pipelines[0].stop()
                finished = self._with_sound()
                with finished.open("rb") as file:
                    os.fsync(file.fileno())
                if path.exists():
                    shutil.copymode(path, finished)
                finished.replace(path)
        finally:
            self._discard()

    def _with_sound(self) -> Path:
        has_sound = any(each.caps.startswith("audio/") and each.packets for each in self._tracks)
        if self._audio is None or not has_sound:
            return self._video
        add_sound(self._video, self._audio, self._tracks, Span(self._first_time, self._end, self._frames),
                  _CONTAINERS[self._suffix], self._whole)
        return self._whole

    def __enter__(self) -> Writer:
        return self

    def __exit__(self, *exception: object) -> None:
        if exception[0] is None:
            self.close()
        elif self._frames == 0:
            self._discard()
        else:
            with contextlib.suppress(Error):  # The first failure is the one to tell.
                self._finish(self._path.with_name(f"{self._path.stem}.partial{self._path.suffix}"))


def write(path: Source, fps: float | Fraction | None = None, audio: Source | None = None,
          quality: float | None = None, *, keep_depth: bool = False) -> Writer:
    """Opens an .mp4, .mov, .mkv or .webm file for frames or arrays. It plays in a browser.

    Without `fps`, frames keep their times, counted from the first, and arrays go at 30 a second. `audio`
    names a file whose sound is kept in step. `quality` is from 0 to 100, and 70 by default. `keep_depth`
    writes 10 bits, and so HDR, from deep frames, which few browsers play.

    The file appears whole or not at all, and may be the one that is being read. An exception in the `with`
    leaves what was written so far as NAME.partial.SUFFIX.
    """
    return Writer(path, fps, audio, quality, keep_depth=keep_depth)
