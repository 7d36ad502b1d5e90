import gc
import threading
from pathlib import Path

import numpy as np
import pytest

import gpufilters
from pictures import clip, noise

ENDLESS = "videotestsrc pattern=snow ! video/x-raw,width=64,height=48"


def test_each_frame_comes_with_its_time_and_stays_as_it_was(tmp_path):
    pictures = noise(40, 24, 32, 3)
    frames = list(gpufilters.frames(clip(tmp_path / "in", pictures) + " ! gpuflip"))
    assert [(frame.format, frame.shape) for frame in frames] == [("RGB", (24, 32, 3))] * 40
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 25)
    np.testing.assert_array_equal(np.stack(frames), pictures[:, :, ::-1])


@pytest.mark.parametrize("ending, format, wanted", [
    ("", "RGB", lambda rgb: rgb),
    (" ! gpuscale ! video/x-raw,format=BGR", "BGR", lambda rgb: rgb[..., ::-1]),
    (" ! gpuscale ! queue ! video/x-raw, width=32, format=(string)RGBP", "RGBP",
     lambda rgb: rgb.transpose(2, 0, 1)),
    (' ! gpuscale ! capsfilter caps="video/x-raw,format=GBR"', "GBR",
     lambda rgb: rgb.transpose(2, 0, 1)[[1, 2, 0]]),
    (" ! videoconvert ! video/x-raw,format={BGR,GRAY8}", "BGR", lambda rgb: rgb[..., ::-1]),
    (" ! gpuscale ! video/x-raw,format=BGR ! gpuflip", "RGB", lambda rgb: rgb[:, ::-1]),
    (" ! gpuscale ! video/x-raw,format=BGR ! queue", "RGB", lambda rgb: rgb),
    (" ! gpuflip video-direction=90r ! video/x-raw,width=23", "RGB", lambda rgb: np.rot90(rgb, -1)),
    (" ! gpuscale ! video/x-raw,format=RGBA64_LE", "RGBA64_LE",
     lambda rgb: np.dstack([rgb, np.full((23, 32), 255)]) * 257),
])
def test_frames_are_rgb_unless_the_last_caps_say_otherwise(ending, format, wanted, tmp_path):
    pictures = noise(1, 23, 32, 3)
    [frame] = gpufilters.frames(clip(tmp_path / "in", pictures) + ending)
    assert (frame.format, frame.shape) == (format, wanted(pictures[0]).shape)
    np.testing.assert_array_equal(frame, wanted(pictures[0]))
    np.testing.assert_array_equal(np.from_dlpack(OnHost(frame)), wanted(pictures[0]))


class OnHost:
    def __init__(self, frame):
        self.frame = frame

    def __dlpack__(self, **options):
        return self.frame.__dlpack__(**{**options, "dl_device": (1, 0), "stream": None})

    def __dlpack_device__(self):
        return (1, 0)


def test_arrays_keep_their_pixels_when_frame_and_pipeline_are_gone(tmp_path):
    pictures = noise(30, 24, 32)
    source = clip(tmp_path / "in", pictures, "gray8") + " ! gpuflip ! video/x-raw,format=GRAY8"
    arrays = [np.asarray(frame) if i % 2 else np.from_dlpack(OnHost(frame))
              for i, frame in enumerate(gpufilters.frames(source))]
    gc.collect()
    list(gpufilters.frames(source))
    np.testing.assert_array_equal(arrays, pictures[:, :, ::-1])


def test_writing_to_a_frame_changes_no_other(tmp_path):
    pictures = noise(1, 24, 32, 3)
    repeated = clip(tmp_path / "in", pictures) + " ! gpuflip ! imagefreeze num-buffers=12"
    for frame in gpufilters.frames(repeated):
        np.testing.assert_array_equal(frame, pictures[0, :, ::-1])
        np.asarray(frame)[:] = 0


def test_a_file_is_decoded_and_a_name_may_hold_a_mark(tmp_path):
    path = tmp_path / "a ! b.png"
    picture = noise(6, 10, 3)
    pytest.importorskip("PIL.Image").fromarray(picture).save(path)
    [frame] = gpufilters.frames(f'filesrc location="{path}" ! decodebin')
    np.testing.assert_array_equal(frame, picture)


def test_leaving_the_loop_or_the_block_stops_the_pipeline(tmp_path):
    def writing(name):
        return f"{ENDLESS} ! tee name=t ! queue ! filesink location={tmp_path / name} t. ! queue"

    def open_files():
        return [path for path in Path("/proc/self/fd").iterdir() if path.resolve().parent == tmp_path]

    for _ in gpufilters.frames(writing("loop")):
        assert open_files()
        break
    assert not open_files()
    with gpufilters.frames(writing("block")) as frames:
        next(frames)
    assert not open_files()
    assert list(frames) == []


def test_another_thread_runs_while_it_waits_and_may_close_it():
    frames = gpufilters.frames("appsrc caps=video/x-raw,format=RGB,width=8,height=8 ! gpuflip")
    threading.Timer(0.2, frames.close).start()
    assert list(frames) == []


def test_a_setting_changes_while_it_runs():
    with gpufilters.frames(ENDLESS + " ! gpubinarize threshold=255") as frames:
        assert np.max(next(frames)) == 0
        frames.set("gpubinarize", invert=True)
        assert [np.min(next(frames)) for _ in range(6)][-1] == 255


@pytest.mark.parametrize("description, words", [
    ("", "empty"),
    ("videotestsrc ! nosuchelement", "nosuchelement"),
    ("videotestsrc ! ! gpuflip", "syntax"),
    ("videotestsrc ! gpuflip colour=3", "colour"),
    ("videotestsrc ! fakesink", "leave out the sink"),
    ("videotestsrc ! video/x-raw,format=NV12", "Use one of"),
    ("filesrc location=/no/such/clip.mp4 ! decodebin", "/no/such/clip.mp4"),
    ("videotestsrc ! gpuflip device-index=99", "index 99"),
    ("videotestsrc ! audio/x-raw ! identity", "could not link"),
    (f"filesrc location={__file__} ! decodebin", "text file"),
])
def test_a_mistake_raises_an_error_that_names_it(description, words):
    with pytest.raises(gpufilters.Error, match=words):
        list(gpufilters.frames(description))


def test_the_frames_before_an_error_still_come():
    frames = gpufilters.frames(ENDLESS + " ! identity error-after=4 ! gpuflip")
    assert len([next(frames) for _ in range(3)]) == 3
    with pytest.raises(gpufilters.Error, match="identity"):
        next(frames)
    assert list(frames) == []
