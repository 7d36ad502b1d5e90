"""Opening files and running pipelines, for the webcam demo and the batch tool."""
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import gi

gi.require_versions({"Gst": "1.0", "GstBase": "1.0", "GstVideo": "1.0"})
from gi.repository import GLib, Gst, GstBase, GstVideo  # noqa: E402

Gst.init(None)

# What decodebin needs in front of it: it reads no EXIF orientation, and fails or hangs on the others.
HELPERS = {"image/jpeg": "jpegparse !", "image/bmp": "gdkpixbufdec !", "image/gif": "gdkpixbufdec !",
           "image/tiff": "gdkpixbufdec !"}


class MediaError(Exception):
    """A file or a pipeline failed. The text is meant for the user."""


class Result(NamedTuple):
    """What has become of one file."""

    paths: list[Path]  # One for each page, unless a file holds them all.
    device: str
    notes: list[str]  # What was dropped or changed on the way.


def parse(description: str) -> Gst.Pipeline:
    try:
        return Gst.parse_launch_full(description, None, Gst.ParseFlags.FATAL_ERRORS)
    except GLib.Error as error:
        raise MediaError(error.message) from None


def require_plugin() -> None:
    if not Gst.ElementFactory.find("gpucanny"):
        build = Path(__file__).resolve().parents[1] / "build/plugin"
        raise MediaError("GStreamer does not find the gpufilters plugin. Install it, or name the folder of "
                         f"libgstgpufilters.so: export GST_PLUGIN_PATH={build}")


def device_choice(chain: str) -> str:
    """The properties by which the chain's first element chooses its device."""
    return "".join(re.findall(r" (?:backend|device-type|device-index)=[\w-]+", chain.partition("!")[0]))


def media_type(path: Path) -> str:
    """What the file's contents say it is, such as image/jpeg. Its name plays no part."""
    with path.open("rb") as file:
        start = file.read(1 << 18)
    caps = GstBase.type_find_helper_for_data(None, start)[0] if start else None
    if not caps:
        raise MediaError("not a picture or a video")
    return str(caps.to_string().split(",")[0])


def is_still(kind: str) -> bool:
    return kind.startswith("image/")


def open_file(path: Path, downstream: str) -> Gst.Pipeline:
    """A pipeline that sends the file's frames, upright, to `downstream`. Its decodebin is `decoder`."""
    kind = media_type(path)
    first_only = "identity eos-after=2 !" if is_still(kind) else ""  # phones append depth and gain maps
    # videoconvert touches only the formats that the filters lack.
    pipeline = parse(f"filesrc name=file ! {HELPERS.get(kind, '')} decodebin name=decoder ! {first_only} "
                     f"videoconvert ! gpuflip video-direction=auto ! {downstream}")
    set_path(pipeline.get_by_name("file"), path)
    hold_demuxer(pipeline.get_by_name("decoder").get_by_name("typefind"))
    return pipeline


def hold_demuxer(typefind: Gst.Element) -> None:
    """Keeps a demuxer from reading until decodebin has finished plugging it in.

    Until then decodebin swallows the demuxer's errors, and would wait for ever on a cut-off file.
    """
    plugging = threading.RLock()

    def wait(_pad: Gst.Pad, _info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        with plugging:
            return Gst.PadProbeReturn.OK

    typefind.connect("have-type", lambda *_: plugging.acquire())
    typefind.connect_after("have-type", lambda *_: plugging.release())
    typefind.get_static_pad("src").add_probe(Gst.PadProbeType.PULL | Gst.PadProbeType.BUFFER, wait)


def set_path(element: Gst.Element, path: Path) -> None:
    """A name inside a pipeline's description would be read as syntax. This way any name is plain text."""
    element.set_uri(path.absolute().as_uri())


@contextmanager
def playing(pipeline: Gst.Pipeline) -> Iterator[None]:
    try:
        pipeline.set_state(Gst.State.PLAYING)  # a failure arrives as an error message
        yield
    finally:
        pipeline.set_state(Gst.State.NULL)


def has_ended(pipeline: Gst.Pipeline, warn: Callable[[str], object], patience: float = 0.1) -> bool:
    """Waits so many seconds for the end of the stream. Raises MediaError if the pipeline has failed."""
    wanted = Gst.MessageType.EOS | Gst.MessageType.ERROR | Gst.MessageType.WARNING
    message = pipeline.get_bus().timed_pop_filtered(int(patience * Gst.SECOND), wanted)
    if message is None:
        return False
    if message.type == Gst.MessageType.ERROR:
        raise MediaError(f"{message.parse_error()[0].message} ({message.src.name})")
    if message.type == Gst.MessageType.WARNING:
        if message.parse_warning()[0].matches(Gst.parse_error_quark(), Gst.ParseError.DELAYED_LINK):
            raise MediaError("it holds no video that can be decoded")
        warn(message.parse_warning()[0].message)
    return bool(message.type == Gst.MessageType.EOS)


def size_of(caps: Gst.Caps) -> tuple[int, int]:
    info = GstVideo.VideoInfo.new_from_caps(caps)
    return info.width, info.height


def elements_of(pipeline: Gst.Pipeline) -> list[Gst.Element]:
    """A decoder adds elements while it runs, and the search then has to start again."""
    while True:
        try:
            return list(pipeline.iterate_recurse())
        except Gst.IteratorError as error:
            if error.args[0] != Gst.IteratorResult.RESYNC:
                raise


def device_of(pipeline: Gst.Pipeline) -> str:
    """The devices that the filters of a running pipeline have taken."""
    filters = [each for each in elements_of(pipeline) if each.find_property("active-backend")]
    return ", ".join(sorted({f"{each.props.device_name} ({each.props.active_backend})"
                             for each in filters if each.props.device_name}))


def run_to_end(pipeline: Gst.Pipeline, warn: Callable[[str], object]) -> str:
    """Returns the device that did the work."""
    with playing(pipeline):
        while not has_ended(pipeline, warn):
            pass
        return device_of(pipeline)
