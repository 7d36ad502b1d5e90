"""The webcam demo's window: its pipeline, its keys and the text on it."""
import queue
import time

import gi

import media
from media import Gst

gi.require_version("GstVideo", "1.0")
from gi.repository import GstVideo  # noqa: E402

PIPELINE = ("queue name=before max-size-buffers=2 ! gpucanny name=first ! "
            "gpuflip name=mirror video-direction=identity ! gpurotate name=turn ! "
            "gpuhistogram name=histogram chart=corner scale=log post-messages=false ! "
            "queue max-size-buffers=2 ! "
            "textoverlay name=text halignment=left valignment=top line-alignment=left "
            "shaded-background=true shading-value=160 font-desc=Sans,8")
FILTERS = {
    "1": "gpucanny",
    "2": "gpucanny mode=overlay",
    "3": "gpubinarize",
    "4": "gpubinarize method=adaptive",
    "5": "gpugray",
    "6": "identity",
}
HELP = "1-6 filter   ↑↓ threshold   ←→ angle   m mirror   h histogram   q quit"


def threshold_steps(element: Gst.Element) -> dict[str, int]:
    """The properties that the up and down keys move, and by how much."""
    name = element.get_factory().get_name()
    if name == "gpubinarize":
        return {"offset": 1} if element.props.method.value_nick == "adaptive" else {"threshold": 8}
    return {"low-threshold": 10, "high-threshold": 30} if name == "gpucanny" else {}


class Viewer:
    """Runs a pipeline that has PIPELINE in front of its window."""

    def __init__(self, pipeline: Gst.Pipeline) -> None:
        self.pipeline = pipeline
        self.mirror, self.turn, self.histogram, self.text = map(
            pipeline.get_by_name, ("mirror", "turn", "histogram", "text"))
        self.linked = pipeline.get_by_name("first")
        self.filters = {key: self.linked if key == "1" else media.parse(description)
                        for key, description in FILTERS.items()}
        self.chosen = "1"
        self.keys: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.frame_times = [time.monotonic()]
        pipeline.get_by_name("before").get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, self.on_frame)
        self.text.get_static_pad("src").add_probe(Gst.PadProbeType.EVENT_UPSTREAM, self.on_window_event)

    def on_window_event(self, _pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        event = info.get_event()
        if GstVideo.Navigation.event_get_type(event) == GstVideo.NavigationEventType.KEY_PRESS:
            self.keys.put(GstVideo.Navigation.event_parse_key_event(event).key)
        return Gst.PadProbeReturn.OK

    def on_frame(self, pad: Gst.Pad, _info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        """Runs on the streaming thread between two frames, the safe moment to change filters."""
        self.frame_times = [*self.frame_times[-30:], time.monotonic()]
        chosen = self.filters[self.chosen]
        if chosen != self.linked:
            self.pipeline.remove(self.linked)
            self.linked.set_state(Gst.State.NULL)
            self.pipeline.add(chosen)
            chosen.sync_state_with_parent()
            chosen.link(self.mirror)
            pad.link(chosen.get_static_pad("sink"))
            self.linked = chosen
        return Gst.PadProbeReturn.OK

    def press(self, key: str) -> None:
        if key in FILTERS:
            self.chosen = key
        elif key in ("Up", "Down"):
            element = self.filters[self.chosen]
            for name, step in threshold_steps(element).items():
                value = element.get_property(name) + (step if key == "Up" else -step)
                limits = element.find_property(name)
                element.set_property(name, min(max(value, limits.minimum), limits.maximum))
        elif key in ("Left", "Right"):
            self.turn.props.angle += 5 if key == "Right" else -5
        elif key == "m":
            mirrored = self.mirror.props.video_direction.value_nick == "horiz"
            Gst.util_set_object_arg(self.mirror, "video-direction", "identity" if mirrored else "horiz")
        elif key == "h":
            shown = self.histogram.props.chart.value_nick == "corner"
            Gst.util_set_object_arg(self.histogram, "chart", "none" if shown else "corner")

    def settings(self) -> str:
        """The filters as they are now, ready to paste into gst-launch-1.0."""
        element = self.filters[self.chosen]
        thresholds = "".join(f" {name}={element.get_property(name):g}" for name in threshold_steps(element))
        mirror = " ! gpuflip" if self.mirror.props.video_direction.value_nick == "horiz" else ""
        turn = f" ! gpurotate angle={self.turn.props.angle:g}" if self.turn.props.angle else ""
        return FILTERS[self.chosen] + thresholds + mirror + turn

    def run(self) -> None:
        """Until the user quits. A file plays in a loop."""
        device = ""
        with media.playing(self.pipeline):
            while True:
                if media.has_ended(self.pipeline):
                    if not self.pipeline.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH, 0):
                        return
                while not self.keys.empty():
                    if (key := self.keys.get()) in ("q", "Escape"):
                        return
                    self.press(key)
                    print(self.settings(), flush=True)
                if not device and (device := media.device_of(self.pipeline)):
                    print(f"Filtering on {device}\nKeys: {HELP}", flush=True)
                times = self.frame_times
                rate = (len(times) - 1) / (time.monotonic() - times[0])
                status = f"{rate:.0f} frames/s on {device}\n{self.settings()}\n{HELP}"
                self.text.props.text = media.GLib.markup_escape_text(status)
