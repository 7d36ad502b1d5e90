"""The frames of a file or a camera."""
from __future__ import annotations

import math
import os
import re
import warnings
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from ._chain import Converter
from ._containers import promised_size
from ._description import array_caps, check, completed, final_formats, upright
from ._frame import Frame, Origin
from ._native import FORMATS, ArgumentError, Error, Picture
from ._running import PATIENCE, SINK, Running, Transfers, interruptibly

Source = str | os.PathLike[str]

_URI = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)
_LIVE_SCHEMES = ("rtsp", "rtmp", "rtp", "udp", "srt", "v4l2")
_SAME_TIME = 0.0006  # Seconds. Matroska rounds times to milliseconds.
LONGEST_SILENCE = 120  # Seconds without a frame, after which a source has failed.


class Place:
    """Where frames come from. Its name has no password, and so may go into a message."""

    def __init__(self, source: Source) -> None:
        text = os.fspath(source)
        self.uri = text if isinstance(source, str) and _URI.match(text) else None
        if self.uri and self.uri.lower().startswith("file:"):
            self.uri, text = None, url2pathname(urlsplit(text).path)
        self.path = Path(text)
        scheme, _, rest = text.partition("://")
        user, _, rest = rest.rpartition("@") if self.uri else ("", "", "")
        rest, _, query = rest.partition("?")  # Some cameras take their password there.
        self._secrets = {each for part in (user.partition(":")[2], query) for each in (part, unquote(part))
                         if each}
        self.name = f"{scheme}://{rest}" if self.uri else text
        is_device = not self.uri and (self.path.is_char_device() or text.startswith("/dev/video"))
        self.is_live = is_device or (self.uri is not None and scheme.lower().startswith(_LIVE_SCHEMES))

    def explain(self, problem: object) -> str:
        text = str(problem)
        for secret in self._secrets:
            text = text.replace(secret, "...")
        return f"{self.name}: {text}"

    def check_file(self) -> None:
        """Demuxers take a file that is cut short for one that ends early."""
        try:
            size, promised = self.path.stat().st_size, promised_size(self.path) if self.path.is_file() else 0
        except OSError as error:
            raise Error(f"{error.strerror}.") from None
        if self.path.is_dir() or (size == 0 and self.path.is_file()):
            raise Error("It is a folder." if self.path.is_dir() else "It is empty.")
        if size < promised:
            raise Error(f"It is cut short: it has {size} of at least {promised} bytes.")


