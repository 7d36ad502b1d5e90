#!/usr/bin/python3
"""Shows a camera, a file or a test picture through the filters. Keys in the window change them live.

With no display, it writes the edges to a file and prints that file's name.
"""
import argparse
import os
import sys
import tempfile
from pathlib import Path

import controls
import media
import viewer
from media import Gst

TEST_PICTURE = ("videotestsrc pattern=pinwheel foreground-color=0xfff0b060 background-color=0xff203050 "
                "horizontal-speed=2 {limit} ! video/x-raw,format=I420,width=1280,height=720")
# Best first. At larger sizes most cameras keep up their frame rate only as MJPEG.
CAMERA_MODES = ["video/x-raw,width=1280,height=720,framerate=[24/1,60/1]", "image/jpeg,width=1280,height=720",
                "video/x-raw,width=[1,1280],framerate=[24/1,60/1]", "image/jpeg", "video/x-raw"]
# waylandsink comes last because it reports no keys.
WINDOW_SINKS = {"xvimagesink": "DISPLAY", "ximagesink": "DISPLAY", "waylandsink": "WAYLAND_DISPLAY"}
RECORDED_FRAMES = 150
# H.264 needs even sides, so a last column or row is repeated.
H264 = ("gpuwarp name=even width=16 height=16 matrix=<1,0,0,0,1,0,0,0,1> interpolation=nearest border=clamp "
        "! queue ! x264enc pass=qual quantizer=20 bitrate=200000 speed-preset=veryfast ! h264parse ! mp4mux")


def camera_mode(device: Path) -> str | None:
    """None if the device is not a camera that we may open."""
    camera = media.parse("v4l2src")
    camera.props.device = str(device)
    opened = camera.set_state(Gst.State.READY) == Gst.StateChangeReturn.SUCCESS
    offered = camera.get_static_pad("src").query_caps(None) if opened else Gst.Caps.new_empty()
    camera.set_state(Gst.State.NULL)
    return next((mode for mode in CAMERA_MODES if offered.can_intersect(Gst.Caps.from_string(mode))), None)


def open_live(arguments: argparse.Namespace, downstream: str, frames: int = -1) -> Gst.Pipeline:
    """The chosen camera, else the first one, else the test picture."""
    limit = f"num-buffers={frames}"
    cameras = [arguments.camera] if arguments.camera else [Path(f"/dev/video{n}") for n in range(8)]
    for device in [] if arguments.test_picture else cameras:
        if mode := camera_mode(device):
            print(f"Reading the camera {device}")
            decoder = "jpegdec !" if mode.startswith("image/jpeg") else ""
            pipeline = media.parse(f"v4l2src name=camera {limit} ! {mode} ! {decoder} videoconvert ! "
                                   f"{downstream}")
            pipeline.get_by_name("camera").props.device = str(device)
            return pipeline
    if arguments.camera:
        raise media.MediaError(f"cannot open {arguments.camera} as a camera")
    print("Using a test picture" + ("" if arguments.test_picture else ": no camera could be opened"))
    return media.parse(f"{TEST_PICTURE.format(limit=limit)} ! {downstream}")


def window_sink() -> str | None:
    """The first sink that can reach a display. autovideosink would fall back on the console, or nothing."""
    for name, variable in WINDOW_SINKS.items():
        if os.environ.get(variable) and Gst.ElementFactory.find(name):
            sink = media.parse(name)
            opened = sink.set_state(Gst.State.READY) == Gst.StateChangeReturn.SUCCESS
            sink.set_state(Gst.State.NULL)
            if opened:
                return name
    return None


def show(arguments: argparse.Namespace, sink: str) -> None:
    is_clip = arguments.file and not media.is_still(media.media_type(arguments.file))
    source = (media.open_file(arguments.file, viewer.SOURCE_SINK) if arguments.file
              else open_live(arguments, viewer.SOURCE_SINK))
    try:
        viewer.Viewer(source, sink, arguments.kernel, arguments.folder).run(loops=is_clip)
    except media.MediaError as error:
        if "window was closed" not in str(error):  # the sinks report that as an error too
            raise


def keep_size_even(warp: Gst.Element) -> None:
    def on_event(_pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        if info.get_event().type == Gst.EventType.CAPS:
            width, height = media.size_of(info.get_event().parse_caps())
            warp.props.width, warp.props.height = width + width % 2, height + height % 2
        return Gst.PadProbeReturn.OK

    warp.get_static_pad("sink").add_probe(Gst.PadProbeType.EVENT_DOWNSTREAM, on_event)


def record(arguments: argparse.Namespace) -> None:
    chain = "gpucanny"
    if arguments.kernel:
        escaped = str(arguments.kernel).replace("\\", "\\\\").replace('"', '\\"')
        chain = f'gpukernel location="{escaped}" p0={controls.FILTERS[controls.KERNEL_KEY][1][0].initial}'
    with tempfile.TemporaryDirectory(prefix=".webcam-", dir=arguments.folder) as staging:
        is_still = arguments.file and media.is_still(media.media_type(arguments.file))
        staged = Path(staging, "still.png" if is_still else "clip.mp4")
        downstream = f"{chain} ! {'videoconvert ! pngenc' if is_still else H264} ! filesink name=output"
        pipeline = (media.open_file(arguments.file, downstream) if arguments.file
                    else open_live(arguments, downstream, RECORDED_FRAMES))
        media.set_path(pipeline.get_by_name("output"), staged)
        if not is_still:
            keep_size_even(pipeline.get_by_name("even"))
        notes: list[str] = []
        device = media.run_to_end(pipeline, notes.append)
        output = staged.replace(viewer.new_file(arguments.folder, "edges", staged.suffix))
    what = "result is" if arguments.kernel else "edges are"
    print(*notes, f"Filtered on {device}", f"There is no display, so the {what} in {output}", sep="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Keys: {controls.HELP}")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, help="a picture or a video (default: the camera)")
    source.add_argument("--camera", type=Path, metavar="DEVICE", help="such as /dev/video2")
    source.add_argument("--test-picture", action="store_true", help="leave the camera alone")
    parser.add_argument("--kernel", type=Path, metavar="FILE",
                        help="a text for gpukernel, on key 8, which is read again whenever it is saved")
    parser.add_argument("--folder", type=Path, default=Path(), help="where to write snapshots and recordings")
    arguments = parser.parse_args()
    if arguments.kernel and not arguments.kernel.is_file():
        parser.error(f"{arguments.kernel} is not a file")
    print("Starting. The first time, an OpenCL driver compiles the filters, which can take a minute.")
    try:
        media.require_plugin()
        if sink := window_sink():
            show(arguments, sink)
        else:
            record(arguments)
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    except media.MediaError as error:
        print(f"{arguments.file or parser.prog}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
