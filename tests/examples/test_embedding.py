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


@pytest.mark.parametrize("backend", ["cuda", "opencl"])
def test_an_applications_kernel_runs_between_two_filters(backend, tmp_path):
    program = os.environ.get("OWN_KERNEL_" + backend.upper()) or pytest.skip("the example was not built")
    caps = "video/x-raw,format=GRAY8,width=640,height=480,framerate=30/1"
    plain = run(f"gst-launch-1.0 videotestsrc pattern=ball num-buffers=30 ! {caps} "
                f"! gpucanny backend={backend} ! gpuflip backend={backend} "
                f"! filesink location={tmp_path}/plain.raw".split())
    result = run([program, tmp_path / "inverted.raw"])
    if "No usable device" in plain.stderr:
        assert (result.returncode, "No usable device" in result.stderr) == (1, True)
        pytest.skip(f"there is no {backend} device")
    assert result.returncode == 0, result.stderr
    edges = (tmp_path / "plain.raw").read_bytes()
    assert len(edges) == 30 * 640 * 480 and 255 in edges
    assert (tmp_path / "inverted.raw").read_bytes() == edges.translate(bytes(range(255, -1, -1)))


def test_frames_and_boxes_become_a_models_input():
    result = run([os.environ.get("MODEL_INPUT") or pytest.skip("the example was not built")])
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == ["1.0 -1.0 -1.0 at 320,240", "1.0 -1.0 -1.0 at 130,100"] * 3