class Reader(Running):
    """What `read` returns: an iterator over frames, and a context manager that closes the source."""

    def __init__(self, source: Source, filters: str = "", start: float = 0, stop: float | None = None,
                 step: int = 1, *, _patience: float = LONGEST_SILENCE, _live_frames_kept: int = 1) -> None:
        if step < 1 or step != int(step) or not 0 <= start < math.inf or math.isnan(stop or 0):
            raise ArgumentError("Give a start of 0 or more seconds, and a whole step of 1 or more.")
        if filters:
            check(filters)
        self._place, self._filters, self._patience = Place(source), filters, _patience
        self._live_frames_kept = _live_frames_kept
        self._start, self._end, self._step = start, math.inf if stop is None else stop, step
        self._formats = [name for name in final_formats(filters) if name in FORMATS]
        self._converter = Converter()
        self._origin = Origin(self._converter)
        self._skip, self._has_warned_of_damage = 0, False
        try:
            if not self._place.uri and not self._place.is_live:
                self._place.check_file()
            self._waiting: Picture | None = self._first_picture()
        except ArgumentError:
            raise
        except Error as error:
            raise Error(self._place.explain(error)) from None
        rate = Fraction(self._waiting.field("framerate") or 0)
        self.fps: float | None = float(rate) or None
        """Frames a second, as the source states it. None if it states none."""
        self.duration = None if self._place.is_live else self._pipeline.duration()
        """The whole source's, in seconds. None for a live one."""
        self.size = self._waiting.size
        """The first frame's height and width."""
        if start > 0 and self.duration is not None:
            self.seek(start)
        self._pass_on_warnings(depth=3)

    def _first_picture(self) -> Picture:
        """NVIDIA's decoders refuse some streams only at the first frame. Rare formats need converting."""
        try:
            return self._try_to_open(is_direct=True)
        except ArgumentError:
            raise
        except Error as error:
            if re.match(r"(gpufilters-input|source|rtspsrc\d*):|It gave no", str(error)):
                raise  # No decoder has failed.
            return self._try_to_open(is_direct=False)

    def _try_to_open(self, is_direct: bool) -> Picture:
        place = self._place
        kind = "v4l2src" if place.is_live else "filesrc"
        source = ("uridecodebin name=gpufilters-input" if place.uri
                  else f"{kind} name=gpufilters-input ! decodebin")
        source += "" if is_direct else " ! videoconvert"
        sink = f"{SINK} max-buffers={self._live_frames_kept} drop=true" if place.is_live else SINK
        self._open(f"{completed(upright(source, self._filters), self._formats or None)} ! {sink}")
        try:
            setting = "uri" if place.uri else "device" if place.is_live else "location"
            self._pipeline.set("gpufilters-input", {setting: place.uri or os.fsencode(place.path)})
            self._pipeline.decode_only_video(is_direct)
            caps = array_caps(self._formats) or "video/x-raw"
            self._pipeline.set_caps(";".join(f"{each},pixel-aspect-ratio=1/1" for each in caps.split(";")))
            interruptibly(self._pipeline.start)
            picture = self._pull(max(self._patience, LONGEST_SILENCE / 2))  # Kernels may have to be compiled.
            if picture is None:
                raise Error("It holds no frames.")
            return picture
        except BaseException:
            self._stop()
            raise

    def _pull(self, seconds: float) -> Picture | None:
        for _ in range(math.ceil(seconds / PATIENCE)):  # A suspended process then loses no time.
            if (picture := self._pipeline.pull(PATIENCE)) or self._pipeline.has_ended():
                return picture
        raise Error(f"It gave no frame for {seconds:g} seconds.")

    def seek(self, seconds: float) -> None:
        """The next frame is then the first at or after that time."""
        if not 0 <= seconds < math.inf:
            raise ArgumentError("Seek to 0 or more seconds.")
        # A decoder moves a frame that lasts beyond the place sought to that place. There it is too early.
        if not self._stop.alive or self._place.is_live or not self._pipeline.seek(seconds - 3 * _SAME_TIME):
            raise Error(self._place.explain("It cannot seek." if self._stop.alive else "It is closed."))
        self._start, self._waiting, self._skip = seconds, None, 0

    def __iter__(self) -> Reader:
        return self

    def __next__(self) -> Frame:
        while self._stop.alive and (picture := self._next_in_file()) is not None:
            if picture.time is not None and picture.time >= self._end - _SAME_TIME:
                self._waiting = picture
                break
            if picture.time is not None and picture.time < self._start - _SAME_TIME:
                continue
            is_due, self._skip = self._skip == 0, (self._skip + 1) % self._step
            if is_due:
                self._pass_on_warnings(depth=2)
                return Frame(picture, self._origin, None if self._formats else "RGB", picture.time)
        raise StopIteration

    def _next_in_file(self) -> Picture | None:
        picture, self._waiting = self._waiting, None
        try:
            if picture and self._place.is_live:
                picture = self._pipeline.pull(0.0) or picture
            picture = picture or self._pull(self._patience)
        except Error as error:
            self.close()
            raise Error(self._place.explain(error)) from None
        if picture and picture.is_damaged and not self._has_warned_of_damage:
            self._has_warned_of_damage = True
            warnings.warn(self._place.explain("Some frames are damaged."), RuntimeWarning, stacklevel=3)
        return picture

    def _take_dropped(self) -> int:
        """The live frames that nobody came for, since the last call."""
        return self._pipeline.take_dropped()

    @property
    def transfers(self) -> Transfers:
        """Also those of the frames whose pixels were asked for."""
        each = [super().transfers, *(chain.transfers for chain in self._converter.chains.values())]
        return Transfers(*map(sum, zip(*each)))

    def _pass_on_warnings(self, depth: int) -> None:
        for text in self._pipeline.take_warnings():
            warnings.warn(self._place.explain(text), RuntimeWarning, stacklevel=depth + 1)


def read(source: Source, filters: str = "", start: float = 0, stop: float | None = None,
         step: int = 1) -> Reader:
    """Opens a file, a URI or a camera's device, and iterates over its frames after `filters`.

    They are upright and progressive, with square pixels. They go from the first at or after `start` seconds
    to the last before `stop`, every `step`th. A live source gives its newest frame. A failure raises `Error`.
    """
    return Reader(source, filters, start, stop, step)
