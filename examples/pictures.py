"""Reads and writes picture files, with their depth, resolution and colour profile."""
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import png
import tifffile
from numpy.typing import NDArray
from PIL import Image, ImageCms, TiffImagePlugin, UnidentifiedImageError

LARGEST_SIDE = 16384
Image.MAX_IMAGE_PIXELS = None  # LARGEST_SIDE is the limit.
ORIENTATION, X_RESOLUTION, ICC_PROFILE = 274, 282, 34675
METADATA = {"xmp", "comment", "gamma", "chromaticity"}
TIFF_METADATA = {271, 306, 315, 700, 33432, 34665, 34853}  # Maker, date, artist, XMP, copyright, EXIF, GPS.
UNPACKED_MODES = {"1": "L", "L": "L", **dict.fromkeys(["LA", "La", "PA", "RGBA", "RGBa"], "RGBA")}


@dataclass
class Picture:
    samples: NDArray[Any]  # Rows, columns, and gray, RGB or RGBA; uint8 or uint16.
    dpi: tuple[float, float] | None
    profile: bytes | None

    @property
    def channels(self) -> int:
        return int(self.samples.shape[2])


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """Given a name, some versions of Pillow map a turned TIFF with the wrong width."""
    with path.open("rb") as file:
        try:
            yield Image.open(file)
        except UnidentifiedImageError:
            raise ValueError("it is damaged, or of a kind that Pillow does not read") from None


def raw_mode(image: Image.Image) -> str:
    """How the samples lie in the file, in Pillow's words, until it has loaded them."""
    arguments = image.tile[0][3] if image.tile else ""
    return str(arguments[0] if isinstance(arguments, tuple) and arguments else arguments)


def low_bytes(path: Path, page: int) -> NDArray[Any]:
    """Pillow keeps the high byte of 16-bit colour. Told the opposite byte order, it keeps the other."""
    with opened(path) as image:
        image.seek(page)
        mode = raw_mode(image)
        is_big_endian = mode.endswith("B") or (mode.endswith("N") and sys.byteorder == "big")
        other = "RGBA" if mode == "LA;16B" else mode[:-1] + ("L" if is_big_endian else "B")
        tiles = [(*tile[:3], (other, *tile[3][1:]) if isinstance(tile[3], tuple) else other)
                 for tile in image.tile]
        image.tile = [getattr(image.tile[0], "_make", tuple)(tile) for tile in tiles]
        return np.asarray(image)[..., [1, 1, 1, 3] if mode == "LA;16B" else slice(None)]


def from_cmyk(image: Image.Image, profile: bytes | None) -> Image.Image:
    if not profile:
        return image.convert("RGB")
    srgb = ImageCms.createProfile("sRGB")
    return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")


def samples_of(image: Image.Image, path: Path, notes: list[str]) -> NDArray[Any]:
    if image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
        if image.mode == "F" or samples.min() < 0 or samples.max() > 65535:
            raise ValueError("its samples are not whole numbers from 0 to 65535")
        if "transparency" in image.info:
            notes.append("its transparency is left out")
        return samples.astype(np.uint16)
    mode = raw_mode(image)
    if mode.partition(";16")[0] in ("RGB", "RGBA", "LA") and mode.endswith(("16B", "16L", "16N")):
        return np.asarray(np.asarray(image).astype(np.uint16) << 8 | low_bytes(path, image.tell()))
    if ";16" in mode.removesuffix(";16") or (image.format == "PPM" and image.tile[0][0] != "raw"):
        notes.append("it is reduced to 8 bits")
    if image.mode == "CMYK":
        notes.append("it is converted from CMYK to RGB")
        return np.asarray(from_cmyk(image, image.info.pop("icc_profile", None)))
    unpacked = "RGBA" if "transparency" in image.info else UNPACKED_MODES.get(image.mode, "RGB")
    return np.asarray(image.convert(unpacked))


def upright(samples: NDArray[Any], orientation: int) -> NDArray[Any]:
    samples = samples.swapaxes(0, 1) if orientation in (5, 6, 7, 8) else samples
    return samples[::-1 if orientation in (3, 4, 7, 8) else 1, ::-1 if orientation in (2, 3, 6, 7) else 1]


