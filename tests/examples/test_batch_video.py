"""What the batch tool keeps of a clip, and what it makes of folders. FFmpeg makes and judges the clips."""
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from clips import EXAMPLES, HEADLESS, example, marked, run

sys.path += [str(EXAMPLES), str(EXAMPLES.parent / "tests/python")]
import folders  # noqa: E402
import ledger  # noqa: E402
from videos import counting_clip, ffmpeg, sound_of, times_of  # noqa: E402

HDR10 = ("-c:v libx265 -pix_fmt yuv420p10le -color_primaries bt2020 -color_trc smpte2084 "
         "-colorspace bt2020nc -x265-params colorprim=bt2020:transfer=smpte2084:"  # FFmpeg 7 needs both.
         "log-level=none:max-cll=900,300:"
         "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)")


def batch(folder, chain="gpuflip", *options):
    return run(example("batch.py", folder / "in", folder / "out", chain, *options))


def save(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(marked()).save(path)


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    (folder / "in").mkdir()
    ffmpeg(f"-ss 1 -i {counting_clip(folder / 'whole.mp4')} -c copy {folder}/in/trimmed.mp4")
    counting_clip(folder / "in/variable.mkv", "-vf select=lt(mod(n\\,10)\\,3) -vsync vfr")
    counting_clip(folder / "in/fields.mp4", "-flags +ildct+ilme -top 1 -frames:v 10")
    counting_clip(folder / "in/hdr.mp4", f"-frames:v 5 -an {HDR10}")
    result = batch(folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_a_trimmed_clip_keeps_its_sound(done):
    assert len(sound_of(done / "out/trimmed.mp4")) / 8000 == pytest.approx(3, abs=0.1)


def test_a_variable_rate_keeps_every_frame(done):
    got, want = (np.array(times_of(done / side / "variable.mkv")) for side in ("out", "in"))
    assert got - got[0] == pytest.approx(want - want[0], abs=0.004)


def test_each_field_becomes_a_frame(done):
    assert times_of(done / "out/fields.mp4") == pytest.approx(np.arange(20) / 50, abs=0.002)


def test_hdr10_keeps_its_levels(done):
    caps = run(f"gst-launch-1.0 -v filesrc location={done}/out/hdr.mp4 ! decodebin ! fakesink".split())
    assert all(field in caps.stdout for field in ("bt2100-pq", ")900:300", ":16450:10000000:50"))


def test_links_are_followed_and_a_broken_one_is_reported(tmp_path):
    save(tmp_path / "elsewhere/a.png")
    (tmp_path / "in").mkdir()
    for link, target in {"in/linked": "elsewhere", "elsewhere/circle": "in", "in/results": "out"}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    result = batch(tmp_path)
    assert (result.returncode, "results: No such file" in result.stderr) == (1, True)
    assert batch(tmp_path).returncode == 0
    assert list(tmp_path.glob("out/**/*.png")) == [tmp_path / "out/linked/a.png"]


def test_an_unreadable_folder_is_reported(tmp_path, monkeypatch):
    """No permission keeps root out, so the listing is made to fail."""
    def iterdir(folder):
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return map(folder.joinpath, os.listdir(folder))

    save(tmp_path / "a.png")
    save(tmp_path / "locked/b.png")
    monkeypatch.setattr(type(tmp_path), "iterdir", iterdir)
    failures = []
    found = folders.visible_files(tmp_path, lambda *failure: failures.append(failure))
    assert list(found) == [tmp_path / "a.png"]
    assert failures == [(tmp_path / "locked", "Permission denied")]


def test_resuming_sees_a_changed_file_that_the_chain_names(tmp_path):
    save(tmp_path / "in/a.png")
    cube = tmp_path / "my look.cube"
    for top, said in [(1, "1 of 1 files written"), (1, "done already"), (0.2, "1 of 1 files written")]:
        cube.write_text(f"LUT_1D_SIZE 2\n0 0 0\n{top} {top} {top}\n")
        assert said in batch(tmp_path, f'gpucolor lut="{cube}"', "--resume").stdout
    assert np.max(Image.open(tmp_path / "out/a.png")) == 51


def test_the_ledger_of_release_1_1_still_counts(tmp_path):
    save(tmp_path / "in/a.png")
    shutil.copytree(tmp_path / "in", tmp_path / "out")
    status = (tmp_path / "in/a.png").stat()
    job = json.dumps(["a.png", status.st_size, status.st_mtime_ns, "gpuflip", None])
    line = json.dumps({"job": job, "outputs": {"a.png": ledger.digest(tmp_path / "out/a.png")}})
    (tmp_path / "out/.batch-ledger").write_text("\n" + line)
    assert "done already" in batch(tmp_path, "gpuflip", "--resume").stdout
    assert batch(tmp_path, "gpuflip video-direction=vert").returncode == 0


def test_a_killed_runs_folder_goes_with_the_next_run_but_a_running_ones_stays(tmp_path):
    save(tmp_path / "in/a.png")
    slow = subprocess.Popen(example("batch.py", tmp_path / "in", tmp_path / "out",
                                    "identity sleep-time=99000000"),
                            env=HEADLESS)
    try:
        deadline = time.monotonic() + 100
        while not (staged := list(tmp_path.glob("out/.batch-????????"))):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert batch(tmp_path).returncode == 0 and staged[0].exists()
    finally:
        slow.send_signal(signal.SIGKILL)
        slow.wait()
    assert batch(tmp_path).returncode == 0
    assert sorted(os.listdir(tmp_path / "out")) == [".batch-ledger", "a.png"]
