"""Several files or cameras in step."""
from __future__ import annotations

import threading
import time
import warnings
import weakref
from collections import deque
from collections.abc import Iterable

from ._description import check
from ._frame import Frame
from ._native import ArgumentError, Error
from ._read import LONGEST_SILENCE, Place, Reader, Source
from ._running import PATIENCE, Transfers

_STALL = 2.0  # Seconds without a frame, after which a source gives None.
_REOPEN = 5.0  # Seconds without a frame, after which a live source is opened again.
_RETRY = 1.0  # Seconds between tries at a live source that has failed.
_GATHERING = 0.04  # Seconds that a new live frame waits for those of the other live sources.
_KEEPING_UP = 0.1  # A loop that comes back within so many seconds loses no live frame.
_AHEAD = 3  # The frames that a source is read ahead.


class _Track:
    """One source, and the thread that reads it. `changed` guards all of it."""

    def __init__(self, source: Source, filters: str, changed: threading.Condition) -> None:
        self.source, self.filters, self.changed = source, filters, changed
        self.place = Place(source)
        self.waiting: deque[Frame] = deque()
        self.latest: Frame | None = None
        self.heard: float | None = None  # When its last frame came, if it works.
        self.problems: list[str] = []
        self.reader: Reader | None = None
        self.is_opening, self.has_ended, self.is_closed, self.is_missed = True, False, False, False
        self.dropped = 0
        self.thread = threading.Thread(target=self._run, name="gpufilters", daemon=True)

    def _run(self) -> None:
        while True:
            try:
                self._read()
                problem = self.place.explain("Its stream has ended.") if self.place.is_live else None
            except Error as error:
                problem = str(error)
            with self.changed:
                if problem:
                    self.miss(problem)
                self.is_opening, self.has_ended, self.heard = False, not self.place.is_live, None
                self.changed.notify_all()
                if self.has_ended or self.changed.wait_for(lambda: self.is_closed, _RETRY):
                    return

    def _read(self) -> None:
        is_live = self.place.is_live
        patience = _REOPEN if is_live else LONGEST_SILENCE
        with Reader(self.source, self.filters, _patience=patience, _live_frames_kept=_AHEAD) as reader:
            self.reader = reader
            if self.is_closed:
                return
            for frame in reader:
                with self.changed:
                    self.waiting.append(frame)
                    self.dropped += reader._take_dropped()  # Another thread may have kept the GIL.
                    if len(self.waiting) > _AHEAD:
                        self.waiting.popleft()
                        self.dropped += 1
                    self.heard, self.is_opening, self.is_missed = time.monotonic(), False, False
                    self.changed.notify_all()
                    while not (is_live or self.is_closed or len(self.waiting) < _AHEAD):
                        self.changed.wait()
                        self.heard = time.monotonic()
                    if self.is_closed:
                        return

    def miss(self, problem: str) -> None:
        """It gives None from now on, with one warning until it returns."""
        if not self.is_missed:
            self.problems.append(problem)
        self.is_missed, self.latest = True, None

    def take(self, keeps_up: bool) -> Frame | None:
        if not self.place.is_live:
            return self.waiting.popleft() if self.waiting else None
        while len(self.waiting) > 1 and not keeps_up:
            self.waiting.popleft()
            self.dropped += 1
        if self.waiting:
            self.latest = self.waiting.popleft()
        return self.latest


def _close(tracks: list[_Track], changed: threading.Condition) -> None:
    with changed:
        for track in tracks:
            track.is_closed = True
        changed.notify_all()
    for track in tracks:
        if track.reader:
            track.reader.close()
    deadline = time.monotonic() + _STALL  # One that is still connecting closes itself afterwards.
    for track in tracks:
        track.thread.join(max(deadline - time.monotonic(), 0))


class Together:
    """What `together` returns: an iterator over lists, and a context manager that closes the sources."""

    def __init__(self, sources: Iterable[Source], filters: str = "") -> None:
        if isinstance(sources, str):
            raise ArgumentError("Give a list of sources.")
        if filters:
            check(filters)
        self._changed = threading.Condition()
        self._tracks = [_Track(source, filters, self._changed) for source in sources]
        self._close = weakref.finalize(self, _close, self._tracks, self._changed)
        self._last_round = time.monotonic()
        for track in self._tracks:
            track.thread.start()

    def __iter__(self) -> Together:
        return self

    def __next__(self) -> list[Frame | None]:
        keeps_up = time.monotonic() - self._last_round < _KEEPING_UP
        with self._changed:
            frames = [track.take(keeps_up) for track in self._tracks] if self._await_round() else None
            problems = [track.problems.pop(0) for track in self._tracks for _ in list(track.problems)]
            if not all(track.place.is_live for track in self._tracks):
                self._changed.notify_all()
        for problem in problems:
            warnings.warn(problem, RuntimeWarning, stacklevel=2)
        if frames is None:
            self.close()
            raise StopIteration
        self._last_round = time.monotonic()
        return frames

    def _await_round(self) -> bool:
        """False once all sources have ended."""
        began, first_came = time.monotonic(), None
        while self._close.alive:
            now = time.monotonic()
            for track in self._tracks:
                if track.heard is not None and not track.waiting and now - track.heard > _STALL:
                    track.miss(track.place.explain("It has stalled."))
            if any(track.waiting for track in self._tracks):
                first_came = first_came or now
            elif all(track.has_ended for track in self._tracks):
                return False
            if first_came is None:
                # With every camera down, the loop still gets its turn.
                if now - began > _RETRY and all(track.is_missed or track.has_ended for track in self._tracks):
                    return True
                self._changed.wait(PATIENCE)
                continue
            # A camera that is faster than the others, or has a backlog, would lose frames by waiting.
            is_due = any(track.place.is_live and len(track.waiting) > 1 for track in self._tracks)
            longest = max(self._wait_for(track, 0 if is_due else _GATHERING) for track in self._tracks)
            if now - first_came >= longest:
                return True
            self._changed.wait(min(first_came + longest - now, PATIENCE))
        return False

    @staticmethod
    def _wait_for(track: _Track, gathering: float) -> float:
        """How long a round that has a frame waits for this source's."""
        if track.waiting or track.has_ended or track.is_missed:
            return 0
        if track.place.is_live:
            return 0 if track.is_opening else gathering
        return float("inf")

    @property
    def fps(self) -> float | None:
        """The highest rate that a source has stated so far."""
        return max((track.reader.fps or 0 for track in self._tracks if track.reader), default=0) or None

    @property
    def is_live(self) -> bool:
        """Whether any source is."""
        return any(track.place.is_live for track in self._tracks)

    @property
    def dropped(self) -> int:
        """The live frames that the loop was too slow for."""
        return sum(track.dropped for track in self._tracks)

    @property
    def transfers(self) -> Transfers:
        """The sums over the sources, since each was last opened."""
        each = [track.reader.transfers for track in self._tracks if track.reader]
        return Transfers(sum(one.uploads for one in each), sum(one.downloads for one in each))

    def close(self) -> None:
        """Closes the sources. The frames that they have given stay valid."""
        self._close()

    def __enter__(self) -> Together:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def together(sources: Iterable[Source], filters: str = "") -> Together:
    """Yields lists with a frame, or None, for each source: a file's next one, or a live source's newest.

    A source that fails or stalls gives None and one warning, and delays no other. A live one is opened again
    until it returns. Each source has its own `filters`.
    """
    return Together(sources, filters)
