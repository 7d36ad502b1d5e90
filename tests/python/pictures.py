"""Arrays, files and programs for the tests."""
import os
import subprocess
import sys
import textwrap

import numpy as np


def noise(*shape, dtype=np.uint8, seed=0):
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max + 1, shape, dtype)


def clip(path, pictures, format="rgb"):
    """A source of the pictures, whose rows are whole words, at 25 frames a second."""
    pictures.tofile(path)
    return (f"filesrc location={path} ! rawvideoparse format={format} width={pictures.shape[2]} "
            f"height={pictures.shape[1]} framerate=25/1")


def program(text, **variables):
    command = [sys.executable, "-u", "-c", "import gpufilters, numpy\n" + textwrap.dedent(text)]
    return subprocess.Popen(command, env={**os.environ, **variables}, stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, text=True)


def output_of(text, **variables):
    child = program(text, **variables)
    output, errors = child.communicate(timeout=240)
    assert (child.returncode, errors) == (0, "")
    return output.strip()
