import os
import re

import pytest

from clips import HEADLESS, example, run

PROGRAMS = {"c++": [os.environ.get("EMBED_EXAMPLE")], "python": example("embed.py")}
each_language = pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)


@each_language
def test_the_bar_turns_and_keeps_its_brightness(program):
    result = run(program)
    assert result.returncode == 0, result.stderr

    sizes = [(int(w), int(h)) for w, h in re.findall(r"bar (\d+)x(\d+)", result.stdout)]
    assert len(sizes) == 7
    assert (sizes[0], sizes[6]) == ((200, 20), (20, 200))
    assert sizes[3] == pytest.approx((220 / 2 ** 0.5, 220 / 2 ** 0.5), abs=2)

    means = [float(mean) for mean in re.findall(r"mean ([\d.]+)", result.stdout)]
    assert means == pytest.approx([255 * 200 * 20 / (320 * 240)] * 7, abs=0.2)


@each_language
def test_no_device_is_an_error_and_not_a_hang(program, tmp_path):
    result = run(program, HEADLESS | {"GST_GPUFILTERS_BACKEND": "opencl", "OCL_ICD_VENDORS": str(tmp_path)})
    assert result.returncode == 1
    assert "OpenCL" in result.stderr
