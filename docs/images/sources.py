"""Draws the pictures that the manual's examples start from."""
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Floats = NDArray[np.float32]


def vector(x: float, y: float, z: float) -> Floats:
    return np.array([x, y, z], np.float32)


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def unit(a: Floats) -> Floats:
    return a / np.sqrt(dot(a, a))[..., None]


@dataclass
class Ball:
    x: float
    z: float
    radius: float
    color: Floats
    stripes: int = 0

    @property
    def centre(self) -> Floats:
        return vector(self.x, self.radius, self.z)

    def distance(self, origins: Floats, rays: Floats) -> Floats:
        offset = self.centre - origins
        along = dot(offset, rays)
        inside = self.radius**2 - dot(offset, offset) + along**2
        return np.where((inside > 0) & (along > 0), along - np.sqrt(np.abs(inside)), np.inf)

    def paint(self, normals: Floats) -> Floats:
        on_stripe = np.sin(self.stripes * np.arcsin(dot(normals, unit(vector(0.5, 0.8, -0.35))) * 0.999)) > 0
        return np.where(on_stripe[:, None], vector(0.85, 0.82, 0.74), self.color)

    def shadow(self, points: Floats) -> Floats:
        """How much of the sun each point sees, with a soft rim."""
        offset = self.centre - points
        along = dot(offset, SUN)
        miss = np.sqrt(np.abs(dot(offset, offset) - along**2)) - self.radius
        return np.where(along > 0, np.clip(0.5 + miss / (0.12 * np.abs(along) + 1e-3), 0, 1), 1)


SUN = unit(vector(-0.6, 0.75, -0.55))
WALL_Z = 8.0
BALLS = [
    Ball(1.75, 4.6, 1.05, vector(0.85, 0.09, 0.06), stripes=9),
    Ball(-2.1, 4.3, 0.62, vector(0.08, 0.5, 0.9)),
    Ball(-0.45, 3.5, 0.45, vector(0.95, 0.6, 0.03)),
    Ball(3.3, 3.9, 0.34, vector(0.2, 0.7, 0.2)),
]


def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(f"DejaVu{name}.ttf", size)


def mural() -> Floats:
    """The wall, at 100 pixels to a unit: hills under an evening sky, and a title."""
    height = np.linspace(0, 1, 600)[:, None, None] ** 1.6
    sky = vector(22, 70, 130) * (1 - height) + vector(255, 200, 150) * height
    wall = Image.fromarray(np.repeat(sky, 1600, axis=1).astype(np.uint8))
    pen = ImageDraw.Draw(wall)
    pen.ellipse((1130, 170, 1290, 330), fill=(255, 236, 180))
    for top, period, color in [(440, 83, (80, 88, 136)), (510, 127, (16, 28, 56))]:
        ridge = [(x, top + 30 * np.sin(x / period) + 11 * np.sin(x / 31 + period)) for x in range(1601)]
        pen.polygon([*ridge, (1600, 600), (0, 600)], fill=color)
    pen.text((250, 160), "gpufilters", font=font("Sans-Bold", 122), fill=(250, 248, 240))
    pen.text((258, 312), "CUDA + OpenCL", font=font("Sans-Bold", 56), fill=(16, 30, 60))
    return (np.asarray(wall, np.float32) / 255) ** 2.2


def tiles(points: Floats) -> Floats:
    u, v = (points[:, 0] + points[:, 2]) * 0.8, (points[:, 0] - points[:, 2]) * 0.8
    grain = 1 + 0.1 * np.sin(34 * u + 5 * np.sin(3 * v)) * np.sin(7 * u + v)
    is_light = (np.floor(u) + np.floor(v)) % 2 == 0
    return np.where(is_light[:, None], vector(0.66, 0.52, 0.36), vector(0.2, 0.1, 0.055)) * grain[:, None]


