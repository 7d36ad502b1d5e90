import hashlib
import json
import os
import signal
import struct
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import png
import pytest
import tifffile
from PIL import Image, ImageCms, ImageOps, JpegImagePlugin

from clips import (HEADLESS, assert_looks_like, discover, example, launch, marked, read_clip, run,
                   write_clip)

MIRROR = "gpuflip video-direction=horiz"
ODD_NAMES = ["a b.png", "it's \"quoted\".png", "x ! fakesink $(y) %41\\.png", "-dash.png", "写真.png",
             os.fsdecode(b"latin-\xe9.png"), "deep/er/inside.png", "UPPER.PNG"]
BAD_FILES = ["empty.png", "notes.txt", "cut.png", "cut.mp4", "cut.jpg", "tone.wav", "cut-fast.mp4",
             "cut.webm", "cut.avi", "cut.ogv", "cut.tiff", "wide.png", "real.tiff"]
DEEP = np.random.default_rng(0).integers(0, 65536, (6, 9, 4), np.uint16)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
TAGS = {"dpi": (300, 150), "icc_profile": PROFILE}
DEEP_FILES = {"deep-rgb.png": DEEP[..., :3], "deep-rgba.png": DEEP, "deep-gray.png": DEEP[..., :1],
              "deep-la.png": DEEP[..., [0, 0, 0, 1]], "deep-little.tiff.png": DEEP[..., :3],
              "deep-big.tiff.png": DEEP, "deep-gray.tiff.png": DEEP[..., :1]}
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


def test_a_missing_package_is_named(tmp_path):
    (tmp_path / "gpufilters.py").write_text("raise ModuleNotFoundError(name='gpufilters')")
    done = run(example("batch.py", tmp_path, tmp_path / "out", "gpugray"),
               HEADLESS | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 2 and "module gpufilters" in done.stderr and "Traceback" not in done.stderr


def write_phone_clip(path):
    """A clip whose track header asks for a quarter turn clockwise."""
    write_clip(path, H264, "mp4mux")
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)


def contents(folder):
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).digest()
            for path in folder.rglob("*") if path.is_file() and path.name != ".batch-ledger"}


def gray(path):
    return np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("L"))


