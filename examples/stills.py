"""Sends one picture file through a chain of filters into new ones."""
import re
import uuid
from pathlib import Path
from typing import Any

import gpufilters
import numpy as np
from numpy.typing import NDArray

import pictures
from media import Result, device_choice
from pictures import Picture

SUFFIXES = {"jpeg": ".jpg", "png": ".png", "tiff": ".tiff"}
FORMATS = {(1, 1): "GRAY8", (1, 3): "RGB", (1, 4): "RGBA", (2, 1): "GRAY16_LE", (2, 3): "RGBA64_LE",
           (2, 4): "RGBA64_LE"}


def filtered(samples: NDArray[Any], description: str) -> tuple[NDArray[Any], str]:
    """In the same format, unless the chain ends by naming another of FORMATS. Also gives the device."""
    given = FORMATS[samples.itemsize, samples.shape[2]]
    named = re.search(r"format=(?:\(string\))?(\w+)[^!]*$", description)
    wanted = named[1] if named and named[1] in FORMATS.values() else given
    lacks_alpha = samples.shape[2] == 3 and given == "RGBA64_LE"
    if lacks_alpha:
        samples = np.pad(samples, ((0, 0), (0, 0), (0, 1)), constant_values=65535)
    # A chain of its own, since some filters remember earlier frames. Stock elements may need a converter.
    start = "gpuflip name=start video-direction=identity" + device_choice(description)
    with gpufilters.Chain(f"{start} ! {description}", given, wanted) as chain:
        result = np.atleast_3d(np.asarray(chain(samples[..., 0] if samples.shape[2] == 1 else samples)))
        device = f"{chain.get('start', 'device-name')} ({chain.get('start', 'active-backend')})"
    return result[..., :3] if lacks_alpha and wanted == given else result, device


def at_its_smallest(picture: Picture) -> Picture:
    """One bit for each pixel, if all are black or white. No profile changes those two."""
    white = picture.samples[..., :1] == 255
    colors, alpha = picture.samples[..., :3], picture.samples[..., 3:]
    is_bilevel = colors.dtype == np.uint8 and (colors == white * np.uint8(255)).all() and (alpha == 255).all()
    return Picture(white, picture.dpi, None) if is_bilevel else picture


def convert(source: Path, kind: str, description: str, folder: Path, format: str | None) -> Result:
    """Writes files of new names in `folder`."""
    usual = ".jpg" if kind == "image/jpeg" else ".tiff" if pictures.count_pages(source) > 1 else ".png"
    suffix = SUFFIXES[format] if format else usual
    paths: list[Path] = []
    notes: list[str] = []
    for page in pictures.read(source, notes):
        page.samples, device = filtered(page.samples, description)
        if not paths or suffix != ".tiff":
            paths.append(folder / f"{uuid.uuid4().hex}{suffix}")
        page = at_its_smallest(page) if format in ("png", "tiff") else page
        pictures.WRITERS[suffix](page, paths[-1], notes)
    return Result(paths, device, notes)
