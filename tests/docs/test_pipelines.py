"""Runs each gst-launch-1.0 command in the manual through a shell, with stand-ins for what a reader has.

A command may read the files of the `workplace`, and use `v4l2src`, `autovideosink` and `glimagesink`.
"""
import importlib.util
import itertools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys

import manual
import numpy as np
import pytest
from PIL import Image

FRAMES = "videotestsrc num-buffers=3 ! video/x-raw,format={},width=640,height=480,framerate=30/1"
RAW_CAMERA = FRAMES + " ! identity"
MJPEG_CAMERA = FRAMES.format("Y42B") + " ! jpegenc"
# Like an X11 window, it takes one format and converts nothing.
DISPLAY = "capsfilter caps=video/x-raw,format=BGRx ! filesink location=window-{}.raw"
GL_DISPLAY = "'video/x-raw(memory:GLMemory)' ! filesink location=texture.raw"
STILL = "videotestsrc num-buffers=1 pattern={} ! video/x-raw,format=RGBA,width=80,height=40 ! pngenc"
INPUTS = {"clip.mp4": FRAMES.format("I420") + " ! x264enc speed-preset=ultrafast ! mp4mux",
          "photo.jpg": "videotestsrc num-buffers=1 ! jpegenc",
          "logo.png": STILL.format("red"), "beach.png": STILL.format("blue"),
          "mask.png": STILL.format("white"),
          "frames.raw": FRAMES.format("GRAY16_LE")}
CALIBRATION = "K: [500, 0, 320, 0, 500, 240, 0, 0, 1]\nD: [-0.25, 0.06, 0, 0, 0]\n"

# The walk-through's element exists only in the build that its own test makes.
COMMANDS = [pytest.param(command, id=f"{page.stem}-{number}")
            for page in manual.PAGES if page.name != "adding-a-filter.md"
            for number, command in enumerate(manual.launch_commands(page), 1)]
RECIPES = manual.launch_commands(manual.ROOT / "docs/recipes.md")


def run(command, folder):
    result = subprocess.run(["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"], cwd=folder,
                            stdout=subprocess.PIPE, text=True, timeout=120)
    assert result.returncode == 0, result.stdout
    assert not re.search("WARNING(?!.*run on the processor)|CRITICAL", result.stdout), result.stdout
    return result.stdout


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name, source in INPUTS.items():
        run(f"gst-launch-1.0 {source} ! filesink location={name}", folder)
    return folder


@pytest.fixture
def workplace(inputs, tmp_path, monkeypatch):
    for name in INPUTS:
        (tmp_path / name).symlink_to(inputs / name)
    (tmp_path / "examples").symlink_to(manual.ROOT / "examples")
    (tmp_path / "camera.yml").write_text(CALIBRATION)
    (tmp_path / "warm.cube").write_text("LUT_1D_SIZE 2\n0.05 0 0\n1 1 0.9\n")
    (tmp_path / "negative.cl").write_text(manual.listings("gpukernel.md", "c")[0])
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def cuda_gpus():
    listing = subprocess.run([os.environ["GPUFILTERS_DEVICES"], "--json"], capture_output=True).stdout
    return sum(device["backend"] == "cuda" for device in json.loads(listing)["devices"])


@pytest.fixture(scope="session")
def may_decode_on_the_gpu(cuda_gpus):
    return cuda_gpus > 0 and subprocess.run(["gst-inspect-1.0", "--exists", "nvh264dec"]).returncode == 0


def skip_without_its_hardware(command, cuda_gpus):
    nvidia_elements = re.findall(r"! +((?:nv|cuda)\w+)", command)
    if not nvidia_elements and not re.search(r"=cuda\b|CUDAMemory", command):
        return
    needed = 1 + max(map(int, re.findall(r"device-index=(\d+)", command)), default=0)
    if cuda_gpus < needed or os.environ.get("GST_GPUFILTERS_BACKEND") == "opencl":
        pytest.skip(f"needs CUDA on {needed} NVIDIA GPU(s)")
    for element in nvidia_elements:
        if subprocess.run(["gst-inspect-1.0", "--exists", element]).returncode != 0:
            pytest.skip(f"needs {element}")