def orange():
    return Image.merge("RGB", [Image.fromarray(marked() // part) for part in (1, 2, 8)])


def write_deep_files(folder):
    for name, samples, mode in [("rgb", DEEP[..., :3], "RGB"), ("rgba", DEEP, "RGBA"),
                                ("gray", DEEP[..., :1], "L"), ("la", DEEP[..., :2], "LA")]:
        png.from_array(samples.reshape(6, -1).tolist(), f"{mode};16").save(folder / f"deep-{name}.png")
    tifffile.imwrite(folder / "deep-little.tiff", DEEP[..., :3], photometric="rgb", resolution=(300, 150),
                     extratags=[(34675, 7, len(PROFILE), PROFILE, False)])
    tifffile.imwrite(folder / "deep-big.tiff", DEEP, photometric="rgb", extrasamples=["unassalpha"],
                     byteorder=">", compression="zlib")
    tifffile.imwrite(folder / "deep-gray.tiff", DEEP[..., 0], byteorder=">")
    tifffile.imwrite(folder / "real.tiff", DEEP[..., 0] / np.float32(65536))


def write_pages(path):
    pages = [Image.fromarray(marked()).convert("1"), orange(), Image.fromarray(marked(30, 20))]
    save(path, pages[0], save_all=True, append_images=pages[1:], dpi=(200, 200))
    return pages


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
    write_deep_files(inputs)
    write_pages(inputs / "pages.tif")
    for suffix in ("jpg", "png", "tiff"):
        save(inputs / f"tagged.{suffix}", orange(), **TAGS)
    save(inputs / "turned.tiff", tiffinfo={0x0112: 6})
    exif[0x010f] = "A camera's maker"
    save(inputs / "camera.jpg", exif=exif, dpi=(300, 150))
    save(inputs / "cmyk.jpg", orange().convert("CMYK"), quality=95)
    save(inputs / "clear.png", Image.fromarray(marked()).convert("P"), transparency=0)
    save(inputs / "moving.gif", save_all=True, append_images=[Image.new("L", (64, 48))])
    save(inputs / "wide.png", Image.new("L", (16385, 2)))
    launch("videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xffff8020 ! "
           f"video/x-raw,format=Y41B,colorimetry=1:4:0:0 ! jpegenc ! filesink location={inputs}/411.jpg")

    for name, (video, muxer, audio, *_) in CLIPS.items():
        write_clip(inputs / name, video, muxer, audio)
    write_phone_clip(inputs / "phone.mp4")
    write_clip(inputs / "odd.mkv", "vp8enc", "matroskamux", size=(65, 49))
    write_clip(inputs / "fast.mp4", H264, "mp4mux faststart=true", frames=200)
    write_clip(inputs / "deep.mkv", "video/x-raw,format=I422_10LE ! x264enc", "matroskamux")
    write_clip(inputs / "444.mkv", "video/x-raw,format=Y444 ! x264enc", "matroskamux")
    (inputs / "words.srt").write_text("1\n00:00:00,000 --> 00:00:00,200\nHello\n\n")
    launch("videotestsrc num-buffers=9 ! vp8enc ! matroskamux name=m ! "
           f"filesink location={inputs}/subtitled.mkv filesrc location={inputs}/words.srt ! subparse ! "
           "capssetter caps=text/x-raw,format=utf8 ! m.subtitle_0")
    (inputs / "words.srt").unlink()

    (inputs / "empty.png").touch()
    (inputs / "notes.txt").write_text("Not a picture.\n")
    for name, whole in {"cut.png": "a b.png", "cut.mp4": "aac.mp4", "cut.jpg": "exif-1.jpg",
                        "cut-fast.mp4": "fast.mp4", "cut.webm": "opus.webm", "cut.avi": "mjpeg.avi",
                        "cut.ogv": "vorbis.ogv", "cut.tiff": "pages.tif"}.items():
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


def is_said(result, name, words):
    return any(name in line.partition(": ")[0].split(", ") and words in line
               for line in result.stderr.splitlines())


@pytest.mark.parametrize("name", DEEP_FILES)
def test_a_16_bit_picture_keeps_every_bit(job, name):
    samples = np.array(list(png.Reader(filename=job.outputs / name).read()[2])).reshape(6, 9, -1)
    assert np.array_equal(samples, np.fliplr(DEEP_FILES[name]))


@pytest.mark.parametrize("name", ["tagged.jpg", "tagged.png", "tagged.tiff.png", "deep-little.tiff.png"])
def test_resolution_and_profile_are_kept(job, name):
    tags = Image.open(job.outputs / name).info
    assert (tags["dpi"], tags["icc_profile"]) == (pytest.approx((300, 150), abs=0.1), PROFILE)


def test_a_turned_picture_has_its_resolution_turned_and_none_is_made_up(job):
    assert Image.open(job.outputs / "camera.jpg").info["dpi"] == (150, 300)
    assert np.array_equal(gray(job.outputs / "turned.tiff.png"), np.fliplr(np.rot90(marked(), -1)))
    assert "dpi" not in Image.open(job.outputs / "turned.tiff.png").info


def test_unusual_jpegs_become_ordinary_ones(job):
    cmyk, sparse = Image.open(job.outputs / "cmyk.jpg"), Image.open(job.outputs / "411.jpg")
    assert_looks_like(cmyk, np.fliplr(orange()))
    assert_looks_like(sparse, np.asarray(Image.open(job.inputs / "411.jpg")))
    assert sparse.getpixel((9, 9)) == pytest.approx((240, 128, 40), abs=8)
    for picture in (cmyk, sparse):
        assert "jfif" in picture.info and "adobe" not in picture.info
        assert JpegImagePlugin.get_sampling(picture) == 2  # 4:2:0


def test_transparency_is_kept(job):
    assert np.array_equal(np.asarray(Image.open(job.outputs / "clear.png"))[..., 3], np.fliplr(marked()))


def test_every_page_is_kept(job, tmp_path):
    written = Image.open(job.outputs / "pages.tif")
    assert written.n_frames == 3
    for number, page in enumerate(write_pages(tmp_path / "pages.tif")):
        written.seek(number)
        assert np.array_equal(written.convert("RGB"), np.fliplr(page.convert("RGB")))
        assert written.info["dpi"] == (200, 200)


@pytest.mark.parametrize("name, words", [
    ("moving.gif", "only the first"), ("two.jpg", "only the first"), ("cmyk.jpg", "CMYK"),
    ("camera.jpg", "metadata"), ("odd.mkv", "repeated"), ("subtitled.mkv", "text/x-raw is left out"),
    ("wide.png", "16384"),
    *((name, "cut short") for name in ("cut-fast.mp4", "cut.webm", "cut.avi", "cut.ogv"))])
def test_what_is_lost_is_said(job, name, words):
    assert is_said(job.result, name, words), job.result.stderr


@pytest.mark.parametrize("name", ["a b.png", "tagged.jpg", "exif-6.jpg", "pages.tif", "deep-rgb.png", *CLIPS])
def test_nothing_is_said_if_nothing_is_lost(job, name):
    assert not is_said(job.result, name, ""), job.result.stderr


def test_a_format_makes_a_scan_small_and_says_what_it_cannot_hold(tmp_path):
    save(tmp_path / "in/scan.jpg", orange(), **TAGS)
    write_pages(tmp_path / "in/pages.tif")
    assert batch(tmp_path / "in", tmp_path / "png", "gpubinarize", "--format", "png").returncode == 0
    scan = Image.open(tmp_path / "png/scan.jpg.png")
    assert (scan.mode, scan.info["dpi"]) == ("1", pytest.approx((300, 150), abs=0.1))
    assert np.array_equal(scan, marked() > 0)
    assert set(contents(tmp_path / "png")) > {f"pages.tif{page}.png" for page in ("", "-2", "-3")}

    png.from_array(DEEP.reshape(6, -1).tolist(), "RGBA;16").save(tmp_path / "in/deep.png")
    result = batch(tmp_path / "in", tmp_path / "jpeg", MIRROR, "--format", "jpg")
    assert is_said(result, "deep.png", "8 bits") and is_said(result, "deep.png", "transparency")
    assert batch(tmp_path / "in", tmp_path / "tiff", MIRROR, "--format", "tiff").returncode == 0
    assert np.array_equal(tifffile.imread(tmp_path / "tiff/deep.png.tiff"), np.fliplr(DEEP))
    assert Image.open(tmp_path / "tiff/pages.tif").mode == "1"
    assert Image.open(tmp_path / "tiff/scan.jpg.tiff").info["icc_profile"] == PROFILE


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


def test_an_odd_clip_loses_no_pixel(job):
    even = np.pad(np.fliplr(marked(65, 49)), (0, 1), "edge")
    assert_looks_like(read_clip(job.outputs / "odd.mkv")[0], even)


@pytest.mark.parametrize("name, profile", [("odd.mkv", "high"), ("444.mkv", "high"),
                                           ("mjpeg.avi.mkv", "high"), ("deep.mkv", "high-10")])
def test_a_clip_is_420_at_its_own_depth(job, name, profile):
    caps = discover(job.outputs / name).get_video_streams()[0].get_caps()
    assert f"profile=(string){profile}" in caps.to_string().split(", ")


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


def test_only_its_own_files_are_replaced_unless_it_is_told_to(tmp_path):
    year = tmp_path / "2024"
    for name in ("a.png", "b.png", "c.png"):
        save(tmp_path / name)
    save(year / "a.png", orange())
    original = contents(year)["a.png"]
    result = batch(tmp_path, year, MIRROR)
    assert result.returncode == 1 and "--overwrite" in result.stderr
    assert is_said(result, "2024/a.png", "no input")

    save(year / "c.png", orange())  # The user has worked on this output.
    result = batch(tmp_path, year, "gpuflip video-direction=vert")
    assert result.stderr.count("would overwrite") == 2
    assert contents(year)["a.png"] == contents(year)["c.png"] == original
    assert np.array_equal(gray(year / "b.png"), np.flipud(marked()))

    assert batch(tmp_path, year, MIRROR, "--overwrite").returncode == 0
    assert np.array_equal(gray(year / "a.png"), np.fliplr(marked()))
    assert batch(tmp_path, year, MIRROR).returncode == 0
    assert sorted(contents(year)) == ["a.png", "b.png", "c.png"]


def test_resuming_redoes_only_what_is_missing_or_has_changed(tmp_path):
    inputs, outputs = tmp_path / "in", tmp_path / "out"
    for name in ("same.png", "changed.png", "removed.png"):
        save(inputs / name)
    batch(inputs, outputs, MIRROR)
    kept = (outputs / "same.png").stat().st_ino
    save(inputs / "changed.png", Image.new("L", (8, 8)))
    (outputs / "removed.png").unlink()
    with (outputs / ".batch-ledger").open("a") as ledger:
        ledger.write('\n{"job": "cut off by a cra')
    result = batch(inputs, outputs, MIRROR, "--resume")
    assert (result.returncode, "1 of 3 files were done already" in result.stdout) == (0, True)
    assert (outputs / "same.png").stat().st_ino == kept
    assert (gray(outputs / "changed.png").shape, gray(outputs / "removed.png").shape) == ((8, 8), (48, 64))
    assert "3 of 3 files were done" in batch(inputs, outputs, MIRROR, "--resume").stdout
    assert "3 of 3 files written" in batch(inputs, outputs, "gpuflip video-direction=vert", "--resume").stdout


def test_a_wrong_chain_is_one_error(tmp_path):
    save(tmp_path / "a.png")
    result = batch(tmp_path, tmp_path / "out", "gpucanny sgima=2")
    assert (result.returncode, result.stderr.count("sgima")) == (2, 1)


def wait_for_partial_files(folder, count):
    deadline = time.monotonic() + 100
    while len(list(folder.glob(".batch-*/*.mp4"))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def slowly(chain):
    return f"{chain} ! identity sleep-time=100000"


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_leaves_no_partial_file(tmp_path, ending):
    write_clip(tmp_path / "long.mp4", H264, "mp4mux", frames=300)
    process = subprocess.Popen(example("batch.py", tmp_path, tmp_path / "out", slowly(MIRROR)), env=HEADLESS,
                               preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL))
    wait_for_partial_files(tmp_path / "out", 1)
    process.send_signal(ending)
    assert process.wait(60) == 130
    assert not list((tmp_path / "out").iterdir())


@pytest.fixture
def cluster(tmp_path):
    """A scheduler that cannot import GStreamer, and two workers with nothing to restart a dead one. All are
    on the loopback interface."""
    pytest.importorskip("distributed")
    (tmp_path / "gi.py").write_text("raise ImportError('The scheduler has no GStreamer')")
    card = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard",
             "--scheduler-file", card]
    (tmp_path / "workers").mkdir()
    processes = [subprocess.Popen([sys.executable, "-m", "distributed.cli.dask_scheduler", "--port", "0",
                                   *local], env=HEADLESS | {"PYTHONPATH": str(tmp_path)}, cwd=tmp_path)]
    processes += [subprocess.Popen([sys.executable, "-m", "distributed.cli.dask_worker", *local, "--no-nanny",
                                    "--nthreads", "1", "--local-directory", tmp_path / "workers"],
                                   env=HEADLESS, cwd=tmp_path / "workers") for _ in range(2)]
    try:
        deadline = time.monotonic() + 100
        while not (card.exists() and card.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield json.loads(card.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_finishes_when_a_worker_dies(cluster, tmp_path):
    address, workers = cluster
    inputs, outputs = tmp_path / "in", tmp_path / "out"
    inputs.mkdir()
    write_clip(inputs / "0.mp4", H264, "mp4mux")
    for number in (1, 2, 3):
        os.link(inputs / "0.mp4", inputs / f"{number}.mp4")
    (inputs / "notes.txt").write_text("Not a picture.\n")
    save(inputs / "still.png")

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
    assert sorted(contents(outputs)) == [*(f"{number}.mp4" for number in range(4)), "still.png"]
    assert np.array_equal(gray(outputs / "still.png"), np.fliplr(marked()))
    for path in outputs.glob("*.mp4"):
        assert_looks_like(read_clip(path), np.stack([np.fliplr(marked())] * 10))
