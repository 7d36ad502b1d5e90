"""Adds another file's sound to a finished video."""
from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from . import _native
from ._running import await_end, interruptibly

_UNBOUNDED = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0"  # The muxer waits for the video.
_DECODER = "decodebin ! audioconvert ! audioresample"
_BROWSER_SOUND = ("audio/mpeg", "audio/x-opus", "audio/x-flac")  # In MP4.


class Container(NamedTuple):
    muxer: str
    demuxer: str
    sound_encoder: str


class Span(NamedTuple):
    """What was written, in the times of its source."""

    start: float | None  # None if the frames had no times.
    length: float
    frames: int


def run_to_end(pipeline: _native.Pipeline) -> None:
    try:
        interruptibly(pipeline.start)
        await_end(pipeline)
    finally:
        pipeline.stop()


def tracks_of(path: Path) -> list[_native.TrackSummary]:
    """It reads the whole file, and decodes nothing."""
    pipeline = _native.Pipeline("filesrc name=sound ! parsebin name=tracks")
    pipeline.set("sound", {"location": os.fsencode(path)})
    survey = _native.TrackSurvey(pipeline)
    run_to_end(pipeline)
    return survey.tracks()


def _part_to_keep(tracks: list[_native.TrackSummary], span: Span) -> tuple[float, float | None]:
    video = next((track for track in tracks if track.caps.startswith(("video/", "image/")) and track.packets),
                 None)
    start = span.start if span.start is not None else video.start if video else 0
    if video is None:
        return start, start + span.length
    half_frame = (video.end - video.start) / video.packets / 2
    reaches_end = span.frames >= video.packets or start + span.length > video.end - half_frame
    return start, None if start < video.start + half_frame and reaches_end else start + span.length


def add_sound(video: Path, sound: Path, tracks: list[_native.TrackSummary], span: Span, container: Container,
              target: Path) -> None:
    """Copies each track of sound that the container takes as it is, and encodes the others."""
    names = [f"track-{place}" if track.caps.startswith("audio/") and track.packets else ""
             for place, track in enumerate(tracks)]
    parts = [f"{container.muxer} name=muxer ! filesink name=target",
             f"filesrc name=video ! {container.demuxer} ! queue ! muxer.video_0",
             "filesrc name=sound ! parsebin name=tracks"]
    for name, track in zip(names, tracks):
        is_copied = (_native.muxer_takes(container.muxer.split()[0], track.caps)
                     and (not container.muxer.startswith("mp4mux") or track.caps.startswith(_BROWSER_SOUND)))
        coding = "" if is_copied else f"{_DECODER} ! {container.sound_encoder} ! "
        parts += [f"{_UNBOUNDED} name={name} ! {coding}muxer.audio_%u"] if name else []
    pipeline = _native.Pipeline(" ".join(parts))
    for element, path in {"target": target, "video": video, "sound": sound}.items():
        pipeline.set(element, {"location": os.fsencode(path)})
    pipeline.route_tracks(names, *_part_to_keep(tracks, span))
    run_to_end(pipeline)
