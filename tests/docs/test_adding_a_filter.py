"""The contributors' walk-through compiles against today's headers."""
import shutil
import subprocess

import manual
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")


@pytest.fixture
def listings(tmp_path):
    for name, code in manual.listed_files("adding-a-filter.md").items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code)
    return tmp_path


def check_syntax(*arguments):
    command = [*arguments, "-fsyntax-only", "-I", manual.ROOT / "kernels"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("shape", ["-DCPU_SHAPE", "-UCPU_SHAPE"])
def test_the_kernel_compiles(listings, shape):
    check_syntax("clang", "-cl-std=CL1.2", shape, listings / "kernels/solarize.cl")


def test_the_filter_and_its_element_compile(listings):
    gstreamer = subprocess.check_output(["pkg-config", "--cflags", "gstreamer-video-1.0"], text=True).split()
    check_syntax("c++", "-std=c++20", *gstreamer, "-I", manual.ROOT / "plugin", "-I", listings / "plugin",
                 listings / "plugin/elements/solarize.cpp")
