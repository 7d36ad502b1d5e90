"""Makes and inspects video files with FFmpeg, as a second opinion."""
import shutil
import subprocess

import numpy as np
import pytest


def _output_of(program, arguments):
    if not shutil.which(program):
        pytest.skip("FFmpeg is not installed")
    return subprocess.run([program, "-v", "error", *arguments.split()], check=True, timeout=120,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout


def ffmpeg(arguments):
    return _output_of("ffmpeg", "-y " + arguments)


def probe(path, entries, stream="v:0"):
    found = _output_of("ffprobe",
                       f"-select_streams {stream} -show_entries {entries} -of default=nw=1:nk=1 {path}")
    return found.decode().split()


def times_of(path):
    return [float(time) for time in probe(path, "frame=best_effort_timestamp_time")]


def decoded(path):
    width, height = map(int, probe(path, "stream=width,height"))
    raw = ffmpeg(f"-i {path} -vsync 0 -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -")
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def sound_of(path):
    """8000 samples a second."""
    return np.frombuffer(ffmpeg(f"-i {path} -vn -ac 1 -ar 8000 -f f32le -"), "<f4")


def counting_clip(path, options=""):
    """Four seconds at 25 a second, whose frames `numbers` tells apart. A tone sounds in the third second."""
    ffmpeg("-f lavfi -i color=s=64x48:r=25:d=4,format=yuv420p,geq=16+2*N:128:128 "
           "-f lavfi -i aevalsrc=sin(3000*t)*between(t\\,2\\,3):d=4 "
           f"-pix_fmt yuv420p -crf 1 -g 30 {options} {path}")
    return path


def numbers(frames):
    return [round(np.asarray(frame).mean() * 219 / 255 / 2) for frame in frames]


def tone_in(path):
    """When it starts and ends."""
    return tuple(np.flatnonzero(np.abs(sound_of(path)) > 0.4)[[0, -1]] / 8000)
