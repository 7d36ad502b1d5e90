"""Makes the examples' input files, and reads their output, with stock GStreamer and Pillow."""
import os
import subprocess
import sys
from pathlib import Path

import gi
import numpy as np

gi.require_versions({"Gst": "1.0", "GstPbutils": "1.0"})
from gi.repository import Gst, GstPbutils  # noqa: E402

Gst.init(None)
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
HEADLESS = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


def example(name, *arguments):
    return [sys.executable, EXAMPLES / name, *arguments]


def run(command, env=HEADLESS, **options):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=200, env=env,
                          **options)


def launch(description):
    return subprocess.run(["gst-launch-1.0", "-q", *description.split()], check=True, timeout=60,
                          stdout=subprocess.PIPE).stdout


def marked(width=64, height=48):
    """Black, with the top left quarter white: it looks different in each of the eight orientations."""
    picture = np.zeros((height, width), np.uint8)
    picture[:height // 2, :width // 2] = 255
    return picture


def write_clip(path, video, muxer, audio=None, frames=10, size=(64, 48)):
    """`frames` frames of marked(), and a tone that lasts as long."""
    raw = path.with_name(".frames")
    raw.write_bytes(marked(*size).tobytes() * frames)
    tone = f"audiotestsrc num-buffers={frames} samplesperbuffer=1470 ! {audio} ! queue ! muxer."
    launch(f"filesrc location={raw} ! rawvideoparse format=gray8 width={size[0]} height={size[1]} "
           f"framerate=30/1 plane-strides=<{size[0]}> frame-size={size[0] * size[1]} ! videoconvert ! "
           f"{video} ! queue ! {muxer} name=muxer ! filesink location={path} {tone if audio else ''}")
    raw.unlink()


def discover(path):
    return GstPbutils.Discoverer.new(30 * Gst.SECOND).discover_uri(path.as_uri())


def read_clip(path, frames=1000):
    """Gray frames, as a player shows them."""
    raw = launch(f"filesrc location={path} ! decodebin ! videoconvert ! identity eos-after={frames + 1} ! "
                 "videoflip video-direction=auto ! videoconvert ! video/x-raw,format=RGBx ! fdsink")
    video = discover(path).get_video_streams()[0]
    return np.frombuffer(raw, np.uint8).reshape(-1, video.get_height(), video.get_width(), 4)[..., 1]


def assert_looks_like(picture, expected):
    """Allows for lossy coding."""
    picture = np.asarray(picture)
    assert picture.shape == expected.shape
    assert np.abs(picture.astype(int) - expected).mean() < 3