def trace(eye: Floats, rays: Floats, balls: list[Ball]) -> Floats:
    to_floor = np.where(rays[:, 1] < 0, eye[1] / np.maximum(-rays[:, 1], 1e-6), np.inf)
    distances = np.stack([(WALL_Z - eye[2]) / rays[:, 2], to_floor, *(b.distance(eye, rays) for b in balls)])
    nearest = distances.argmin(axis=0)
    points = eye + rays * distances.min(axis=0)[:, None]

    wall = mural()
    rows = np.clip(599 - points[:, 1] * 100, 0, 599).astype(int)
    columns = np.clip(800 + points[:, 0] * 100, 0, 1599).astype(int)
    colors = np.where((nearest == 0)[:, None], wall[rows, columns], tiles(points))
    normals = np.where((nearest == 0)[:, None], vector(0, 0, -1), vector(0, 1, 0))
    sunlit = np.ones(len(rays), np.float32)
    for index, ball in enumerate(balls, 2):
        on_ball = nearest == index
        normals[on_ball] = (points[on_ball] - ball.centre) / ball.radius
        colors[on_ball] = ball.paint(normals[on_ball])
        sunlit *= np.where(on_ball, 1, ball.shadow(points))

    light = np.where(nearest == 0, 1, 0.24 + 0.1 * normals[:, 1] + 0.85 * sunlit * dot(normals, SUN).clip(0))
    gloss = (nearest > 1) * sunlit * dot(normals, unit(SUN - rays)).clip(0) ** 90
    return colors * light[:, None] + 0.7 * gloss[:, None]


def with_noise(levels: Floats, deviation: float) -> Image.Image:
    noise = np.random.default_rng(1).normal(0, deviation, levels.shape)
    return Image.fromarray((levels + noise).round().clip(0, 255).astype(np.uint8))


def scene(width: int = 1920, height: int = 1080, eye: tuple[float, float, float] = (0, 1.95, -3),
          balls: list[Ball] = BALLS) -> Image.Image:
    """Balls on a tiled floor before a painted wall, ray traced."""
    rows, columns = np.mgrid[:height, :width].reshape(2, -1).astype(np.float32)
    x, y = columns / width - 0.5, (rows - height / 2) / width
    rays = unit(np.stack([x, -y - 0.045, np.full_like(x, 0.85)], axis=-1))
    light = trace(vector(*eye), rays, balls).reshape(height, width, 3)
    return with_noise(255 * light.clip(0, 1) ** (1 / 2.2), 2)


def page() -> Image.Image:
    """A printed page that lies 4 degrees clockwise, lit from one side."""
    paper = Image.new("L", (960, 720), 235)
    pen = ImageDraw.Draw(paper)
    pen.text((110, 84), "Tide table", font=font("Serif-Bold", 72), fill=40)
    pen.line((110, 186, 850, 186), fill=40, width=5)
    for row, day in enumerate(["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]):
        hour, minute = divmod(372 + 50 * row, 60)
        for left, text in [(110, day), (470, f"{hour:02}:{minute:02}"), (710, f"{4.8 - 0.3 * row:.1f} m")]:
            pen.text((left, 216 + 70 * row), text, font=font("Serif", 46), fill=50)
    tilted = np.asarray(paper.rotate(-4, Image.Resampling.BICUBIC, fillcolor=235), np.float32)
    y, x = np.mgrid[:720, :960]
    lamp = 0.25 + 0.8 * np.exp(-((x - 120) ** 2 + (y - 100) ** 2) / 620**2)
    return with_noise((tilted * lamp)[..., None] * vector(1, 0.96, 0.86), 2)


def keystoned(sheet: Image.Image) -> Image.Image:
    """The sheet on a dark desk, seen at a slant."""
    corners = [(260, 80), (780, 120), (900, 660), (80, 600)]
    equations, sides = [], []
    for (x, y), (u, v) in zip(corners, [(0, 0), (sheet.width, 0), sheet.size, (0, sheet.height)]):
        equations += [[x, y, 1, 0, 0, 0, -x * u, -y * u], [0, 0, 0, x, y, 1, -x * v, -y * v]]
        sides += [u, v]
    coefficients = np.linalg.solve(equations, sides).tolist()
    return sheet.transform((960, 720), Image.Transform.PERSPECTIVE, coefficients,
                           Image.Resampling.BICUBIC, fillcolor=(50, 38, 30))


def barrel(picture: Image.Image, focal: float, k1: float) -> Image.Image:
    """The picture through a lens. `focal` is a share of its width."""
    pixels = np.asarray(picture)
    centre = (np.array(pixels.shape[:2]).reshape(2, 1, 1) - 1) / 2
    seen = (np.indices(pixels.shape[:2]) - centre) / (focal * picture.width)
    straight = seen
    for _ in range(30):
        straight = seen / np.maximum(1 + k1 * (straight**2).sum(0), 0.5)
    rows, columns = np.rint(straight * focal * picture.width + centre).astype(int)
    framed = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
    return Image.fromarray(framed[rows.clip(-1, picture.height) + 1, columns.clip(-1, picture.width) + 1])
