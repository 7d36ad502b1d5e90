"""Runs each gst-launch-1.0 command in the manual through a shell, with stand-ins for what a reader has.

A command may read `clip.mp4` and `photo.jpg`, and use `v4l2src`, `autovideosink` and `glimagesink`.
"""
import itertools
import json
import os
import re
import subprocess

import manual
import pytest

FRAMES = "videotestsrc num-buffers=3 ! video/x-raw,format={},width=640,height=480,framerate=30/1"
RAW_CAMERA = FRAMES.format("YUY2") + " ! identity"
MJPEG_CAMERA = FRAMES.format("Y42B") + " ! jpegenc"
# Like an X11 window, it takes one format and converts nothing.
DISPLAY = "video/x-raw,format=BGRx ! filesink location=window-{}.raw"
GL_DISPLAY = "'video/x-raw(memory:GLMemory)' ! filesink location=texture.raw"
INPUTS = {"clip.mp4": FRAMES.format("I420") + " ! x264enc speed-preset=ultrafast ! mp4mux",
          "photo.jpg": "videotestsrc num-buffers=1 ! jpegenc"}
CALIBRATION = "K: [500, 0, 320, 0, 500, 240, 0, 0, 1]\nD: [-0.25, 0.06, 0, 0]\n"

COMMANDS = [pytest.param(command, id=f"{page.stem}-{number}")
            for page in manual.PAGES for number, command in enumerate(manual.launch_commands(page), 1)]


def run(command, folder):
    result = subprocess.run(["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"], cwd=folder,
                            stdout=subprocess.PIPE, text=True, timeout=120)
    assert result.returncode == 0, result.stdout
    assert not re.search("WARNING(?!.*run on the processor)|CRITICAL", result.stdout), result.stdout


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name, source in INPUTS.items():
        run(f"gst-launch-1.0 {source} ! filesink location={name}", folder)
    return folder


@pytest.fixture(scope="session")
def cuda_gpus():
    listing = subprocess.run([os.environ["GPUFILTERS_DEVICES"], "--json"], capture_output=True).stdout
    return sum(device["backend"] == "cuda" for device in json.loads(listing)["devices"])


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
    command = re.sub(r"(video|gl)testsrc(?![^!]*num-buffers)", r"\g<0> num-buffers=3", command)
    if "glimagesink" in command:
        command = "GST_GL_PLATFORM=egl GST_GL_WINDOW=egl-device " + command
        command = command.replace("glimagesink", GL_DISPLAY)
    command = re.sub(r"v4l2src[^!]*(?=! +image/jpeg)", MJPEG_CAMERA + " ", command)
    command = re.sub(r"v4l2src[^!]*", RAW_CAMERA + " ", command)
    return re.sub("autovideosink", lambda _: DISPLAY.format(next(windows)), command)


def test_the_headline_command_is_found():
    assert "gst-launch-1.0 v4l2src ! gpucanny ! autovideosink" in manual.launch_commands(manual.PAGES[0])


@pytest.mark.parametrize("command", COMMANDS)
def test_it_runs_and_fills_its_outputs(command, inputs, cuda_gpus, tmp_path):
    skip_without_its_hardware(command, cuda_gpus)
    for name in INPUTS:
        (tmp_path / name).symlink_to(inputs / name)
    (tmp_path / "camera.yml").write_text(CALIBRATION)
    command = with_stand_ins(command)
    run(command, tmp_path)
    for output in re.findall(r"filesink location=(\S+)", command):
        assert (tmp_path / output).stat().st_size > 0
