"""The chart's clipping bars light where gpuhistogram's page says that they do."""
import subprocess

import numpy as np
import pytest

WIDTH, HEIGHT, MARGIN = 480, 270, 8
LIMITED, FULL = "bt601", "1:4:0:0"


@pytest.mark.parametrize("colorimetry, level, lit", [
    (LIMITED, 4, "left"), (LIMITED, 16, "left"), (LIMITED, 17, ""), (LIMITED, 234, ""),
    (LIMITED, 235, "right"), (FULL, 0, "left"), (FULL, 16, ""), (FULL, 235, ""), (FULL, 255, "right")])
def test_a_bar_lights_for_a_clipped_frame(colorimetry, level, lit, tmp_path):
    np.repeat(np.uint8([level, 128, 128]), WIDTH * HEIGHT).tofile(tmp_path / "frame")
    pipeline = (f"filesrc location=frame ! rawvideoparse format=y444 width={WIDTH} height={HEIGHT} "
                f"colorimetry={colorimetry} ! gpuhistogram channels=yuv chart=full "
                "! video/x-raw,format=GRAY8 ! filesink location=chart")
    subprocess.run(["gst-launch-1.0", "-q", *pipeline.split()], cwd=tmp_path, check=True, timeout=120)
    row = np.fromfile(tmp_path / "chart", np.uint8).reshape(HEIGHT, WIDTH)[HEIGHT // 2]
    assert (row[:MARGIN].max() > 128, row[-MARGIN:].max() > 128) == (lit == "left", lit == "right")
