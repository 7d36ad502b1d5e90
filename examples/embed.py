#!/usr/bin/python3
"""Embedding in Python: NumPy frames in and out, histograms from the bus, and an animated angle.

A white bar on black makes a quarter turn in one second. For each frame, this prints the size of the
bar as it came out, and the mean level that gpuhistogram measured.
"""
import sys

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstApp": "1.0", "GstController": "1.0", "GstVideo": "1.0"})
from gi.repository import Gst, GstApp, GstController, GstVideo  # noqa: E402, F401 (GstApp adds methods)

WIDTH, HEIGHT, FRAME_RATE = 320, 240, 6
Frame = NDArray[np.uint8]  # rows, columns, RGBA


def animate(element: Gst.Element, name: str, values_by_time: dict[int, float]) -> None:
    curve = GstController.InterpolationControlSource(mode=GstController.InterpolationMode.LINEAR)
    for time, value in values_by_time.items():
        curve.set(time, value)
    element.add_control_binding(GstController.DirectControlBinding.new_absolute(element, name, curve))


def push(source: GstApp.AppSrc, frame: Frame, number: int) -> None:
    buffer = Gst.Buffer.new_wrapped(frame.tobytes())
    buffer.pts, buffer.duration = number * Gst.SECOND // FRAME_RATE, Gst.SECOND // FRAME_RATE
    source.push_buffer(buffer)


def to_frame(sample: Gst.Sample) -> Frame:
    """Reading the buffer is what waits for the device."""
    info, buffer = GstVideo.VideoInfo.new_from_caps(sample.get_caps()), sample.get_buffer()
    data = buffer.extract_dup(0, buffer.get_size())
    return np.ndarray((info.height, info.width, 4), np.uint8, data, strides=(info.stride[0], 4, 1))


def handle(message: Gst.Message) -> None:
    if message.type == Gst.MessageType.ERROR:
        sys.exit(message.parse_error()[0].message)
    if message.has_name("gpuhistogram"):
        fields = message.get_structure()
        print(f"histogram at {fields.get_value('timestamp') / Gst.SECOND:.2f} s: "
              f"mean {fields.get_value('luma-mean'):.1f}")


def main() -> None:
    Gst.init(None)
    if not Gst.ElementFactory.find("gpurotate"):
        sys.exit("GStreamer does not find the gpufilters plugin. Install it, or name the folder of "
                 "libgstgpufilters.so in GST_PLUGIN_PATH.")
    pipeline = Gst.parse_launch(
        f"appsrc name=source format=time caps=video/x-raw,format=RGBA,width={WIDTH},height={HEIGHT},"
        f"framerate={FRAME_RATE}/1 ! gpurotate name=turn ! gpuhistogram channels=luma ! "
        "appsink name=sink sync=false caps=video/x-raw,format=RGBA")
    source, sink, bus = pipeline.get_by_name("source"), pipeline.get_by_name("sink"), pipeline.get_bus()
    animate(pipeline.get_by_name("turn"), "angle", {0: 0.0, Gst.SECOND: 90.0})

    bar = np.full((HEIGHT, WIDTH, 4), (0, 0, 0, 255), np.uint8)
    bar[110:130, 60:260] = 255

    pipeline.set_state(Gst.State.PLAYING)
    try:
        for number in range(FRAME_RATE + 1):
            push(source, bar, number)
        source.end_of_stream()

        # A plain pull_sample() would wait for ever after an error, so watch the bus in between.
        while not sink.is_eos() or bus.have_pending():
            while message := bus.pop():
                handle(message)
            if sample := sink.try_pull_sample(Gst.SECOND // 10):
                white = to_frame(sample)[..., 0] > 127
                print(f"frame at {sample.get_buffer().pts / Gst.SECOND:.2f} s: "
                      f"bar {white.any(axis=0).sum()}x{white.any(axis=1).sum()}")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
