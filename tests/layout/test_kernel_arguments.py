"""What kernels/embed.py makes of the kernel files."""
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "kernels"))
import embed  # noqa: E402

KERNEL = "KERNEL shift(GLOBAL int* values, int right, int down) {}\n"


def compiles(tmp_path, arguments):
    (tmp_path / "shift.cl").write_text(KERNEL)
    (tmp_path / "use.cpp").write_text(embed.header([embed.Flattened(tmp_path / "shift.cl")]) + f"""
        void use(const gpufilters::Buffer& memory) {{ gpufilters::kernel::Shift launch{{{arguments}}}; }}""")
    command = ["c++", "-std=c++20", "-fsyntax-only", "-I", ROOT / "plugin", tmp_path / "use.cpp"]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_a_launch_that_names_each_argument_compiles(tmp_path):
    assert compiles(tmp_path, ".values = memory, .right = 1, .down = 2")


@pytest.mark.parametrize("arguments", [
    "memory, 1, 2",
    ".values = memory, .down = 2, .right = 1",
    ".values = memory, .right = 1",
    ".values = memory, .right = 1, .down = 2.5",
])
def test_any_other_launch_does_not(tmp_path, arguments):
    assert not compiles(tmp_path, arguments)


@pytest.mark.parametrize("option", ["-DFIRST", "-UFIRST"])
def test_an_include_counts_in_whichever_branch_is_taken_and_lines_keep_their_numbers(tmp_path, option):
    (tmp_path / "mine.cl").write_text('#ifdef FIRST\n#include "arguments/count.h"\n#endif\n'
                                      '#include "arguments/count.h"\nCounting known;\nUnknown mistake;\n')
    compiler = subprocess.run(["cc", "-fsyntax-only", option, "-x", "c", "-"], capture_output=True, text=True,
                              input=embed.Flattened(tmp_path / "mine.cl").text)
    errors = [line for line in compiler.stderr.splitlines() if "error:" in line]
    assert len(errors) == 1 and errors[0].startswith("mine.cl:6:"), compiler.stderr
