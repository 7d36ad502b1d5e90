import ctypes
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from clips import EXAMPLES, HEADLESS, example, launch, read_clip, run

PACKAGE = Path(os.environ["GST_PLUGIN_PATH"]).parent / "python"
ENVIRONMENT = HEADLESS | {"PYTHONPATH": str(PACKAGE)}
sys.path += [str(PACKAGE), str(EXAMPLES)]
import cameras  # noqa: E402
import gpufilters  # noqa: E402


class Camera:
    def __init__(self):
        self.port = 0
        self.start()
        self.uri = f"rtsp://me:secret@127.0.0.1:{self.port}/ball"

    def start(self):
        self.server = subprocess.Popen([sys.executable, Path(__file__).with_name("rtsp_camera.py"),
                                        str(self.port)],
                                       stdout=subprocess.PIPE)
        self.port = int(self.server.stdout.readline())

    def die(self):
        self.server.kill()
        self.server.communicate()


@pytest.fixture
def two_cameras():
    both = [Camera(), Camera()]
    yield both
    for camera in both:
        camera.die()


@pytest.fixture(scope="module")
def ball(tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "ball.mp4"
    launch("videotestsrc pattern=ball background-color=0xff808080 num-buffers=60 ! video/x-raw,format=I420 ! "
           f"x264enc ! mp4mux ! filesink location={path}")
    return path


def test_files_become_a_mosaic_with_boxes(ball, tmp_path):
    result = run(example("cameras.py", ball, tmp_path / "absent.mp4", ball, "--size", "640x480", "--output",
                         tmp_path / "wall.mp4"), ENVIRONMENT)
    assert (result.returncode, result.stderr.count("absent.mp4"), result.stdout[:10]) == (0, 1, "60 mosaics")
    corners = read_clip(tmp_path / "wall.mp4")[0, 2::240, 2::320]
    assert corners == pytest.approx(np.array([[128, 0], [128, 0]]), abs=4)
    last = np.asarray(list(gpufilters.read(tmp_path / "wall.mp4"))[-1])
    is_coloured = np.ptp(last, axis=2) > 60
    assert is_coloured[:240, :320].any() and is_coloured[240:, :320].any() and not is_coloured[:, 330:].any()


def test_each_frame_gets_its_own_classes(ball):
    def classify(frames, boxes):
        count = itertools.count()
        return [[box._replace(label=str(next(count))) for box in own[:1]] for own in boxes]

    frame = list(gpufilters.read(ball, "gpumotion"))[-1]
    first, absent, last = cameras.labelled([frame, None, frame], classify)
    assert (first[0].label, absent, last[0].label) == ("0", None, "1")


def export_strongest_colour(path, has_dynamic_batch=True):
    torch = pytest.importorskip("torch")
    model = torch.nn.Sequential(torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten())
    shapes = [{0: torch.export.Dim("batch")}] if has_dynamic_batch else None
    torch.export.save(torch.export.export(model, (torch.zeros(2, 3, 224, 224),), dynamic_shapes=shapes), path)
    return str(path)


def test_an_exported_model_names_each_box(tmp_path):
    model = export_strongest_colour(tmp_path / "model.pt2")
    (tmp_path / "labels.txt").write_bytes("rött \r\ngrönt\r\n".encode("utf-8-sig"))
    classify = cameras.load_classifier(model, tmp_path / "labels.txt", 3)
    stripes = np.repeat(255 * np.eye(3, dtype=np.uint8), 20, axis=0)[None].repeat(20, axis=0)
    red, green, blue = (gpufilters.Box(left, 0, left + 20, 20) for left in (0, 20, 40))
    named = classify([stripes] * 3, [[blue, red], [], [green]])
    assert [[box.label for box in own] for own in named] == [["class 2", "rött"], [], ["grönt"]]
    assert named[0][0][:4] == blue[:4] and 0.9 < named[0][0].confidence < 1


def test_a_model_that_cannot_be_used_is_named_at_the_start(ball, tmp_path):
    fixed = export_strongest_colour(tmp_path / "fixed.pt2", has_dynamic_batch=False)
    (tmp_path / "cut.pt2").write_bytes(Path(fixed).read_bytes()[:500])
    for model in ("fixed.pt2", "cut.pt2"):
        result = run(example("cameras.py", ball, "--model", model, "--output", "wall.mp4"), ENVIRONMENT,
                     cwd=tmp_path)
        assert f"cameras.py: {model}: " in result.stderr and "batches of any size" in result.stderr
        assert result.returncode == 1 and not (tmp_path / "wall.mp4").exists()


@pytest.mark.parametrize("sources, status", [(["absent.mp4"], 1), (["wall.mp4"], 2)])
def test_nothing_to_watch_leaves_no_file(tmp_path, sources, status):
    result = run(example("cameras.py", *sources, "--output", "wall.mp4"), ENVIRONMENT, cwd=tmp_path)
    assert (result.returncode, "Traceback" in result.stderr, os.listdir(tmp_path)) == (status, False, [])


@pytest.mark.parametrize("failure", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "stalls"])
def test_a_camera_that_fails_gives_none_until_it_returns(two_cameras, failure):
    def await_round(wanted):
        deadline = time.monotonic() + 100
        while [frame is not None for frame in next(rounds)] != wanted:
            assert time.monotonic() < deadline

    uris = [each.uri for each in two_cameras]
    with pytest.warns(RuntimeWarning) as said, gpufilters.together(uris) as rounds:
        await_round([True, True])
        two_cameras[0].server.send_signal(failure)
        await_round([False, True])
        assert len({next(rounds)[1].time for _ in range(5)}) == 5
        two_cameras[0].die()
        two_cameras[0].start()
        await_round([True, True])
    texts = [str(each.message) for each in said]
    assert any(str(two_cameras[0].port) in text for text in texts) and "secret" not in "".join(texts)


