from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpufilters
from pictures import noise


@pytest.fixture(scope="module")
def mirror():
    with gpufilters.Chain("gpuflip") as chain:
        yield chain


@pytest.mark.parametrize("shape, dtype, format", [
    ((7, 9), np.uint8, "GRAY8"), ((1, 1), np.uint8, "GRAY8"), ((5, 3), np.uint8, "GRAY8"),
    ((6, 7, 3), np.uint8, "RGB"),
    ((3, 3, 3), np.uint8, "RGB"), ((480, 641, 4), np.uint8, "RGBA"), ((5, 7), np.uint16, "GRAY16_LE"),
])
def test_one_chain_takes_each_usual_array_in_turn(mirror, shape, dtype, format):
    picture = noise(*shape, dtype=dtype)
    frame = mirror(picture)
    assert (frame.format, frame.shape, frame.time, np.asarray(frame).dtype) == (format, shape, None, dtype)
    np.testing.assert_array_equal(frame, picture[:, ::-1])


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDlpack])
@pytest.mark.parametrize("view", [
    lambda a: a[::-1], lambda a: a[:, ::-1], lambda a: a[..., ::-1], lambda a: a[1:-2:3, 3::2],
    np.asfortranarray,
    lambda a: a[..., 1], lambda a: a.transpose(1, 0, 2), lambda a: a[4:5], lambda a: a[:, 4:5],
])
def test_any_strides_do(mirror, view, wrap):
    picture = view(noise(20, 30, 3))
    np.testing.assert_array_equal(mirror(wrap(picture)), picture[:, ::-1])


def test_so_do_broadcasts_the_other_byte_order_and_frames(mirror):
    deep = noise(5, 7, dtype=np.uint16)
    np.testing.assert_array_equal(mirror(deep.astype(">u2")), deep[:, ::-1])
    np.testing.assert_array_equal(mirror(np.broadcast_to(deep[0], (5, 7))), [deep[0, ::-1]] * 5)
    np.testing.assert_array_equal(mirror(mirror(deep)), deep)


def test_formats_can_be_named():
    picture = noise(6, 10, 3)
    planar = gpufilters.Chain("gpuscale", input="BGR", output="RGBP")(picture)
    np.testing.assert_array_equal(planar, picture[..., ::-1].transpose(2, 0, 1))
    np.testing.assert_array_equal(gpufilters.Chain("gpuscale", input="RGBP", output="BGR")(planar), picture)
    deep = gpufilters.Chain("gpuscale", output="GRAY16")(picture[..., 0])
    np.testing.assert_array_equal(deep, picture[..., 0] * np.uint16(257))
    red = np.tile(np.uint8([[200, 0], [0, 0]]), (4, 4))
    chain = gpufilters.Chain("gpudebayer method=bilinear", input="rggb")
    assert np.asarray(chain(red)).tolist() == [[[200, 0, 0]] * 8] * 8


@pytest.mark.parametrize("description", [
    "queue ! gpuflip ! queue", "videoflip video-direction=horiz", "gpuflip ! video/x-raw,format=BGRx",
    "gpuflip ! identity",
])
def test_other_elements_may_take_part(description):
    picture = noise(6, 10, 3)
    np.testing.assert_array_equal(gpufilters.Chain(description)(picture), picture[:, ::-1])


def test_results_stay_and_the_input_may_change_at_once(mirror):
    pictures = noise(40, 240, 320)
    scratch = np.empty_like(pictures[0])
    results = []
    for picture in pictures:
        scratch[:] = picture
        results.append(mirror(scratch))
    np.testing.assert_array_equal(np.stack(results), pictures[:, :, ::-1])


def test_threads_may_share_a_chain(mirror):
    pictures = [noise(20 + i % 3, 30, seed=i) for i in range(60)]
    with ThreadPoolExecutor(4) as pool:
        for picture, frame in zip(pictures, pool.map(mirror, pictures)):
            np.testing.assert_array_equal(frame, picture[:, ::-1])


def test_settings_change_all_at_once_or_not_at_all():
    picture = noise(8, 12)
    chain = gpufilters.Chain("gpubinarize name=cut ! gpuwarp interpolation=nearest")
    chain.set("cut", threshold=np.int64(40), invert=True, method="fixed")
    for wrong in ({"threshold": 256}, {"threshold": 1.5}, {"method": "best"}, {"colour": 1},
                  {"current_threshold": 1}):
        with pytest.raises(gpufilters.ArgumentError, match="gst-inspect-1.0 gpubinarize"):
            chain.set("cut", invert=False, **wrong)
    with pytest.raises(gpufilters.ArgumentError, match="name=other"):
        chain.set("other", invert=False)
    np.testing.assert_array_equal(chain(picture), np.where(picture > 40, 0, 255))
    assert (chain.get("cut", "current_threshold"), chain.get("cut", "method")) == (40, "fixed")

    chain.set("cut", invert=None)
    chain.set("gpuwarp", matrix=np.array([[1, 0, -2], [0, 1, 0], [0, 0, 1]]), width=10)
    with pytest.warns(RuntimeWarning, match="corners"):
        chain.set("gpuwarp", corners=[1, 2, 3])
    np.testing.assert_array_equal(chain(picture), np.where(picture[:, 2:] > 40, 255, 0))


@pytest.mark.parametrize("array, words", [
    (np.zeros((4, 4), np.float32), r"dtype float32 .* uint8 \(h, w\) for GRAY8"),
    (np.zeros((4, 4, 3), np.uint16), "input="),
    (np.zeros((4, 4, 2), np.uint8), r"\(4, 4, 2\)"),
    (np.zeros(4, np.uint8), r"\(4,\)"),
    (np.zeros((0, 4), np.uint8), "1 to 16384"),
    (np.zeros((1, 16385), np.uint8), "1 to 16384"),
    (OnlyDlpack(np.zeros((4, 4), np.int8)), "dtype int8"),
    (None, "dtype object"),
])
def test_a_wrong_array_is_an_error_that_says_what_to_change(mirror, array, words):
    with pytest.raises(gpufilters.ArgumentError, match=words):
        mirror(array)
    np.testing.assert_array_equal(mirror(np.uint8([[1, 2]])), [[2, 1]])


@pytest.mark.parametrize("description, input, wrong, words", [
    ("gpudebayer", "rggb", (1, 1), "at least 2x2"),
    ("gpuflip ! video/x-raw,width=8", None, (4, 4), "4x4 GRAY8"),
])
def test_a_chain_works_again_after_an_elements_error(description, input, wrong, words):
    chain = gpufilters.Chain(description, input=input)
    for _ in range(2):
        with pytest.raises(gpufilters.Error, match=words):
            chain(np.zeros(wrong, np.uint8))
        assert np.all(np.asarray(chain(np.full((8, 8), 77, np.uint8))) == 77)


def test_a_wrong_chain_is_an_error_at_once():
    for arguments, words in [(["gpuflop"], "gpuflop"), (["videotestsrc ! gpuflip"], "link"), ([" "], "empty"),
                             (["gpuflip", "NV12"], "Use one of"), (["gpuflip", None, "rggb"], "Use one of"),
                             (["gpuwarp calibration-file=/no/camera.yml"], "/no/camera.yml")]:
        with pytest.raises(gpufilters.Error, match=words):
            gpufilters.Chain(*arguments)


def test_a_closed_chain_says_so_and_its_frames_stay():
    with gpufilters.Chain("gpuflip") as chain:
        frame = chain(np.uint8([[1, 2]]))
    with pytest.raises(gpufilters.Error, match="closed"):
        chain(frame)
    np.testing.assert_array_equal(frame, [[2, 1]])
