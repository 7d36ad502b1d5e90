import pickle

import numpy as np
import pytest
from PIL import Image

import gpufilters
from pictures import noise
from videos import ffmpeg

MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
PICTURE = np.asarray(Image.fromarray(noise(40, 70, 3)).resize((500, 281), Image.BICUBIC))


def levels(batch):
    return (np.asarray(batch).astype(float).transpose(0, 2, 3, 1) * STD + MEAN) * 255


def resized(picture, width, height, method=Image.BILINEAR):
    """In floats, so that it is not rounded between its passes."""
    return np.dstack([Image.fromarray(np.float32(plane)).resize((width, height), method)
                      for plane in np.atleast_3d(picture).transpose(2, 0, 1)]).clip(0, 255)


@pytest.mark.parametrize("dtype", ["float32", np.float16])
def test_a_classifiers_input_is_torchvisions(dtype):
    prepare = gpufilters.Preprocess(224, fit="crop", resize=256, mean=MEAN, std=STD, dtype=dtype)
    batch = pickle.loads(pickle.dumps(prepare))([PICTURE, np.rot90(PICTURE)])
    assert (np.asarray(batch).dtype, batch.shape, len(batch)) == (dtype, (2, 3, 224, 224), 2)
    np.testing.assert_allclose(levels(batch), [resized(PICTURE, 455, 256)[16:240, 116:340],
                                               resized(np.rot90(PICTURE), 256, 455)[116:340, 16:240]], atol=1)


@pytest.mark.parametrize("name, method", [("bicubic", Image.BICUBIC), ("lanczos", Image.LANCZOS)])
def test_levels_in_opencvs_order(name, method):
    prepare = gpufilters.Preprocess((51, 97), method=name, channels="BGR", layout="NHWC", dtype="uint8")
    np.testing.assert_allclose(prepare(PICTURE), [resized(PICTURE, 97, 51, method)[..., ::-1]], atol=1)


def test_a_letterbox_and_the_way_back():
    batch = gpufilters.Preprocess(100, fit="pad", fill=(1, 2, 3), mean=MEAN, std=STD)(PICTURE[:250])
    want = np.full((100, 100, 3), (1.0, 2, 3))
    want[25:75] = resized(PICTURE[:250], 100, 50)
    np.testing.assert_allclose(levels(batch)[0], want, atol=1)
    np.testing.assert_allclose(batch.to_source(0, [[10, 30, 20, 99]]), [[50, 25, 100, 250]])


def test_each_box_is_a_row_with_its_own_way_back():
    prepare = gpufilters.Preprocess((32, 16), mean=MEAN, std=STD)
    batch = prepare([PICTURE, PICTURE, PICTURE[..., 0]],
                    boxes=[[(100.5, 33, 140, 249.1), (470, 260, 600, 300)], [], [gpufilters.Box(0, 0, 3, 2)]])
    parts = [PICTURE[33:250, 100:140], PICTURE[260:, 470:], PICTURE[:2, :3, [0, 0, 0]]]
    np.testing.assert_allclose(levels(batch), [resized(part, 16, 32) for part in parts], atol=1)
    np.testing.assert_allclose(batch.to_source(0, [[0, 0, 16, 32]]), [[100, 33, 140, 250]])
    assert np.asarray(prepare(PICTURE, boxes=[])).shape == (0, 3, 32, 16)


@pytest.mark.parametrize("order", "CF")
def test_boxes_are_rounded_outward_and_clipped_in_any_layout(order):
    height, width = PICTURE.shape[:2]
    boxes = np.array([[-1e30, -0.5, 1e30, 9.01], [7.9, 2, 20, 1e10], [1.5, 2.5, 3.5, 4.5]], order=order)
    batch = gpufilters.Preprocess(8)(PICTURE, boxes=boxes)
    np.testing.assert_allclose([batch.to_source(row, [[0, 0, 8, 8]])[0] for row in (0, 1, -1)],
                               [[0, 0, width, 10], [7, 2, 20, height], [1, 2, 4, 5]], atol=1e-9)


def test_a_batch_stays_while_later_ones_are_made():
    prepare = gpufilters.Preprocess((4, 8), channels="GRAY", dtype="uint8")
    pictures = noise(30, 4, 8)
    np.testing.assert_array_equal([np.asarray(each)[0, 0] for each in list(map(prepare, pictures))], pictures)


@pytest.mark.parametrize("color", ["bt709", "bt2100-hlg"])
def test_a_decoders_frame_gives_what_its_pixels_give(tmp_path, color):
    tags = "bt709 -color_trc bt709 -colorspace bt709" if color == "bt709" else (
        "bt2020 -color_trc arib-std-b67 -colorspace bt2020nc")
    ffmpeg("-f lavfi -i gradients=s=320x180:d=0.1:c0=0x506070:c1=0x908060:seed=1 -pix_fmt yuv420p10le "
           f"-color_primaries {tags} {tmp_path}/a.mkv")
    frame = next(gpufilters.read(tmp_path / "a.mkv"))
    got = levels(gpufilters.Preprocess(64, mean=MEAN, std=STD)(frame,
                                                               boxes=[[0, 0, 320, 180], [33, 11, 99, 77]]))
    pixels = np.asarray(frame)
    np.testing.assert_allclose(got, [resized(pixels, 64, 64), resized(pixels[11:77, 33:99], 64, 64)], atol=2)


@pytest.mark.parametrize("settings", [
    {"size": 0}, {"size": (1, 2, 3)}, {"size": 99999}, {"fit": "zoom"}, {"resize": 256}, {"std": 0},
    {"mean": (1, 2)}, {"fill": 300}, {"dtype": "float64"}, {"fit": "crop", "resize": 9}], ids=str)
def test_a_wrong_setting_raises(settings):
    with pytest.raises(gpufilters.ArgumentError):
        gpufilters.Preprocess(**{"size": 64, **settings})


@pytest.mark.parametrize("frames, boxes", [([], None), ([PICTURE, None], None), ([PICTURE], [[], []]),
                                           (PICTURE, np.ones((2, 6))), (np.float32(PICTURE), None)])
def test_a_wrong_input_raises(frames, boxes):
    with pytest.raises(gpufilters.ArgumentError):
        gpufilters.Preprocess(8)(frames, boxes=boxes)
