import os
import socket
import struct

import numpy as np
import pytest

import gpufilters
from videos import counting_clip, decoded, ffmpeg, numbers, probe, times_of

BT709 = "-colorspace bt709 -color_trc bt709 -color_primaries bt709"
FULL_RANGE = f"-vf scale=out_color_matrix=bt709:out_range=pc -pix_fmt yuvj420p {BT709}"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return counting_clip(tmp_path_factory.mktemp("clips") / "a.mp4")


@pytest.mark.parametrize("name, options", [
    ("full.mp4", FULL_RANGE), ("full.mov", FULL_RANGE), ("full.mkv", FULL_RANGE),
    ("hevc.mov", f"-c:v libx265 -x265-params log-level=none {FULL_RANGE}"),
    ("limited.mov", f"-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p {BT709}"),
    ("camera.avi", "-c:v mjpeg -pix_fmt yuvj422p"), ("web.webm", "-pix_fmt yuv420p")])
def test_colours_are_ffmpegs(tmp_path, name, options):
    ffmpeg(f"-f lavfi -i color=0x20c0e0:s=64x48:d=0.2 {options} {tmp_path / name}")
    want = decoded(tmp_path / name)[0]
    for frames in (gpufilters.read(tmp_path / name),
                   gpufilters.frames(f"filesrc location={tmp_path / name} ! decodebin")):
        with frames:
            np.testing.assert_allclose(next(frames), want.astype(int), atol=2)


@pytest.mark.parametrize("making", [
    "-i {clip} {path}.mkv", "-ss 1.3 -i {clip} -t 2 -c copy {path}.mp4",
    "-i {clip} -vf select=lt(mod(n\\,10)\\,3) -vsync vfr -crf 1 {path}.mp4"], ids=["matroska", "trimmed",
                                                                                   "variable"])
def test_frames_and_times_are_ffmpegs(clip, tmp_path, making):
    ffmpeg(making.format(clip=clip, path=tmp_path / "b"))
    [path] = tmp_path.iterdir()
    frames, times = list(gpufilters.read(path)), np.array(times_of(path))
    assert numbers(frames) == numbers(decoded(path))
    assert np.diff([frame.time for frame in frames]) == pytest.approx(np.diff(times), abs=0.004)


def test_frames_are_upright_square_and_progressive_before_the_filters(tmp_path):
    ffmpeg("-f lavfi -i color=s=48x40:d=0.2,drawbox=0:0:24:20:white:fill,setsar=4/3 -flags +ildct+ilme "
           f"-pix_fmt yuv420p -crf 1 {tmp_path}/a.mp4")
    # FFmpeg's releases share no option that sets a track's matrix.
    level, turned = (struct.pack(">5i", a << 16, b << 16, 0, -b << 16, a << 16) for a, b in ((1, 0), (0, -1)))
    head, track, rest = (tmp_path / "a.mp4").read_bytes().rpartition(b"tkhd")
    (tmp_path / "b.mp4").write_bytes(head + track + rest.replace(level, turned, 1))
    with gpufilters.read(tmp_path / "b.mp4", "gpublobs") as video:
        frames = list(video)
        height, width = video.size
    assert len(frames) == 5 and frames[0].shape == (height, width, 3)
    assert height / width == pytest.approx(1.6, 0.02)
    assert frames[2].boxes[0][:4] == pytest.approx((0, height / 2, width / 2, height), abs=1)


def test_caps_alone_choose_the_size_and_format(clip):
    assert next(gpufilters.read(clip, "video/x-raw,format=GRAY8,width=32,height=30")).shape == (30, 32)


def test_a_part_is_exact_and_so_is_a_seek(clip):
    assert numbers(gpufilters.read(clip, start=1.5, stop=2, step=4)) == [38, 42, 46]
    assert numbers(gpufilters.read(clip.as_uri(), start=3.96)) == [99]
    assert not list(gpufilters.read(clip, start=9))
    with gpufilters.read(clip) as video:
        assert (video.fps, video.duration, video.size) == (25, pytest.approx(4, abs=0.05), (48, 64))
        assert len(list(video)) == 100
        for seconds in [0, *np.random.default_rng(1).integers(0, 396, 20) / 100]:
            video.seek(seconds)
            assert numbers([next(video)]) == [np.ceil(round(seconds * 25, 6))]


@pytest.mark.parametrize("name", ['my "clip" ! 1%20.mp4', "-é $(x)\\.mp4", os.fsdecode(b"latin-\xe9.mp4"),
                                  "a:b.mp4"], ids=ascii)
def test_a_name_is_plain_text(clip, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with gpufilters.write(name, audio=clip) as out:
        out.write(next(gpufilters.read(clip, start=2)))
    assert numbers(gpufilters.read(name)) == [50]


@pytest.mark.parametrize("name, making", [
    ("missing.mp4", None), ("empty.mp4", None), ("notes.mp4", None), ("cut.mp4", ""),
    ("cut-fast.mp4", "-movflags +faststart"), ("cut.mkv", ""), ("cut.avi", ""), ("sound.m4a", "-vn"),
    ("sound.wav", "-vn")])
def test_a_bad_file_raises_one_error_that_names_it(clip, tmp_path, name, making):
    path = tmp_path / name
    if making is not None:
        ffmpeg(f"-i {clip} {making} {path}")
    elif name != "missing.mp4":
        path.write_text("" if name == "empty.mp4" else "Not a video.\n" * 99)
    if name.startswith("cut"):
        os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(gpufilters.Error, match=name):
        list(gpufilters.read(path))


def test_a_password_is_in_no_message():
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        with pytest.raises(gpufilters.Error, match="127.0.0.1") as raised:
            gpufilters.read(f"rtsp://me:se%40cret@127.0.0.1:{refusing.getsockname()[1]}/door?key=cretin")
    assert "cret" not in str(raised.value) and raised.value.__suppress_context__


def test_files_go_in_step_and_a_bad_one_stops_no_other(clip, tmp_path):
    short = counting_clip(tmp_path / "short.mkv", "-frames:v 10")
    with pytest.warns(RuntimeWarning, match="absent") as said:
        long, few, absent = zip(*gpufilters.together([clip, short, tmp_path / "absent.mp4"], "gpuflip"))
    assert (numbers(long), numbers(few[:10]), len(said)) == (list(range(100)), list(range(10)), 1)
    assert not any(few[10:]) and not any(absent)


@pytest.mark.parametrize("taken", [3, 99])
def test_a_recording_branch_is_finished(tmp_path, taken):
    with gpufilters.frames("videotestsrc num-buffers=60 ! tee name=t ! queue ! x264enc tune=zerolatency "
                           f"! mp4mux ! filesink location={tmp_path}/a.mp4 t. ! queue") as frames:
        assert len(list(zip(range(taken), frames))) == min(taken, 60)
    assert len(probe(tmp_path / "a.mp4", "frame=pts")) == 60
