import os

import numpy as np
import pytest

import gpufilters
from pictures import noise, output_of
from videos import counting_clip, decoded, ffmpeg, numbers, probe, sound_of, times_of, tone_in

SUFFIXES = [".mp4", ".mov", ".mkv", ".webm"]


def copy(source, target, **part):
    with gpufilters.read(source, **part) as video, gpufilters.write(target, audio=source) as out:
        for frame in video:
            out.write(frame)
    return target


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_arrays_keep_their_colours_at_30_a_second_and_an_odd_size_is_padded(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    with gpufilters.write(path) as out:
        for _ in range(3):
            out.write(np.full((47, 63, 3), (200, 30, 90), np.uint8))
    np.testing.assert_allclose(decoded(path), np.full((3, 48, 64, 3), (200, 30, 90)), atol=4)
    assert times_of(path) == pytest.approx(np.arange(3) / 30, abs=0.002)
    assert probe(path, "stream=pix_fmt") == ["yuv420p"] and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_sound_stays_in_step_with_the_whole_and_with_a_part(tmp_path, suffix):
    clip = counting_clip(tmp_path / "a.mp4")
    for part, frames, tone in [({}, range(100), (2, 3)),
                               ({"start": 1.6, "stop": 3.6}, range(40, 90), (0.4, 1.4))]:
        path = copy(clip, tmp_path / f"b{suffix}", **part)
        assert numbers(decoded(path)) == pytest.approx(list(frames), abs=1)
        lead = float(probe(path, "stream=start_time", "a:0")[0]) - times_of(path)[0]
        assert np.add(tone_in(path), lead) == pytest.approx(tone, abs=0.03)
        assert len(sound_of(path)) / 8000 == pytest.approx(len(frames) / 25, abs=0.1)


def test_a_trimmed_clip_keeps_all_its_sound(tmp_path):
    ffmpeg(f"-ss 1 -i {counting_clip(tmp_path / 'a.mp4')} -c copy {tmp_path}/trimmed.mp4")
    path = copy(tmp_path / "trimmed.mp4", tmp_path / "b.mp4")
    assert (len(times_of(path)), len(sound_of(path)) / 8000) == (75, pytest.approx(3, abs=0.1))
    assert tone_in(path) == pytest.approx((1, 2), abs=0.03)


def test_a_variable_rate_keeps_its_times_and_the_file_may_be_the_source(tmp_path):
    clip = counting_clip(tmp_path / "a.mp4", "-vf select=lt(mod(n\\,10)\\,3) -vsync vfr")
    times = times_of(clip)
    clip.chmod(0o640)
    assert times_of(copy(clip, clip)) == pytest.approx(times, abs=0.002) and len(times) == 30
    assert clip.stat().st_mode & 0o777 == 0o640


def test_a_rate_replaces_the_frames_own_and_another_size_is_fitted(tmp_path):
    with gpufilters.write(tmp_path / "a.mp4", fps=5) as out:
        out.write(next(gpufilters.read(counting_clip(tmp_path / "in.mp4"), start=2)))
        out.write(np.full((20, 10), 255, np.uint8))
    assert times_of(tmp_path / "a.mp4") == pytest.approx([0, 0.2])
    assert decoded(tmp_path / "a.mp4")[1, 24, [4, 32, 60], 1] == pytest.approx([0, 255, 0], abs=6)


def test_quality_costs_bytes(tmp_path):
    for quality in (20, 90):
        with gpufilters.write(tmp_path / f"{quality}.mp4", quality=quality) as out:
            out.write(noise(64, 64))
    assert (tmp_path / "90.mp4").stat().st_size > 1.5 * (tmp_path / "20.mp4").stat().st_size


@pytest.mark.parametrize("failure", [KeyError, KeyboardInterrupt])
def test_a_failure_keeps_the_old_file_and_the_work_so_far(tmp_path, failure):
    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(failure), gpufilters.write(tmp_path / "a.mp4") as out:
        for _ in range(10):
            out.write(noise(48, 64))
        raise failure
    assert (tmp_path / "a.mp4").read_text() == "old" and len(times_of(tmp_path / "a.partial.mp4")) == 10
    assert len(os.listdir(tmp_path)) == 2


def test_a_disk_that_takes_no_more_harms_no_file(tmp_path):
    (tmp_path / "a.mp4").write_text("old")
    said = output_of(f"""
        import resource
        try:
            with gpufilters.write("{tmp_path}/a.mp4", quality=100) as out:
                for seed in range(99):
                    out.write(numpy.random.default_rng(seed).integers(0, 256, (240, 320), numpy.uint8))
                    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        except gpufilters.Error as error:
            print(error)
    """)
    assert "a.mp4" in said and os.listdir(tmp_path) == ["a.mp4"] and (tmp_path / "a.mp4").read_text() == "old"


@pytest.mark.parametrize("name, settings, words", [
    ("a.avi", {}, ".webm"), ("no/a.mp4", {}, "No such"), ("a.mp4", {"fps": 0}, "fps"),
    ("a.mp4", {"audio": "absent.mp4"}, "absent.mp4"), ("a.mp4", {}, "no frame")])
def test_a_mistake_raises_and_leaves_nothing(tmp_path, name, settings, words):
    with pytest.raises(gpufilters.Error, match=words):
        gpufilters.write(tmp_path / name, **settings).close()
    assert not os.listdir(tmp_path)
