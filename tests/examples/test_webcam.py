"""The demo in a real window, judged by the window's pixels, and with no display."""
import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

from clips import HEADLESS, example, launch, marked, read_clip, run, write_clip

CAMERA = {"LD_PRELOAD": os.environ.get("MOCK_CAMERA", "")}
STRIP = 96
PICTURE = marked(640, 480) // 2 + 1  # the bright quarter, at 128, is just above gpubinarize's threshold


@pytest.fixture(scope="module")
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r", "-screen", "0",
                           f"640x{STRIP + 480}x24"], stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


class Window:
    def __init__(self, process, env):
        self.process, self.env = process, env

    def press(self, *keys):
        for key in keys:
            for _ in range(3):
                is_pressed = self.is_heard("keydown", key)
                self.is_heard("keyup", key)
                if is_pressed:
                    break

    def is_heard(self, action, key):
        """ximagesink discards an event that comes in the middle of its poll, so its log must confirm each."""
        log = Path(self.env["GST_DEBUG_FILE"])
        before, deadline = log.read_text().count(" pressed over "), time.monotonic() + 10
        subprocess.run(["xdotool", action, key], env=self.env, check=True)
        while log.read_text().count(" pressed over ") == before:
            if time.monotonic() > deadline or self.process.poll() is not None:
                return False
            time.sleep(0.01)
        return True

    def comes_to_show(self, condition, rows=slice(STRIP, None)):
        """By default, of the picture below the strip."""
        deadline = time.monotonic() + 100
        while time.monotonic() < deadline and self.process.poll() is None:
            if condition(np.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"])).astype(int)[rows]):
                return True
            time.sleep(0.05)
        return False

    def quit(self):
        self.press("q")
        output = self.process.communicate(timeout=60)[0]
        assert self.process.returncode == 0
        return output


@contextmanager
def demo(display, *arguments, **variables):
    log = tempfile.NamedTemporaryFile()
    env = HEADLESS | variables | {"DISPLAY": display, "GST_DEBUG": "ximagesink:5", "GST_DEBUG_FILE": log.name}
    with log, subprocess.Popen(example("webcam.py", *arguments), env=env, stdout=subprocess.PIPE,
                               text=True) as process:
        try:
            yield Window(process, env)
        finally:
            process.kill()


def row_is(expected, row=200):
    return lambda screen: np.abs(screen[row, :, 1] - expected).max() <= 3


def shows_the_edge(screen):
    return np.flatnonzero(screen[200, :, 1] > 127).tolist() in ([319], [320])


def test_keys_change_what_the_window_shows(display, tmp_path):
    Image.fromarray(PICTURE).convert("RGB").save(tmp_path / "it's a picture.png")
    with demo(display, tmp_path / "it's a picture.png") as window:
        assert window.comes_to_show(shows_the_edge)
        window.press("2")
        assert window.comes_to_show(lambda screen: [0, 255, 0] in screen[200, 319:321].tolist())
        window.press("3")
        assert window.comes_to_show(row_is(marked(640, 480)[200]))
        window.press("Up")
        assert window.comes_to_show(row_is(0))
        window.press("7", "Right")
        assert window.comes_to_show(lambda screen: screen[235, 100, 1] == 0 and screen[200, 100, 1] == 255
                                    and set(np.unique(screen)) == {0, 255})
        window.press("Left", "6", "m")
        assert window.comes_to_show(lambda screen: np.array_equal(screen[..., 1], np.fliplr(PICTURE)))
        window.press("l")
        assert window.comes_to_show(row_is(marked(640, 480)[200, ::-1]))
        window.press("b")
        assert window.comes_to_show(lambda screen: 60 < screen[200, 319, 1] < screen[200, 320, 1] < 200)
        window.press("l", "b", *["Right"] * 18)
        assert window.comes_to_show(row_is(np.r_[[0] * 320, [128] * 240, [0] * 80], row=300))
        output = window.quit()
    assert re.search(r"Filtering on .+ \((cuda|opencl)\)", output)
    assert "gpubinarize threshold=131\n" in output
    assert "gpurotate angle=5 ! gpubinarize method=otsu\n" in output
    assert "gpuflip ! gpurotate angle=90\n" in output


def test_motion_gets_boxes(display, tmp_path):
    subprocess.run("gst-launch-1.0 -q videotestsrc pattern=ball num-buffers=120 "
                   "! video/x-raw,width=640,height=480 ! jpegenc ! avimux "
                   "! filesink location=ball.avi".split(),
                   cwd=tmp_path, check=True)
    with demo(display, tmp_path / "ball.avi") as window:
        assert window.comes_to_show(lambda screen: screen.max() == 255)
        window.press("6", "o")
        assert window.comes_to_show(lambda screen: np.ptp(screen, axis=2).max() > 100)
        assert "gpumotion ! gpudraw\n" in window.quit()


def test_the_strip_has_the_text_and_charts_the_source(display, tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "gray.png")
    strip = slice(STRIP)

    def peaks_in_the_middle(screen):
        """Edges alone would have nothing but black and white."""
        return screen[10:60, 85:92].max() > 200 > screen[10:60, 110:150].max()

    with demo(display, tmp_path / "gray.png") as window:
        assert window.comes_to_show(shows_the_edge)
        assert window.comes_to_show(peaks_in_the_middle, strip)
        assert window.comes_to_show(lambda screen: screen[:, 184:].max() > 200, strip)
        window.press("h")
        assert window.comes_to_show(lambda screen: not peaks_in_the_middle(screen), strip)
        window.quit()


def test_a_paused_picture_still_changes_and_can_be_saved(display, tmp_path):
    (tmp_path / "snapshot-1.png").write_text("Someone's own")
    launch("videotestsrc num-buffers=60 pattern=snow ! video/x-raw,width=640,height=480 ! jpegenc ! avimux ! "
           f"filesink location={tmp_path}/snow.avi")
    seen = []

    def stands_still(screen):
        seen.append(screen)
        return len(seen) > 10 and all(np.array_equal(screen, earlier) for earlier in seen[-10:])

    with demo(display, tmp_path / "snow.avi", "--folder", tmp_path) as window:
        assert window.comes_to_show(lambda screen: screen.max() > 0)
        window.press("6")
        assert window.comes_to_show(lambda screen: len(np.unique(screen)) > 100)
        window.press("space")
        assert window.comes_to_show(stands_still)
        window.press("m")
        assert window.comes_to_show(lambda screen: np.array_equal(screen, np.fliplr(seen[-1])))
        window.press("s", "space")
        assert window.comes_to_show(lambda screen: not np.array_equal(screen, np.fliplr(seen[-1])))
        window.quit()
    assert np.array_equal(Image.open(tmp_path / "snapshot-2.png").convert("RGB"), np.fliplr(seen[-1]))
    assert (tmp_path / "snapshot-1.png").read_text() == "Someone's own"


def test_a_kernel_is_read_again_when_it_is_saved(display, tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "gray.png")
    kernel = tmp_path / "mine.cl"

    def save(color):
        (tmp_path / "draft").write_text(f"float4 shade(Frame frame, int x, int y) {{\n  return {color};\n}}")
        (tmp_path / "draft").replace(kernel)

    def is_told_of(word):
        return any("mine.cl:2: " in line and word in line for line in window.process.stdout)

    save("misspelt")
    with demo(display, tmp_path / "gray.png", "--kernel", kernel) as window:
        assert is_told_of("misspelt")
        assert window.comes_to_show(row_is(PICTURE[200]))
        save("frame.p[0]")
        assert window.comes_to_show(row_is(51))
        save("unknown")
        assert is_told_of("unknown")
        window.press("Up")
        assert window.comes_to_show(row_is(64))
        window.quit()


def test_an_mjpeg_camera_is_shown(display, tmp_path):
    Image.fromarray(PICTURE).convert("RGB").save(tmp_path / "view.jpg", quality=95)
    with demo(display, **CAMERA, MOCK_CAMERA_JPEG=str(tmp_path / "view.jpg")) as window:
        assert window.comes_to_show(shows_the_edge)
        assert "/dev/video0" in window.quit()


def test_a_clip_plays_in_a_loop(display, tmp_path):
    write_clip(tmp_path / "short.mp4", "video/x-raw,format=I420 ! x264enc", "mp4mux", "avenc_aac", frames=3,
               size=(640, 480))
    with demo(display, tmp_path / "short.mp4") as window:
        assert window.comes_to_show(shows_the_edge)
        time.sleep(0.3)
        window.press("6")
        assert window.comes_to_show(lambda screen: screen[200, :300].min() > 240)
        window.quit()


def record(folder, *arguments, **variables):
    result = run(example("webcam.py", "--folder", folder, *arguments), HEADLESS | variables)
    assert result.returncode == 0, result.stderr
    assert re.search(r"Filtered on .+ \((cuda|opencl)\)", result.stdout)
    return folder / result.stdout.split()[-1]


def test_with_no_display_the_test_picture_goes_to_a_file(tmp_path):
    clip = record(tmp_path, "--test-picture")
    edges = read_clip(clip, frames=5) > 127
    assert 0.001 < edges.mean() < 0.2
    assert not np.array_equal(edges[0, :400], edges[4, :400])


def test_a_dead_display_counts_as_none_and_no_file_is_overwritten(tmp_path):
    source = tmp_path / "edges-1.png"
    Image.fromarray(PICTURE).save(source)
    output = record(tmp_path, source, WAYLAND_DISPLAY=str(tmp_path / "nothing"))
    assert shows_the_edge(np.asarray(Image.open(output).convert("RGB")))
    assert np.array_equal(Image.open(source), PICTURE)


@pytest.mark.parametrize("arguments", [["missing.mp4"], [__file__], ["--camera", "missing"]],
                         ids=["missing file", "text file", "missing camera"])
def test_a_bad_source_is_one_line(tmp_path, arguments):
    result = run(example("webcam.py", *arguments), cwd=tmp_path)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert arguments[-1] in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("program", [["webcam.py"], ["embed.py"]])
def test_a_missing_plugin_is_one_line_with_the_remedy(tmp_path, program):
    result = run(example(*program), HEADLESS | {"GST_PLUGIN_PATH": "", "GST_PLUGIN_SYSTEM_PATH": "",
                                                "GST_REGISTRY": str(tmp_path / "registry.bin")})
    [line] = result.stderr.splitlines()
    assert (result.returncode, "GST_PLUGIN_PATH" in line) == (1, True)
