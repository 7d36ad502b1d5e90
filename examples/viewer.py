"""The webcam demo's window: the filtered picture, under a strip with the source's chart and the settings.

Frames come from a pipeline of their own. While that is paused, the last one is sent again and again, so that
every change still shows.
"""
import contextlib
import itertools
import queue
import time
from pathlib import Path

import media
from controls import HELP, KERNEL_KEY, Controls, Stage
from media import Gst, GstVideo

SOURCE_SINK = "appsink name=frames max-buffers=1 drop=true"
SAME_PIXELS = Gst.BufferCopyFlags.MEMORY | Gst.BufferCopyFlags.META
RATE = 30
STRIP_HEIGHT = 96


def description(stages: int, sink: str) -> str:
    joints = " ! identity ! ".join(f"identity name=joint{number}" for number in range(stages + 1))
    return f"""
        appsrc name=frames format=time ! videoconvert ! gpuscale fit=stretch ! capsfilter name=fit
            ! tee name=source
        source. ! queue max-size-buffers=1 ! gpuscale method=nearest fit=stretch
            ! video/x-raw,width=176,height={STRIP_HEIGHT},pixel-aspect-ratio=1/1
            ! gpuhistogram name=histogram chart=full scale=log post-messages=false ! videobox right=-464
            ! textoverlay name=text auto-resize=false font-desc="Sans 12px" wrap-mode=none draw-shadow=false
                draw-outline=false halignment=left valignment=top line-alignment=left xpad=184 ypad=2
            ! window.sink_0
        source. ! queue max-size-buffers=1 ! {joints} ! video/x-raw,format=BGRx ! tee name=filtered
        filtered. ! fakesink name=snapshot async=false
        filtered. ! window.sink_1
        compositor name=window background=black sink_1::ypos={STRIP_HEIGHT} ! video/x-raw,format=BGRx
            ! videoconvert ! videoscale name=last ! {sink} sync=false async=false"""


def fitted(caps: Gst.Caps) -> Gst.Caps:
    """In square pixels, and no larger than 1280x720."""
    info = GstVideo.VideoInfo.new_from_caps(caps)
    width = info.width * info.par_n / info.par_d
    scale = min(1, 1280 / width, 720 / info.height)
    return Gst.Caps.from_string("video/x-raw,format=BGRx,pixel-aspect-ratio=1/1,"
                                f"width={round(width * scale) or 1},height={round(info.height * scale) or 1}")


def new_file(folder: Path, stem: str, suffix: str) -> Path:
    """An empty one, under a name that was free."""
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (path := folder / f"{stem}-{number}{suffix}").touch(exist_ok=False)
            break
    return path


