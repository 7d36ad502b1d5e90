import pickle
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
    "queue ! gpuflip ! queue", "videoflip video-direction=horiz", "gpuflip ! identity",
    "gpuflip ! video/x-raw,format=BGRx ! identity",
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
    with pytest.raises(gpufilters.ArgumentError, match="corners"):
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


def test_a_frame_brings_its_format_and_the_last_caps_choose_the_results():
    red = next(gpufilters.frames("videotestsrc pattern=red ! video/x-raw,format=BGR,width=8,height=8"))
    assert np.asarray(gpufilters.Chain("gpuflip")(red))[0, 0].tolist() == [0, 0, 255]
    got = gpufilters.Chain("gpuscale ! video/x-raw,format=RGBP")(red)
    assert (got.format, got.time, np.asarray(got)[:, 0, 0].tolist()) == ("RGBP", red.time, [255, 0, 0])


def test_a_pickled_chain_keeps_its_settings():
    chain = gpufilters.Chain("gpubinarize method=fixed", output="GRAY8")
    chain.set("gpubinarize", threshold=40.0)
    picture = noise(8, 12)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(chain))(picture), np.where(picture > 40, 255, 0))


@pytest.mark.parametrize("description, words",
                         [("gpublur sigma=40", "32"), ("gpuflip ! gpublur size = -7", "255")])
def test_a_value_out_of_range_raises_with_the_range(description, words):
    with pytest.raises(gpufilters.Error, match=words):
        gpufilters.Chain(description)


@pytest.mark.parametrize("dropper", ["valve drop=true", "identity drop-probability=1 ! queue"])
def test_a_chain_that_gives_no_frame_says_so(dropper):
    with pytest.raises(gpufilters.Error, match="no frame"):
        gpufilters.Chain(f"gpuflip ! {dropper}")(noise(4, 4))


def test_a_list_may_be_any_iterable_but_not_of_another_shape():
    chain = gpufilters.Chain("gpublur where=inside method=fill margin=0")
    chain.set("gpublur", regions=iter([(1, 2, 3, 4)]))
    for wrong in (np.ones((4, 5)), [[1, 2, 10, 10], [20, 20, -1, 5]], [[1, 2, 3, 4], [1]]):
        with pytest.raises(gpufilters.ArgumentError):
            chain.set("gpublur", margin=0.5, regions=wrong)
    assert np.argwhere(np.asarray(chain(noise(9, 9) | 1)) == 0)[[0, -1]].tolist() == [[2, 1], [5, 3]]


def test_boxes_follow_their_picture_and_leave_with_it():
    chain = gpufilters.Chain("gpublur where=inside method=fill margin=0 ! gpuflip")
    got = chain(noise(30, 50) | 1, boxes=np.float32([[10.5, 2, 19.2, 99]]), labels=["<b>é"],
                confidences=[0.5])
    assert got.boxes == [gpufilters.Box(30, 2, 40, 30, "<b>é", 0.5)]
    assert (np.asarray(got) == 0).sum() == 280 and not np.asarray(got)[2:, 30:40].any()
    assert gpufilters.Chain("gpuflip")(got).boxes[0][:4] == (10, 2, 20, 30)
    assert np.asarray(chain(noise(30, 50) | 1)).all()  # An array is no later frame of the same video.


@pytest.mark.parametrize("marks", [
    {"boxes": np.ones((4, 5))}, {"boxes": [[50, 50, 20, 60]]}, {"boxes": [[0, 0, np.nan, 9]]},
    {"boxes": [[0, 0, 1, 1]], "labels": ["a", "b"]}, {"labels": ["a"]}])
def test_boxes_that_could_be_misread_raise(mirror, marks):
    with pytest.raises(gpufilters.ArgumentError):
        mirror(noise(8, 8), **marks)


def test_what_elements_find_is_on_the_frame():
    picture = np.zeros((40, 60), np.uint8)
    picture[10:20, 30:50] = 255
    got = gpufilters.Chain("gpuhistogram channels=luma attach-meta=true ! gpublobs")(picture)
    assert [(*box[:4], box.area) for box in got.boxes] == [(30, 10, 50, 20, 200)]
    assert got.histogram["luma"][255] == 200


def test_a_compositor_takes_several_inputs_each_with_its_boxes():
    wall = gpufilters.Chain("gpucompositor layout=grid ! video/x-raw,width=32,height=16")
    tiles = [np.full((8, 16, 3), 50 * (number + 1), np.uint8) for number in range(4)]
    got = wall(tiles, boxes=[None, None, None, [[2, 2, 6, 4]]])
    assert np.asarray(got)[::8, ::16, 0].tolist() == [[50, 100], [150, 200]]
    assert [box[:4] for box in got.boxes] == [(18, 10, 22, 12)]
    tiles[1:3] = None, np.full((16, 32, 3), 9, np.uint8)
    for _ in range(2):
        assert np.asarray(wall(*tiles))[::8, ::16, 0].tolist() == [[50, 0], [9, 200]]