def test_a_camera_does_not_wait_for_a_slower_one_while_its_own_frames_pile_up(two_cameras, monkeypatch):
    for patience in "_GATHERING", "_STALL", "_REOPEN":
        monkeypatch.setattr(gpufilters._together, patience, 20)
    with gpufilters.together([each.uri for each in two_cameras]) as rounds:
        next(frames for frames in rounds if all(frames))
        two_cameras[0].server.send_signal(signal.SIGSTOP)
        slow, fast = zip(*itertools.islice(rounds, 20))
        two_cameras[0].server.send_signal(signal.SIGCONT)
    assert slow[-1] is slow[-2] is not None
    assert 1 < fast[-1].time - fast[0].time < 15


def test_each_live_frame_is_given_or_counted_as_dropped(two_cameras):
    began = time.monotonic()
    with gpufilters.together([two_cameras[0].uri]) as rounds:
        frames = (frame for frame, in rounds if frame)
        list(itertools.islice(frames, 20))
        dropped_before, first = rounds.dropped, next(frames)
        ctypes.PyDLL(None).usleep(1_000_000)  # It keeps the GIL, so no thread of the package runs.
        *_, last = itertools.islice(frames, 20)
        unseen = round((last.time - first.time) * rounds.fps) - 20
        assert 5 < unseen <= rounds.dropped - dropped_before + 2
        assert 41 + rounds.dropped < (time.monotonic() - began) * rounds.fps + 2


def test_a_recording_goes_on_through_a_cameras_death_and_ends_at_ctrl_c(two_cameras, tmp_path):
    def keep_writing(seconds):
        deadline = time.monotonic() + 100
        while not list(tmp_path.glob(".*.mp4")):
            assert time.monotonic() < deadline and watcher.poll() is None
            time.sleep(0.05)
        time.sleep(seconds)

    watcher = subprocess.Popen(
        example("cameras.py", *(each.uri for each in two_cameras), "--size", "320x120", "--output",
                tmp_path / "a.mp4"),
        env=ENVIRONMENT, stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    try:
        keep_writing(3)
        two_cameras[0].die()
        complaint = watcher.stderr.readline()
        keep_writing(1)
        two_cameras[0].start()
        keep_writing(8)
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 0
    finally:
        watcher.kill()
    assert str(two_cameras[0].port) in complaint and "secret" not in complaint + watcher.stderr.read()
    shows = read_clip(tmp_path / "a.mp4")[:, :, :160].mean((1, 2)) > 60
    assert [key for key, _ in itertools.groupby(shows)][-2:] == [False, True]
