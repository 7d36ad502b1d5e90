"""The manual's whole programs run as they are."""
import re
from pathlib import Path

import pytest

from videos import counting_clip

PAGE = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def test_each_program_runs(tmp_path, monkeypatch):
    if not PAGE.exists():
        pytest.skip("the tests have been moved out of the checkout")
    programs = re.findall(r"^```python\n(import .*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL)
    assert len(programs) >= 2
    monkeypatch.chdir(tmp_path)
    counting_clip("in.mp4")
    for program in programs:
        exec(program, {})