def with_stand_ins(command):
    windows = itertools.count()
    command = re.sub(r"num-buffers=\d{3,}", "num-buffers=3", command)
    command = re.sub(r"(video|gl)testsrc(?![^!]*num-buffers)", r"\g<0> num-buffers=3", command)
    if "glimagesink" in command:
        command = "GST_GL_PLATFORM=egl GST_GL_WINDOW=egl-device " + command
        command = command.replace("glimagesink", GL_DISPLAY)
    command = re.sub(r"v4l2src[^!]*(?=! +image/jpeg)", MJPEG_CAMERA + " ", command)
    asked = re.search(r"v4l2src[^!]*! video/x-raw,format=(\w+)", command)
    command = re.sub(r"v4l2src[^!]*", RAW_CAMERA.format(asked[1] if asked else "YUY2") + " ", command)
    # The test picture has no face.
    command = re.sub(r"facedetect[^!]*(! gpublur)", r"identity \1 regions='<200,80,240,280>'", command)
    command = command.replace("video-sink=autovideosink", 'video-sink="autovideosink"')
    return re.sub("autovideosink", lambda _: DISPLAY.format(next(windows)), command)


def test_the_headline_command_is_found():
    assert "gst-launch-1.0 v4l2src ! gpucanny ! autovideosink" in manual.launch_commands(manual.PAGES[0])


@pytest.mark.parametrize("command", COMMANDS)
def test_it_runs_and_fills_its_outputs(command, workplace, cuda_gpus):
    skip_without_its_hardware(command, cuda_gpus)
    command = with_stand_ins(command)
    run(command, workplace)
    for output in re.findall(r"filesink location=([^\s\"]+)", command):
        assert (workplace / output).stat().st_size > 0


def recipe(words):
    [command] = [command for command in RECIPES if words in command]
    return with_stand_ins(command)


@pytest.mark.parametrize("command", RECIPES, ids=range(1, len(RECIPES) + 1))
def test_a_recipe_crosses_the_bus_once_each_way(command, workplace, cuda_gpus, may_decode_on_the_gpu,
                                                monkeypatch):
    skip_without_its_hardware(command, cuda_gpus)
    monkeypatch.setenv("GST_GPUFILTERS_ACT_AS_GPU", "1")
    profiled = re.sub(r"\bgpu[a-z]+", r"\g<0> profile=true", with_stand_ins(command.partition("| grep")[0]))
    output = run(profiled.replace("gst-launch-1.0", "gst-launch-1.0 -m"), workplace)
    frames, uploads, downloads = ([int(count) for count in re.findall(rf" {field}=\(guint64\)(\d+)", output)]
                                  for field in ("frames", "uploads", "downloads"))
    assert len(frames) == profiled.count("profile=true")
    made = 3 if "gpucompositor" in command else frames[0]
    taken = min(made, 3) * max(command.count("v4l2src"), 1) + command.count("pngdec")
    shown = made * max(command.count("autovideosink"), 1)
    assert sum(uploads) in (taken, 0 if may_decode_on_the_gpu and "clip.mp4" in command else taken)
    assert sum(downloads) == shown or (sum(downloads) == 0 and cuda_gpus and "Memory" in profiled)


def last_window(command, folder):
    run(command, folder)
    return np.fromfile("window-0.raw", np.uint8).reshape(-1, 480, 640, 4)[-1, ..., 2::-1].astype(int)


def test_the_mixes_are_as_their_recipes_say(workplace):
    bars = last_window(with_stand_ins("gst-launch-1.0 v4l2src ! gpuscale ! autovideosink"), workplace)
    logo = last_window(recipe("logo.png"), workplace)
    assert np.abs(logo[30, 30] - (0.8 * np.array([255, 0, 0]) + 0.2 * bars[30, 30])).max() <= 2
    assert np.abs(logo[100:300] - bars[100:300]).max() <= 1

    keyed = last_window(recipe("beach.png"), workplace)
    assert bars[100, 320, 1] > 250 > 5 > bars[100, 320, 0] and keyed[100, 320].tolist() == [0, 0, 255]
    assert np.abs(keyed[100, 500] - bars[100, 500]).max() <= 2

    mask = np.zeros((8, 8), np.uint8)
    mask[:, :4] = 255
    (workplace / "mask.png").unlink()
    Image.fromarray(mask).save("mask.png")
    steps = np.abs(np.diff(last_window(recipe("mask.png"), workplace)[100], axis=0)).max(1)
    assert steps[:260].max() > 100 and steps[380:].max() < 30


