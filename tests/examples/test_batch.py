import hashlib
import os
import signal
import struct
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageOps

from clips import (HEADLESS, assert_looks_like, discover, example, launch, marked, read_clip, run,
                   write_clip)

MIRROR = "gpuflip video-direction=horiz"
ODD_NAMES = ["a b.png", "it's \"quoted\".png", "x ! fakesink $(y) %41\\.png", "-dash.png", "写真.png",
             os.fsdecode(b"latin-\xe9.png"), "deep/er/inside.png", "UPPER.PNG"]
BAD_FILES = ["empty.png", "notes.txt", "cut.png", "cut.mp4", "cut.jpg", "tone.wav"]
H264 = "video/x-raw,format=I420 ! x264enc"
# Name: video, muxer, audio, the output's name, the output's audio.
CLIPS = {
    "aac.mp4": (H264, "mp4mux", "avenc_aac", "aac.mp4", "audio/mpeg"),
    "pcm.mov": (H264, "qtmux", "audio/x-raw,format=S16LE", "pcm.mov", "audio/x-raw"),
    "opus.webm": ("vp8enc", "webmmux", "audioresample ! opusenc", "opus.webm.mkv", "audio/x-opus"),
    "vorbis.ogv": ("theoraenc", "oggmux", "vorbisenc", "vorbis.ogv.mkv", "audio/"),
    "mjpeg.avi": ("jpegenc", "avimux", "lamemp3enc", "mjpeg.avi.mkv", "audio/mpeg"),
}


def batch(*arguments):
    return run(example("batch.py", *arguments))


def save(path, picture=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (picture or Image.fromarray(marked())).save(path, **options)


def write_phone_clip(path):
    """A clip whose track header asks for a quarter turn clockwise."""
    write_clip(path, H264, "mp4mux")
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)


def contents(folder):
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).digest()
            for path in folder.rglob("*") if path.is_file()}