def read_page(image: Image.Image, path: Path, notes: list[str]) -> Picture:
    if max(image.size) > LARGEST_SIDE:
        raise ValueError(f"it has {image.width}x{image.height} pixels, and a side's limit is {LARGEST_SIDE}")
    is_tiff = image.format == "TIFF"  # Pillow turns those as it loads them, and makes up their resolution.
    dpi = image.info.get("dpi") if not is_tiff or X_RESOLUTION in image.tag_v2 else None
    dpi = (float(dpi[0]), float(dpi[1])) if dpi and min(dpi) > 0 else None
    tags = dict(image.tag_v2) if is_tiff else {}
    samples = np.atleast_3d(samples_of(image, path, notes))
    exif = {} if is_tiff else image.getexif()
    if (set(exif) - {ORIENTATION} or set(tags) & TIFF_METADATA or set(image.info) & METADATA
            or getattr(image, "text", None)):
        notes.append("its metadata is left out, but for resolution and colour profile")
    is_on_its_side = (tags or exif).get(ORIENTATION) in (5, 6, 7, 8)
    return Picture(upright(samples, exif.get(ORIENTATION, 1)),
                   (dpi[1], dpi[0]) if dpi and is_on_its_side else dpi, image.info.get("icc_profile"))


def count_pages(path: Path) -> int:
    with opened(path) as image:
        return int(image.n_frames) if image.format == "TIFF" else 1


def read(path: Path, notes: list[str]) -> Iterator[Picture]:
    """Each page, upright. Raises OSError or ValueError if the file is damaged."""
    for page in range(count_pages(path)):
        with opened(path) as image:
            if image.format != "TIFF" and getattr(image, "n_frames", 1) > 1:
                notes.append("only the first of its pictures is kept")
            if page:
                image.info.clear()  # The first page's tags.
                image.seek(page)
            yield read_page(image, path, notes)


def fitting_profile(picture: Picture, notes: list[str]) -> bytes | None:
    if not picture.profile or picture.profile[16:20] == (b"GRAY" if picture.channels == 1 else b"RGB "):
        return picture.profile
    notes.append("its colour profile is left out, as it does not fit the result")
    return None


def as_image(picture: Picture) -> Image.Image:
    return Image.fromarray(picture.samples[..., 0] if picture.channels == 1 else picture.samples)


def tags_of(picture: Picture, notes: list[str]) -> dict[str, Any]:
    tags = {"icc_profile": fitting_profile(picture, notes), "dpi": picture.dpi}
    return {name: value for name, value in tags.items() if value}


def write_jpeg(picture: Picture, path: Path, notes: list[str]) -> None:
    samples = picture.samples
    if samples.dtype == np.uint16:
        notes.append("it is reduced to 8 bits")
        samples = ((samples.astype(np.uint32) + 128) // 257).astype(np.uint8)
    image = as_image(Picture(samples, None, None)).convert("L" if picture.channels == 1 else "RGBA")
    if picture.channels == 4 and samples[..., 3].min() < 255:
        notes.append("its transparency is filled with white")
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    image = image if picture.channels == 1 else image.convert("RGB")
    image.save(path, "JPEG", quality=95, **tags_of(picture, notes))


def write_png(picture: Picture, path: Path, notes: list[str]) -> None:
    if picture.samples.dtype != np.uint16:
        as_image(picture).save(path, "PNG", **tags_of(picture, notes))
        return
    # Pillow cannot write deep colour.
    height, width, channels = picture.samples.shape
    x, y = (round(dots / 0.0254) for dots in picture.dpi) if picture.dpi else (None, None)
    writer = png.Writer(width, height, greyscale=channels == 1, alpha=channels == 4, bitdepth=16,
                        x_pixels_per_unit=x, y_pixels_per_unit=y, unit_is_meter=True)
    written = io.BytesIO()
    writer.write_packed(written, (row.astype(">u2").tobytes() for row in picture.samples))
    chunks = list(png.Reader(bytes=written.getvalue()).chunks())
    if profile := fitting_profile(picture, notes):
        chunks.insert(1, (b"iCCP", b"ICC Profile\0\0" + zlib.compress(profile)))
    with path.open("wb") as file:
        png.write_chunks(file, chunks)


def append_to_tiff(picture: Picture, path: Path, notes: list[str]) -> None:
    page = io.BytesIO()
    if picture.samples.dtype != np.uint16 or picture.channels == 1:
        compression = "group4" if picture.samples.dtype == bool else "tiff_adobe_deflate"
        as_image(picture).save(page, "TIFF", compression=compression, **tags_of(picture, notes))
    else:
        profile = fitting_profile(picture, notes)
        tifffile.imwrite(page, picture.samples, photometric="rgb", compression="zlib", metadata=None,
                         extrasamples=["unassalpha"] if picture.channels == 4 else None,
                         resolution=picture.dpi, resolutionunit="inch" if picture.dpi else None,
                         extratags=[(ICC_PROFILE, 7, len(profile), profile, False)] if profile else [])
    with TiffImagePlugin.AppendingTiffWriter(str(path), new=not path.exists()) as pages:
        pages.write(page.getvalue())


WRITERS = {".jpg": write_jpeg, ".png": write_png, ".tiff": append_to_tiff}