def test_the_front_end_gives_a_letterboxed_batch(workplace, may_decode_on_the_gpu, monkeypatch):
    pytest.importorskip("gpufilters")
    monkeypatch.setenv("GST_GPUFILTERS_ACT_AS_GPU", "1")
    # NumPy stands in where there is no PyTorch.
    torch = "" if importlib.util.find_spec("torch") else "import sys, numpy; sys.modules['torch'] = numpy\n"
    (workplace / "program.py").write_text(
        torch + manual.listings("recipes.md", "python")[0] + "\n"
        "assert tuple(batch.shape) == (1, 3, 640, 640) and round(255 * float(batch[0, 1, 79, 9])) == 0x72\n"
        "assert batch[0, :, 80, 9].min() > 0.95\n"
        f"assert frames.transfers.uploads in {[0, 3] if may_decode_on_the_gpu else [3]}\n"
        "assert frames.transfers.downloads == 0")
    run(f"{sys.executable} program.py", workplace)


def test_the_readmes_program_records_a_mosaic(workplace):
    gpufilters = pytest.importorskip("gpufilters")
    [program] = manual.listings("../README.md", "python")
    assert len(program.splitlines()) <= 10
    for name in ("door", "yard", "hall", "gate"):
        (workplace / f"{name}.mp4").symlink_to("clip.mp4")
    (workplace / "program.py").write_text(program + "assert batch.shape == (4, 3, 640, 640)")
    assert run(f"{sys.executable} program.py", workplace).count("Warning") == 0
    assert [frame.shape for frame in gpufilters.read("wall.mp4")] == 3 * [(1080, 1920, 3)]


def test_the_batch_tools_command_cleans_a_folder(workplace):
    pytest.importorskip("gpufilters")
    (workplace / "scans").mkdir()
    shutil.copy("photo.jpg", "scans")
    run(f"{sys.executable} {manual.command('examples.md', 'examples/batch.py scans')}", workplace)
    assert [Image.open(path).mode for path in workplace.glob("clean/*.png")] == ["1"]


def test_the_cameras_command_records_a_mosaic(workplace):
    pytest.importorskip("gpufilters")
    # Files stand in for the cameras, and the model would be downloaded.
    command = re.sub(r"rtsp://\S+", "clip.mp4", manual.command("examples.md", "examples/cameras.py"))
    assert "3 mosaics" in run(f"{sys.executable} {re.sub('--model [^ ]+', '', command)}", workplace)
    assert (workplace / "watch.mp4").stat().st_size > 0


def test_the_clusters_commands_filter_a_folder(workplace):
    pytest.importorskip("gpufilters")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    lines = [line.replace("10.0.0.1", "127.0.0.1").replace(":8786", f":{port}").replace("/data/", "")
             for line in manual.commands(manual.ROOT / "docs/examples.md") if "10.0.0.1" in line]
    scheduler, worker, _, tool = lines
    (workplace / "clips").mkdir()
    shutil.copy("photo.jpg", "clips")
    local = "--no-dashboard --dashboard-address 127.0.0.1:0"
    servers = [subprocess.Popen(line, shell=True, start_new_session=True)
               for line in (f"{scheduler} --port {port} {local}", f"{worker} --host 127.0.0.1 {local}")]
    try:
        run(f"{sys.executable} {tool}", workplace)
    finally:
        for server in servers:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()
    assert (workplace / "edges/photo.jpg").stat().st_size > 0


def test_a_seek_shows_a_change_while_paused(workplace):
    (workplace / "program.py").write_text(f"""
import gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch("filesrc location=clip.mp4 ! decodebin ! gpucanny name=canny ! appsink name=sink")
canny = pipeline.get_by_name("canny")
def shown():
    buffer = pipeline.get_by_name("sink").emit("try-pull-preroll", 100 * Gst.SECOND).get_buffer()
    return buffer.pts, buffer.extract_dup(0, buffer.get_size())
pipeline.set_state(Gst.State.PAUSED)
before = shown()
pipeline.get_state(Gst.CLOCK_TIME_NONE)
{manual.listings("recipes.md", "python")[1]}
after = shown()
pipeline.set_state(Gst.State.NULL)
assert after[0] == before[0] and after[1] != before[1]""")
    run(f"{sys.executable} program.py", workplace)


def test_the_recordings_are_as_their_recipes_say(workplace):
    run(recipe("jpegenc"), workplace)
    assert np.median(Image.open("edges.jpg").convert("L")) == 0

    cropping = re.sub("filesrc.*decodebin", FRAMES.format("RGB"), recipe("videocrop")) + " -v"
    assert "profile=(string)high," in run(cropping, workplace)
