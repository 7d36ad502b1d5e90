"""Sends one video through a chain of filters into a new file."""
import uuid
from pathlib import Path

import containers
import media
from media import Gst, Result

# Browsers play only 4:2:0.
H264 = ("video/x-raw,format={I420,I420_10LE} ! x264enc pass=qual quantizer=20 bitrate=200000 "
        "speed-preset=veryfast ! h264parse")
# It converts, and repeats a last column or row. Its size is set once the chain's is known.
EVEN_SIZE = ("gpuwarp name=even width=16 height=16 matrix=<1,0,0,0,1,0,0,0,1> interpolation=nearest "
             "border=clamp")
MUXERS = {".mp4": "mp4mux", ".mov": "qtmux", ".mkv": "matroskamux"}
STALL_MILLISECONDS = 120_000


def output_suffix(source: Path, kind: str) -> str:
    if kind == "video/quicktime":
        return ".mov" if source.suffix.lower() == ".mov" else ".mp4"
    return ".mkv"


def keep_size_even(warp: Gst.Element, notes: list[str]) -> None:
    def on_event(_pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        if info.get_event().type == Gst.EventType.CAPS:
            width, height = media.size_of(info.get_event().parse_caps())
            warp.props.width, warp.props.height = width + width % 2, height + height % 2
            if width % 2 or height % 2:
                notes.append("its last column or row is repeated, since H.264 needs even sizes")
        return Gst.PadProbeReturn.OK

    warp.get_static_pad("sink").add_probe(Gst.PadProbeType.EVENT_DOWNSTREAM, on_event)


def note_what_is_lost(decoder: Gst.Element, notes: list[str]) -> None:
    def on_frame(_pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        if not info.get_buffer().has_flags(Gst.BufferFlags.CORRUPTED):
            return Gst.PadProbeReturn.OK
        notes.append("some frames are damaged")
        return Gst.PadProbeReturn.REMOVE

    def on_track(_decoder: Gst.Element, pad: Gst.Pad) -> None:
        if pad.is_linked():
            pad.add_probe(Gst.PadProbeType.BUFFER, on_frame)
        else:
            on_unknown(_decoder, pad, pad.query_caps(None))

    def on_unknown(_decoder: Gst.Element, _pad: Gst.Pad, caps: Gst.Caps) -> None:
        notes.append(f"a track of {caps.to_string().split(',')[0]} is left out")

    decoder.connect_after("pad-added", on_track)
    decoder.connect("unknown-type", on_unknown)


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
    kind = media.media_type(source)
    if (size := source.stat().st_size) < (promised := containers.promised_size(source, kind)):
        raise media.MediaError(f"it is cut short: it has {size} of at least {promised} bytes")
    suffix = output_suffix(source, kind)
    output = folder / f"{uuid.uuid4().hex}{suffix}"
    encoder = f"watchdog timeout={STALL_MILLISECONDS} ! {H264} ! {MUXERS[suffix]} name=muxer"
    pipeline = media.open_file(source, f"{chain} ! {EVEN_SIZE} ! queue ! {encoder} ! filesink name=output")
    media.set_path(pipeline.get_by_name("output"), output)
    notes: list[str] = []
    keep_size_even(pipeline.get_by_name("even"), notes)
    keep_audio(pipeline.get_by_name("decoder"), pipeline.get_by_name("muxer"))
    note_what_is_lost(pipeline.get_by_name("decoder"), notes)
    try:
        device = media.run_to_end(pipeline, notes.append)
        if output.stat().st_size == 0:
            raise media.MediaError("it holds no frames")
    except BaseException:
        output.unlink(missing_ok=True)
        raise
    return Result([output], device, notes)
