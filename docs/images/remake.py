#!/usr/bin/python3
"""Remakes every JPEG picture in this folder with the plugin and the Python package.

    GST_PLUGIN_PATH=build/plugin PYTHONPATH=build/python docs/images/remake.py

It needs NumPy, Pillow and the DejaVu fonts.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

import gpufilters
import numpy as np
import sources
from PIL import Image, ImageChops, ImageDraw

GAP = 8
CAPTION_HEIGHT = 30
SOURCE = "identity"
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
KERNELS = EXAMPLES / "kernels"
Cell = tuple[Image.Image, str]


def filtered(picture: Image.Image, chain: str, earlier: Image.Image | None = None) -> Image.Image:
    """`earlier` is the frame before it. What comes out clear shows white."""
    with tempfile.TemporaryDirectory() as folder:
        for number, frame in enumerate([earlier, picture] if earlier else [picture]):
            frame.save(Path(folder, f"in{number}.png"), compress_level=1)
        pipeline = (f"multifilesrc location=in%d.png caps=image/png ! pngdec ! {chain} ! pngenc ! "
                    "multifilesink location=out.png")
        subprocess.run(["gst-launch-1.0", "-q", *pipeline.split()], cwd=folder, check=True)
        result = Image.open(Path(folder, "out.png")).convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", result.size, "white"), result).convert("RGB")


def save_sheet(name: str, picture: Image.Image, width: int, columns: int, chains: list[str],
               pipeline: str = "{}") -> None:
    """Saves a grid of what each chain makes of `picture`, scaled to `width` first, with the chain below.

    Each chain runs in the place that `pipeline` has for it.
    """
    save_grid(name, columns, cells(picture, width, chains, pipeline))


def cells(picture: Image.Image, width: int, chains: list[str], pipeline: str = "{}") -> list[Cell]:
    picture = picture.resize((width, width * picture.height // picture.width), Image.Resampling.LANCZOS)
    return [(filtered(picture, pipeline.format(chain)), chain) for chain in chains]


def save_grid(name: str, columns: int, grid: list[Cell]) -> None:
    results, chains = zip(*grid)
    rows = [range(first, min(first + columns, len(chains))) for first in range(0, len(chains), columns)]
    heights = [max(results[i].height for i in row) for row in rows]
    cell = max(result.width for result in results) + GAP
    sheet = Image.new("RGB", (columns * cell - GAP, sum(heights) + len(rows) * CAPTION_HEIGHT), "white")
    pen = ImageDraw.Draw(sheet)
    top = 0
    for row, height in zip(rows, heights):
        for column, i in enumerate(row):
            middle = column * cell + (cell - GAP) // 2
            sheet.paste(results[i], (middle - results[i].width // 2, top + (height - results[i].height) // 2))
            caption = "input" if chains[i] == SOURCE else chains[i]
            pen.text((middle, top + height + 5), caption, "black", sources.font("Sans", 14), anchor="ma")
        top += height + CAPTION_HEIGHT
    sheet.save(Path(__file__).with_name(name), quality=82, subsampling=0, optimize=True)


def save_neighbour_sheets(scene: Image.Image, page: Image.Image) -> None:
    keystoned = sources.keystoned(page.rotate(4, Image.Resampling.BICUBIC).crop((50, 50, 910, 670)))
    bent = sources.barrel(scene, 0.625, -0.2)
    save_grid("gpuwarp.jpg", 2,
              cells(keystoned, 480, [SOURCE, "gpuwarp corners=<130,40,390,60,450,330,40,300>"])
              + cells(bent, 480, [SOURCE, "gpuwarp camera=<300,300,239.5,134.5> distortion=<-0.2>"]))
    save_sheet("gpublur.jpg", scene, 480, 2,
               ["gpublur sigma=3", "gpublur method=median size=9", "gpublur method=pixelate size=10",
                "gpublur method=sharpen amount=2", "gpublur where=inside regions=<20,25,290,100>",
                "gpublur method=box where=outside regions=<20,25,290,100>"])
    edges = ["gpucanny ! gpumorphology", "gpucanny ! gpumorphology operation=close size=7"]
    save_grid("gpumorphology.jpg", 2,
              cells(scene, 480, edges)
              + cells(page, 480, ["gpumorphology operation=gradient",
                                  "gpumorphology operation=black-hat size=15"]))


def save_kernel_sheet(scene: Image.Image) -> None:
    scene = scene.resize((320, 320 * scene.height // scene.width), Image.Resampling.LANCZOS)
    grid = [(scene, SOURCE)]
    for name, p0 in {"motion": 0.1, "zebras": 0.8, "false_color": 0, "focus_peaking": 0.25, "chroma_key": 0.1,
                     "sobel": 0, "vignette": 1}.items():
        chain = f"gpukernel location={KERNELS / name}.cl p0={p0} ! video/x-raw,format=RGBA"
        earlier = ImageChops.offset(scene, 2, 0) if name == "motion" else None
        grid.append((filtered(scene, chain, earlier), f"{name}.cl" + (f", p0={p0}" if p0 else "")))
    save_grid("gpukernel.jpg", 3, grid)


def save_color_sheet(scene: Image.Image) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".cube") as cube:
        cube.write("LUT_1D_SIZE 3\n0.04 0 0\n0.62 0.5 0.36\n1 0.98 0.86\n")
        cube.flush()
        graded = cells(scene, 400, [f"gpucolor lut={cube.name}"])[0][0]
    save_grid("gpucolor.jpg", 2, cells(scene, 400, [SOURCE, "gpucolor saturation=1.6", "gpucolor hue=0.3"])
              + [(graded, "gpucolor lut=warm.cube")])


def save_field_sheet(scene: Image.Image) -> None:
    def woven(number: int) -> Image.Image:
        top, bottom = (scene.crop((100 + 5 * field, 200, 340 + 5 * field, 360))
                       for field in (2 * number, 2 * number + 1))
        odd_rows = Image.frombytes("L", (1, 160), bytes([0, 255] * 80)).resize(top.size)
        return Image.composite(bottom, top, odd_rows)

    made = filtered(woven(1), "gpudeinterlace mode=interlaced field-order=top-field-first", woven(0))
    save_grid("gpudeinterlace.jpg", 2, [(picture.resize((480, 320), Image.Resampling.NEAREST), caption)
                                        for picture, caption in [(woven(1), SOURCE),
                                                                 (made, "gpudeinterlace")]])


def save_region_sheets(scene: Image.Image, page: Image.Image) -> None:
    save_grid("gpublobs.jpg", 2,
              cells(scene, 480, ["gpublobs threshold=200 min-area=150"], "{} ! gpudraw labels=false")
              + cells(page, 390, ["gpublobs invert=true threshold=70"], "{} ! gpudraw labels=false"))
    small = scene.resize((480, 270), Image.Resampling.LANCZOS)
    entered = small.copy()
    ImageDraw.Draw(entered).ellipse((360, 90, 410, 140), "#e03090")
    save_grid("gpumotion.jpg", 2, [(filtered(entered, chain, small), chain)
                                   for chain in ["gpumotion ! gpudraw", "gpumotion output=mask"]])
    save_sheet("gpudraw.jpg", scene, 960, 1,
               ["gpublobs threshold=205 min-area=2500 ! clockoverlay ! gpudraw"])


def save_mixed_sheet(scene: Image.Image, page: Image.Image) -> None:
    small = scene.resize((480, 270), Image.Resampling.LANCZOS)
    with tempfile.TemporaryDirectory() as folder:
        page.save(Path(folder, "page.png"))
        disc = Image.new("L", (64, 64))
        ImageDraw.Draw(disc).ellipse((1, 1, 62, 62), 255)
        disc.save(Path(folder, "disc.png"))
        paper, mask = (f"filesrc location={folder}/{name}.png ! pngdec ! mix." for name in ("page", "disc"))
        bars = "videotestsrc num-buffers=1 ! video/x-raw,framerate=25/1 ! mix."
        size = "mix. ! video/x-raw,format=RGBA,width=480,height=270"
        wall = (f"tee name=t ! queue ! gpucompositor name=mix layout=grid {paper}sink_1 {bars}sink_2 "
                f"t. ! queue ! gpucanny ! mix.sink_3 {size}")
        inset = ("gpucompositor name=mix sink_1::xpos=320 sink_1::ypos=110 sink_1::width=150 "
                 "sink_1::height=150 "
                 f"sink_1::alpha=0.9 sink_2::mask-for=sink_1 {bars}sink_1 {mask}sink_2 {size}")
        save_grid("gpucompositor.jpg", 2, [(filtered(small, wall), "layout=grid"),
                                           (filtered(small, inset), "sink_2::mask-for=sink_1")])


def save_cameras() -> None:
    """The last mosaic that cameras.py makes of four clips, in which balls roll into a still scene."""
    pink, teal = sources.vector(0.85, 0.1, 0.45), sources.vector(0.02, 0.55, 0.5)
    cameras = [((0, 1.95, -3), [(-1.45, 2.5, 0.33, pink)], "RGB"),
               ((2.4, 1.3, -1.6), [(3.8, 2.5, 0.3, teal)], "RGB"),
               ((-2.6, 1.5, -1.2), [(-3.9, 4.4, 0.5, pink)], "L"),
               ((0.6, 2.2, -4.5), [(-2.4, 1.7, 0.45, teal), (3.6, 1.8, 0.4, pink)], "RGB")]
    with tempfile.TemporaryDirectory() as folder:
        clips = [Path(folder, f"{number}.mp4") for number in range(len(cameras))]
        for clip, (eye, rolling, mode) in zip(clips, cameras):
            pictures = 10 * [sources.scene(960, 540, eye)]
            for step in range(3):
                balls = [sources.Ball(x + 0.1 * step, z, radius, color) for x, z, radius, color in rolling]
                pictures.append(sources.scene(960, 540, eye, sources.BALLS + balls))
            with gpufilters.write(clip) as out:
                for picture in pictures:
                    out.write(np.asarray(picture.convert(mode)))
        wall = Path(folder, "wall.mp4")
        subprocess.run([sys.executable, EXAMPLES / "cameras.py", *clips, "--size=832x468", "--output", wall],
                       check=True)
        last = np.asarray(list(gpufilters.read(wall))[-1])
    Image.fromarray(last).save(Path(__file__).with_name("cameras.jpg"), quality=82, optimize=True)


def main() -> None:
    scene, page = sources.scene(), sources.page()
    save_sheet("before-after.jpg", scene, 560, 2, [SOURCE, "gpucanny"])
    save_sheet("gpucanny.jpg", scene, 480, 2,
               ["gpucanny", "gpucanny sigma=2.5", "gpucanny mode=mask", "gpucanny mode=overlay"])
    save_sheet("gpugray.jpg", scene, 400, 2,
               [SOURCE, "gpugray", "gpugray weights=bt709", "gpugray weights=average"])
    save_sheet("gpubinarize.jpg", page, 320, 3,
               [SOURCE, "gpubinarize", *(f"gpubinarize method={m}" for m in ["otsu", "triangle", "adaptive"]),
                "gpubinarize method=adaptive invert=true"])
    save_sheet("gpuflip.jpg", scene, 240, 4,
               [f"gpuflip video-direction={direction}"
                for direction in ["identity", "horiz", "vert", "180", "90r", "90l", "ul-lr", "ur-ll"]])
    save_sheet("gpurotate.jpg", scene, 288, 3,
               [*(f"gpurotate angle=15 canvas={canvas}" for canvas in ["expand", "zoom", "crop"]),
                *(f"gpurotate angle=15 border={border}" for border in ["fill", "clamp", "mirror"])])
    save_sheet("gpuhistogram.jpg", scene, 960, 1, ["gpuhistogram chart=corner"])
    save_sheet("gpuhistogram-full.jpg", scene, 480, 2,
               ["gpuhistogram chart=full channels=luma", "gpuhistogram chart=full scale=log"])
    square = "{} ! video/x-raw,width=300,height=300,pixel-aspect-ratio=1/1"
    save_sheet("gpuscale.jpg", scene, 960, 3, [f"gpuscale fit={fit}" for fit in ["pad", "stretch", "crop"]],
               square)
    detail = scene.crop((130, 160, 430, 460))
    save_sheet("gpuscale-methods.jpg", detail, 40, 3,
               [f"gpuscale method={method}" for method in ["nearest", "bilinear", "lanczos"]], square)
    save_sheet("gpulevels.jpg", Image.eval(scene, lambda level: 50 + level // 4), 480, 2,
               [SOURCE, "gpulevels", "gpulevels method=equalize", "gpulevels method=clahe clip-limit=4"])
    save_sheet("gpudebayer.jpg", detail, 100, 2, ["gpudebayer method=bilinear", "gpudebayer"],
               "videoconvert ! rgb2bayer ! {} ! gpuscale method=nearest ! video/x-raw,width=400")
    save_neighbour_sheets(scene, page)
    save_kernel_sheet(scene)
    save_color_sheet(scene)
    save_field_sheet(scene)
    save_region_sheets(scene, page)
    save_mixed_sheet(scene, page)
    save_cameras()
    save_sheet("scanner.jpg", page, 480, 2,
               [SOURCE, "gpurotate angle=-4 canvas=crop ! gpubinarize method=adaptive"])


if __name__ == "__main__":
    main()
