"""A new build folder of ./run gets CUDA code only for the machine's own GPUs."""
import os
import subprocess
from pathlib import Path

import pytest

RUN = Path(__file__).resolve().parents[2] / "run"


@pytest.mark.parametrize("gpus, asked, wanted", [
    (None, "", ["-Dcuda=disabled"]),
    (None, "-Dcuda=enabled", ["-Dcuda=enabled"]),
    ("9.0", "", ["-Dgpu_architectures=90"]),
    ("12.0 8.6 8.6 6.1", "", ["-Dgpu_architectures=86,120"]),
    ("13.0", "", ["-Dgpu_architectures=75"]),
    ("9.0", "-Dgpu_architectures=80", ["-Dgpu_architectures=80"]),
])
def test_the_demo_builds_for_this_machine(tmp_path, gpus, asked, wanted):
    if gpus is None and not asked and Path("/dev/nvmap").exists():
        wanted = []
    programs = {"dpkg-query": "echo installed", "meson": 'echo "$@"; exit 1',
                "nvcc": "printf 'compute_%s\\n' 61 75 86 90 120",
                "nvidia-smi": f"printf '%s\\n' {gpus}" if gpus else "exit 9"}
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "BUILD_DIR": str(tmp_path / "build"),
                   "MESON_OPTIONS": asked, "UNITY_BUILD": "0"}
    ran = subprocess.run([RUN, "demo"], env=environment, capture_output=True, text=True)
    assert [word for word in ran.stderr.split() if word.startswith("-D")] == wanted
