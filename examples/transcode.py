"""Sends one picture or video through a chain of filters into a new file."""
import uuid
from pathlib import Path
from typing import NamedTuple

import media
from media import Gst

# 4:2:0 plays everywhere, but H.264 has it only in even sizes.
H264 = ("video/x-raw,format={I420,I420_10LE},width=[2,32768,2],height=[2,32768,2];video/x-raw,format=Y444 ! "
        "x264enc pass=qual quantizer=20 bitrate=200000 speed-preset=veryfast ! h264parse")
ENCODERS = {
    ".jpg": "video/x-raw,format={RGB,GRAY8} ! jpegenc quality=95",
    ".png": "pngenc",
    ".mp4": f"{H264} ! mp4mux name=muxer",
    ".mov": f"{H264} ! qtmux name=muxer",
    ".mkv": f"{H264} ! matroskamux name=muxer",
}
STALL_MILLISECONDS = 120_000


class Result(NamedTuple):
    path: Path
    device: str


def output_suffix(source: Path) -> str:
    kind = media.media_type(source)
    if media.is_still(kind):
        return ".jpg" if kind == "image/jpeg" else ".png"
    if kind == "video/quicktime":
        return ".mov" if source.suffix.lower() == ".mov" else ".mp4"
    return ".mkv"


def keep_audio(decoder: Gst.Element, muxer: Gst.Element) -> None:
    """Copies each audio track that the muxer takes as it is, and encodes the others as AAC."""
    accepted = muxer.get_pad_template("audio_%u").get_caps()

    def needs_decoding(_decoder: Gst.Element, _pad: Gst.Pad, caps: Gst.Caps) -> bool:
        return not caps.is_subset(accepted)

    def add_track(decoder: Gst.Element, pad: Gst.Pad) -> None:
        caps = pad.query_caps(None)
        if not caps.to_string().startswith("audio/"):
            return
        # The queue has no limit because the muxer waits while the video encoder looks ahead.
        description = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0"
        if not caps.is_subset(accepted):
            description += " ! audioconvert ! audioresample ! avenc_aac bitrate=192000"
        track = Gst.parse_bin_from_description(description, True)
        decoder.get_parent().add(track)
        track.link_pads("src", muxer, "audio_%u")
        track.sync_state_with_parent()
        pad.link(track.get_static_pad("sink"))

    decoder.connect("autoplug-continue", needs_decoding)
    decoder.connect("pad-added", add_track)


def transcode(source: Path, chain: str, folder: Path) -> Result:
    """Writes a file of a new name in `folder`, or raises MediaError or OSError and leaves none."""
    suffix = output_suffix(source)
    output = folder / f"{uuid.uuid4().hex}{suffix}"
    pipeline = media.open_file(source, f"{chain} ! queue ! watchdog timeout={STALL_MILLISECONDS} ! "
                                       f"videoconvert ! {ENCODERS[suffix]} ! filesink name=output")
    media.set_path(pipeline.get_by_name("output"), output)
    if muxer := pipeline.get_by_name("muxer"):
        keep_audio(pipeline.get_by_name("decoder"), muxer)
    try:
        device = media.run_to_end(pipeline)
        if output.stat().st_size == 0:
            raise media.MediaError("it holds no frames")
    except BaseException:
        output.unlink(missing_ok=True)
        raise
    return Result(output, device)
