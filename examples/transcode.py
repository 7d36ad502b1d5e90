"""Sends one video through a chain of filters into a new file."""
import threading
import uuid
import warnings
from pathlib import Path
from typing import Any

import gpufilters

import media
from media import Result

_current = threading.local()  # A cluster's worker runs several jobs at once.
_show_warning = warnings.showwarning


def _note_warning(message: Warning | str, *details: Any) -> None:
    if getattr(_current, "notes", None) is None:
        _show_warning(message, *details)
    else:
        _current.notes.append(str(message))


vars(warnings)["showwarning"] = _note_warning
warnings.filterwarnings("always", category=RuntimeWarning, module=__name__)


def output_suffix(source: Path, kind: str) -> str:
    if kind == "video/quicktime":
        return ".mov" if source.suffix.lower() == ".mov" else ".mp4"
    return ".mkv"


def copy_frames(source: Path, chain: str, output: Path, notes: list[str]) -> str:
    """Each field of interlaced video becomes a frame, so that no motion is lost. Returns the device."""
    first = "gpuflip video-direction=identity" if "deinterlace" in chain else "gpudeinterlace"
    with gpufilters.read(source, f"{first} name=start{media.device_choice(chain)} ! {chain}") as video:
        writer = gpufilters.write(output, audio=source, keep_depth=True)
        try:
            for frame in video:
                writer.write(frame)
            writer.close()
        finally:
            writer.discard()
        notes += [f"a track of {kind} is left out" for kind in writer.left_out]
        if video.size[0] % 2 or video.size[1] % 2:
            notes.append("its last column or row is repeated, since H.264 needs even sizes")
        return f"{video.get('start', 'device-name')} ({video.get('start', 'active-backend')})"


def transcode(source: Path, kind: str, chain: str, folder: Path) -> Result:
    """Writes a file of a new name in `folder`, or raises MediaError and leaves none."""
    output = folder / f"{uuid.uuid4().hex}{output_suffix(source, kind)}"
    notes: list[str] = []
    _current.notes = notes
    try:
        device = copy_frames(source, chain, output, notes)
    except gpufilters.Error as error:
        raise media.MediaError(str(error).removeprefix(f"{source}: ").removeprefix(f"{output}: ")) from None
    finally:
        _current.notes = None
    return Result([output], device, [note.removeprefix(f"{source}: ") for note in notes])
