#!/usr/bin/python3
"""Shows a camera, a file or a test picture through the filters. Keys in the window change them live.

With no display, it writes the edges to a file and prints that file's name.
"""
import argparse
import itertools
import os
import sys
import tempfile
from pathlib import Path

import media
import transcode
import viewer
from media import Gst

TEST_PICTURE = ("videotestsrc pattern=pinwheel foreground-color=0xfff0b060 background-color=0xff203050 "
                "horizontal-speed=2 {limit} ! video/x-raw,format=I420,width=1280,height=720")
# Best first. At larger sizes most cameras keep up their frame rate only as MJPEG.
CAMERA_MODES = ["video/x-raw,width=1280,height=720,framerate=[24/1,60/1]", "image/jpeg,width=1280,height=720",
                "video/x-raw,width=[1,1280],framerate=[24/1,60/1]", "image/jpeg", "video/x-raw"]
FIT_WINDOW = "videoscale ! video/x-raw,width=[1,1280],height=[1,720],pixel-aspect-ratio=1/1"
# waylandsink comes last because it reports no keys.
WINDOW_SINKS = {"xvimagesink": "DISPLAY", "ximagesink": "DISPLAY", "waylandsink": "WAYLAND_DISPLAY"}
RECORDED_FRAMES = 150


def camera_mode(device: Path) -> str | None:
    """None if the device is not a camera that we may open."""
    camera = Gst.ElementFactory.make("v4l2src")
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
        if os.environ.get(variable) and (sink := Gst.ElementFactory.make(name)):
            opened = sink.set_state(Gst.State.READY) == Gst.StateChangeReturn.SUCCESS
            sink.set_state(Gst.State.NULL)
            if opened:
                return name
    return None


def show(arguments: argparse.Namespace, sink: str) -> None:
    # On a machine that cannot keep up, every frame is late: show them all the same.
    window = f"{viewer.PIPELINE} ! videoconvert ! videoscale ! {sink} qos=false max-lateness=-1"
    if not arguments.file:
        pipeline = open_live(arguments, f"{FIT_WINDOW} ! {window}")
    elif media.is_still(media.media_type(arguments.file)):
        repeat = "imagefreeze ! video/x-raw,framerate=30/1"
        pipeline = media.open_file(arguments.file, f"{FIT_WINDOW} ! {repeat} ! {window}")
    else:
        pipeline = media.open_file(arguments.file, f"{FIT_WINDOW} ! {window}")
    try:
        viewer.Viewer(pipeline).run()
    except media.MediaError as error:
        if "window was closed" not in str(error):  # the sinks report that as an error too
            raise


def record(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix=".webcam-", dir=arguments.folder) as staging:
        if arguments.file:
            staged, device = transcode.transcode(arguments.file, "gpucanny", Path(staging))
        else:
            staged = Path(staging, "live.mp4")
            downstream = f"gpucanny ! queue ! {transcode.ENCODERS['.mp4']} ! filesink name=output"
            pipeline = open_live(arguments, downstream, RECORDED_FRAMES)
            media.set_path(pipeline.get_by_name("output"), staged)
            device = media.run_to_end(pipeline)
        names = (arguments.folder / f"edges-{number}{staged.suffix}" for number in itertools.count(1))
        output = staged.rename(next(name for name in names if not name.exists()))
    print(f"Filtered on {device}\nThere is no display, so the edges are in {output}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Keys: {viewer.HELP}")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, help="a picture or a video (default: the camera)")
    source.add_argument("--camera", type=Path, metavar="DEVICE", help="such as /dev/video2")
    source.add_argument("--test-picture", action="store_true", help="leave the camera alone")
    parser.add_argument("--folder", type=Path, default=Path(), help="where to write when there is no display")
    arguments = parser.parse_args()
    print("Starting. The first time, an OpenCL driver compiles the filters, which can take a minute.")
    try:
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
