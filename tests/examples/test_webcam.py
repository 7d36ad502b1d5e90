"""The demo in a real window, judged by the window's pixels, and with no display."""
import os
import re
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image, ImageGrab

from clips import HEADLESS, example, marked, read_clip, run, write_clip

CAMERA = {"LD_PRELOAD": os.environ.get("MOCK_CAMERA", "")}
PICTURE = marked(640, 480) // 2 + 1  # the bright quarter, at 128, is just above gpubinarize's threshold


@pytest.fixture(scope="module")
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                           "640x480x24"], stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


class Window:
    def __init__(self, process, env):
        self.process, self.env = process, env

    def press(self, *keys):
        subprocess.run(["xdotool", "key", *keys], env=self.env, check=True)

    def comes_to_show(self, condition):
        deadline = time.monotonic() + 100
        while time.monotonic() < deadline and self.process.poll() is None:
            if condition(np.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"])).astype(int)):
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
    env = HEADLESS | variables | {"DISPLAY": display}
    with subprocess.Popen(example("webcam.py", *arguments), env=env, stdout=subprocess.PIPE,
                          text=True) as process:
        try:
            yield Window(process, env)
        finally:
            process.kill()


def row_is(expected, row=200):
    """Row 200 is below the text and above the chart."""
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
        window.press("6", "m")
        assert window.comes_to_show(row_is(PICTURE[200, ::-1]))

        def is_bare_below_text(screen):
            return np.array_equal(screen[100:, :, 1], np.fliplr(PICTURE)[100:])

        assert window.comes_to_show(lambda screen: not is_bare_below_text(screen) and screen[:80].max() > 200)
        window.press("h")
        assert window.comes_to_show(is_bare_below_text)
        window.press(*["Right"] * 18)
        assert window.comes_to_show(row_is(np.r_[[0] * 320, [128] * 240, [0] * 80], row=300))
        output = window.quit()
    assert re.search(r"Filtering on .+ \((cuda|opencl)\)", output)
    assert "gpubinarize threshold=131\n" in output
    assert "identity ! gpuflip ! gpurotate angle=90\n" in output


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