class Slot:
    """A place in the chain, between two joints, whose element can be exchanged while frames flow."""

    def __init__(self, pipeline: Gst.Pipeline, number: int, kernel: Path | None) -> None:
        self.pipeline, self.kernel = pipeline, kernel
        self.before = pipeline.get_by_name(f"joint{number}").get_static_pad("src")
        self.after = pipeline.get_by_name(f"joint{number + 1}")
        self.element = self.before.get_peer().get_parent_element()
        self.wanted = self.shown = Stage("identity", {})
        self.loaded: object = None
        self.before.add_probe(Gst.PadProbeType.BUFFER, self.on_frame)

    def on_frame(self, _pad: Gst.Pad, _info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        """Runs on the streaming thread between two frames, the safe moment to change filters."""
        stage = self.wanted
        if stage.element != self.shown.element:
            self.pipeline.remove(self.element)
            self.element.set_state(Gst.State.NULL)
            self.element, self.loaded = media.parse(stage.element), None
            self.pipeline.add(self.element)
            self.element.sync_state_with_parent()
            self.element.link(self.after)
            self.before.link(self.element.get_static_pad("sink"))
        if stage != self.shown:
            for name, value in stage.properties.items():
                Gst.util_set_object_arg(self.element, name, f"{value:g}")
        self.shown = stage
        if self.kernel and stage.element == "gpukernel":
            self.reload(self.kernel)
        return Gst.PadProbeReturn.OK

    def reload(self, kernel: Path) -> None:
        """Given to an element that is running, a text with a mistake is only a warning."""
        with contextlib.suppress(FileNotFoundError):  # Some editors save by renaming.
            status = kernel.stat()
            if (version := (status.st_ino, status.st_mtime_ns, status.st_size)) != self.loaded:
                self.loaded = version
                self.element.set_property("location", str(kernel))


class Viewer:
    """Shows the frames of a pipeline that ends in SOURCE_SINK. Snapshots go into `folder`."""

    def __init__(self, source: Gst.Pipeline, sink: str, kernel: Path | None, folder: Path) -> None:
        self.source, self.folder = source, folder
        self.controls = Controls(kernel, KERNEL_KEY if kernel else "1")
        stages = len(self.controls.stages())
        self.window = media.parse(description(stages, sink))
        self.slots = [Slot(self.window, number, kernel) for number in range(stages)]
        self.keys: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.frame_times = [time.monotonic()]
        self.frames_sent = 0
        self.caps: Gst.Caps | None = None
        self.is_paused = False
        self.device = ""
        self.news = ""
        self.news_time = 0.0
        self.window.get_by_name("last").get_static_pad("src").add_probe(Gst.PadProbeType.EVENT_UPSTREAM,
                                                                        self.on_window_event)

    def on_window_event(self, _pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        event = info.get_event()
        if GstVideo.Navigation.event_get_type(event) == GstVideo.NavigationEventType.KEY_PRESS:
            self.keys.put(GstVideo.Navigation.event_parse_key_event(event).key)
        return Gst.PadProbeReturn.OK

    def tell(self, news: str) -> None:
        self.news, self.news_time = news, time.monotonic()
        print(news, flush=True)

    def press(self, key: str) -> None:
        if key == "space":
            self.is_paused = not self.is_paused
            self.source.set_state(Gst.State.PAUSED if self.is_paused else Gst.State.PLAYING)
        elif key == "s":
            self.save_snapshot()
        elif key == "h":
            histogram = self.window.get_by_name("histogram")
            is_shown = histogram.props.chart.value_nick == "full"
            Gst.util_set_object_arg(histogram, "chart", "none" if is_shown else "full")
        else:
            self.controls.press(key)
            print(self.controls, flush=True)

    def save_snapshot(self) -> None:
        if not (sample := self.window.get_by_name("snapshot").props.last_sample):
            return
        png = GstVideo.video_convert_sample(sample, Gst.Caps.from_string("image/png"), 10 * Gst.SECOND)
        try:
            path = new_file(self.folder, "snapshot", ".png")
            path.write_bytes(png.get_buffer().extract_dup(0, png.get_buffer().get_size()))
            self.tell(f"Saved {path}")
        except OSError as error:
            self.tell(f"The snapshot was not saved: {error}")

    def update_text(self) -> None:
        if not self.device and (device := media.device_of(self.window)):
            self.device = device
            print(f"Filtering on {device}\nKeys: {HELP}", flush=True)
        times = self.frame_times
        rate = (len(times) - 1) / (time.monotonic() - times[0])
        pace = "Paused" if self.is_paused else f"{rate:.0f} frames/s"
        below = self.news if time.monotonic() < self.news_time + 8 else HELP
        lines = f"{pace} on {self.device}\n{self.controls}\n{below}".splitlines()[:6]
        status = "\n".join(line if len(line) <= 70 else line[:69] + "…" for line in lines)
        self.window.get_by_name("text").props.text = media.GLib.markup_escape_text(status)

    def send(self, sample: Gst.Sample) -> None:
        """Unless the filters are still busy with an earlier frame."""
        frames = self.window.get_by_name("frames")
        if frames.props.current_level_bytes > 0:
            return
        for slot, stage in zip(self.slots, self.controls.stages()):
            slot.wanted = stage
        caps, buffer = sample.get_caps(), sample.get_buffer()
        if not (self.caps and caps.is_equal(self.caps)):
            self.caps = caps
            self.window.get_by_name("fit").props.caps = fitted(caps)
            # At a steady rate, the compositor makes one frame of each and waits for no later one.
            frames.props.caps = Gst.Caps.from_string(f"{caps.to_string()}, framerate=(fraction){RATE}/1")
        again = buffer.copy_region(SAME_PIXELS, 0, buffer.get_size())
        again.pts = self.frames_sent * Gst.SECOND // RATE
        self.frames_sent += 1
        again.duration = self.frames_sent * Gst.SECOND // RATE - again.pts + 1
        frames.emit("push-buffer", again)
        self.frame_times = [*self.frame_times[-30:], time.monotonic()]

    def run(self, loops: bool) -> None:
        """Until the user quits."""
        latest, has_ended = None, False
        with media.playing(self.window), media.playing(self.source):
            while True:
                media.has_ended(self.window, self.tell, patience=1 / RATE if has_ended else 0)
                if media.has_ended(self.source, self.tell, patience=0):
                    has_ended = not (loops and
                                     self.source.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH, 0))
                while not self.keys.empty():
                    if (key := self.keys.get()) in ("q", "Escape"):
                        return
                    self.press(key)
                self.update_text()
                sample = self.source.get_by_name("frames").emit("try-pull-sample", Gst.SECOND // 10)
                latest = sample or latest
                if latest and (sample or self.is_paused or has_ended):
                    self.send(latest)