def gray(path):
    return np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("L"))


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """One run over a folder with every kind of file in it."""
    inputs, outputs = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    for name in ODD_NAMES:
        save(inputs / name)
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        save(inputs / f"exif-{orientation}.jpg", Image.fromarray(marked()).convert("RGB"), exif=exif)
    save(inputs / "progressive.jpeg", progressive=True)
    save(inputs / "palette.png", Image.fromarray(marked()).convert("P"))
    for suffix in ("bmp", "gif", "tiff"):
        save(inputs / f"picture.{suffix}", Image.fromarray(marked()).convert("RGB"))
    save(inputs / "two.jpg", format="mpo", save_all=True, append_images=[Image.new("L", (16, 16))])
    save(inputs / "misnamed.jpg", format="png")
    save(inputs / ".hidden.png")
    launch("videotestsrc num-buffers=1 pattern=white ! video/x-raw,format=GRAY16_BE,width=8,height=8 ! "
           f"pngenc ! filesink location={inputs}/deep.png")

    for name, (video, muxer, audio, *_) in CLIPS.items():
        write_clip(inputs / name, video, muxer, audio)
    write_phone_clip(inputs / "phone.mp4")
    write_clip(inputs / "odd.mkv", "vp8enc", "matroskamux", size=(65, 49))

    (inputs / "empty.png").touch()
    (inputs / "notes.txt").write_text("Not a picture.\n")
    for name, whole in {"cut.png": "a b.png", "cut.mp4": "aac.mp4", "cut.jpg": "exif-1.jpg"}.items():
        data = (inputs / whole).read_bytes()
        (inputs / name).write_bytes(data[:len(data) // 2])
    launch(f"audiotestsrc num-buffers=5 ! wavenc ! filesink location={inputs}/tone.wav")

    before = contents(inputs)
    result = batch(inputs, outputs, MIRROR)
    return SimpleNamespace(inputs=inputs, outputs=outputs, before=before, result=result)


@pytest.mark.parametrize("name", ODD_NAMES, ids=ascii)
def test_a_name_is_plain_text(job, name):
    assert np.array_equal(gray(job.outputs / name), np.fliplr(marked()))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_turned_upright_first(job, orientation):
    name = f"exif-{orientation}.jpg"
    assert_looks_like(gray(job.outputs / name), np.fliplr(gray(job.inputs / name)))


@pytest.mark.parametrize("name", ["progressive.jpeg", "palette.png", "picture.bmp.png", "picture.gif.png",
                                  "picture.tiff.png", "two.jpg", "misnamed.jpg.png"])
def test_other_pictures_are_converted(job, name):
    assert_looks_like(gray(job.outputs / name), np.fliplr(marked()))


def test_a_16_bit_picture_stays_deep(job):
    assert np.asarray(Image.open(job.outputs / "deep.png")).min() > 60000


@pytest.mark.parametrize("name", CLIPS)
def test_a_clip_keeps_its_frames_and_its_audio(job, name):
    *_, output, codec = CLIPS[name]
    assert_looks_like(read_clip(job.outputs / output), np.stack([np.fliplr(marked())] * 10))
    [track] = discover(job.outputs / output).get_audio_streams()
    assert track.get_caps().to_string().startswith(codec)
    demuxer = "matroskademux" if output.endswith(".mkv") else "qtdemux"
    decoder = "identity" if codec == "audio/x-raw" else "decodebin"
    samples = launch(f"filesrc location={job.outputs / output} ! {demuxer} name=d d.audio_0 ! {decoder} ! "
                     "audioconvert ! audioresample ! audio/x-raw,format=F32LE,channels=1,rate=44100 ! fdsink")
    assert np.square(np.frombuffer(samples, "<f4")).sum() == pytest.approx(14700 * 0.8 ** 2 / 2, rel=0.2)


def test_a_phone_clip_is_turned_upright_once(job):
    assert_looks_like(read_clip(job.outputs / "phone.mp4")[0], np.fliplr(np.rot90(marked(), -1)))


def test_a_clip_keeps_an_odd_size(job):
    assert_looks_like(read_clip(job.outputs / "odd.mkv")[0], np.fliplr(marked(65, 49)))


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_reported_and_leaves_nothing(job, name):
    assert f"{name}: " in job.result.stderr
    assert not list(job.outputs.glob(f"{name}*"))


def test_the_run_accounts_for_every_file(job):
    total = len(job.before) - 1  # the hidden one
    assert job.result.returncode == 1
    assert f"{total}/{total}" in job.result.stderr
    assert f"{total - len(BAD_FILES)} of {total} files written" in job.result.stdout
    assert len(contents(job.outputs)) == total - len(BAD_FILES)
    assert contents(job.inputs) == job.before


def test_an_input_is_never_overwritten(tmp_path):
    inputs = tmp_path / "in"
    save(inputs / "a.png")
    save(inputs / "in" / "a.png", Image.new("L", (8, 8)))  # its output's place is the first input's
    save(tmp_path / "target.png")
    (inputs / "target.png").symlink_to(tmp_path / "target.png")
    before = contents(inputs)

    assert batch(inputs, inputs / "in" / "..", MIRROR).returncode == 2
    result = batch(inputs, tmp_path, MIRROR)
    assert result.returncode == 1
    assert result.stderr.count("would overwrite") == 2
    assert contents(inputs) == before


def test_earlier_outputs_are_not_inputs(tmp_path):
    save(tmp_path / "a.png")
    save(tmp_path / "out" / "a.png")
    assert batch(tmp_path, tmp_path / "out", MIRROR).returncode == 0
    assert sorted(contents(tmp_path)) == ["a.png", "out/a.png"]


def test_a_wrong_chain_is_one_error(tmp_path):
    save(tmp_path / "a.png")
    result = batch(tmp_path, tmp_path / "out", "gpucanny sgima=2")
    assert (result.returncode, result.stderr.count("sgima")) == (2, 1)


def wait_for_partial_files(folder, count):
    deadline = time.monotonic() + 100
    while len(list(folder.glob(".batch-*/*"))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def slowly(chain):
    return f"{chain} ! identity sleep-time=100000"


def test_an_interrupted_run_leaves_no_partial_file(tmp_path):
    write_clip(tmp_path / "long.mp4", H264, "mp4mux", frames=300)
    process = subprocess.Popen(example("batch.py", tmp_path, tmp_path / "out", slowly(MIRROR)), env=HEADLESS)
    wait_for_partial_files(tmp_path / "out", 1)
    process.terminate()
    assert process.wait(60) == 130
    assert not list((tmp_path / "out").iterdir())


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on the loopback interface, with nothing to restart a dead worker."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, protocol="tcp",
                                  dashboard_address="127.0.0.1:0") as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address,
                   "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard",
                   "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
        workers = [subprocess.Popen(command, env=HEADLESS, cwd=tmp_path) for _ in range(2)]
        yield local.scheduler_address, workers
        for worker in workers:
            worker.kill()
            worker.wait()


def test_a_cluster_finishes_when_a_worker_dies(cluster, tmp_path):
    address, workers = cluster
    inputs, outputs = tmp_path / "in", tmp_path / "out"
    inputs.mkdir()
    write_clip(inputs / "0.mp4", H264, "mp4mux")
    for number in (1, 2, 3):
        os.link(inputs / "0.mp4", inputs / f"{number}.mp4")
    (inputs / "notes.txt").write_text("Not a picture.\n")

    process = subprocess.Popen(example("batch.py", inputs, outputs, slowly(MIRROR), "--scheduler", address),
                               env=HEADLESS, stderr=subprocess.PIPE, text=True)
    try:
        wait_for_partial_files(outputs, 2)
        workers[0].send_signal(signal.SIGKILL)
        errors = process.communicate(timeout=200)[1]
    finally:
        process.kill()

    assert process.returncode == 1
    assert "notes.txt: not a picture or a video" in errors
    assert sorted(path.name for path in outputs.iterdir()) == [f"{number}.mp4" for number in range(4)]
    for path in outputs.iterdir():
        assert_looks_like(read_clip(path), np.stack([np.fliplr(marked())] * 10))
