"""What the webcam demo's keys choose, and the elements that do it."""
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Knob(NamedTuple):
    """A property that the up and down keys move."""

    name: str
    initial: float
    step: float
    least: float
    most: float


CANNY = [Knob("low-threshold", 50, 10, 0, 1000), Knob("high-threshold", 150, 30, 0, 3000)]
FILTERS: dict[str, tuple[str, list[Knob]]] = {
    "1": ("gpucanny", CANNY),
    "2": ("gpucanny mode=overlay", CANNY),
    "3": ("gpubinarize", [Knob("threshold", 123, 8, 0, 255)]),
    "4": ("gpubinarize method=adaptive", [Knob("offset", 5, 1, -255, 255)]),
    "5": ("gpugray", []),
    "6": ("identity", []),
    "7": ("gpubinarize method=otsu", []),
    "8": ("gpukernel", [Knob("p0", 0.2, 0.05, 0, 1)]),
}
KERNEL_KEY = "8"
# In the chain's order. The filter comes last, since turning would blur its lines.
SWITCHES = {"l": "gpulevels smoothing=0.9", "b": "gpublur sigma=3", "m": "gpuflip"}
MOTION_KEY = "o"
HELP = ("1-7 filter   ↑↓ threshold   ←→ angle   l levels   b blur\n"
        "m mirror  o motion  h chart  space pause  s snapshot  q quit")


class Stage(NamedTuple):
    """An element, and those of its properties that change without replacing it."""

    element: str
    properties: dict[str, float]

    def __str__(self) -> str:
        return " ".join([self.element, *(f"{name}={value:g}" for name, value in self.properties.items())])


@dataclass
class Controls:
    kernel: Path | None
    chosen: str
    angle: float = 0
    switches: set[str] = field(default_factory=set)
    values: dict[str, float] = field(default_factory=dict)

    def press(self, key: str) -> None:
        if key in FILTERS and (key != KERNEL_KEY or self.kernel):
            self.chosen = key
        elif key in SWITCHES or key == MOTION_KEY:
            self.switches ^= {key}
        elif key in ("Left", "Right"):
            self.angle += 5 if key == "Right" else -5
        elif key in ("Up", "Down"):
            for knob in FILTERS[self.chosen][1]:
                value = self.values.get(knob.name, knob.initial) + (knob.step if key == "Up" else -knob.step)
                self.values[knob.name] = round(min(max(value, knob.least), knob.most), 6)

    def stages(self) -> list[Stage]:
        """Always as many. One that is switched off is `identity`."""
        off = Stage("identity", {})
        element, knobs = FILTERS[self.chosen]
        finds_motion = MOTION_KEY in self.switches
        return [Stage("gpumotion", {}) if finds_motion else off,
                *(Stage(switched, {}) if key in self.switches else off for key, switched in SWITCHES.items()),
                Stage("gpurotate", {"angle": self.angle}) if self.angle else off,
                Stage(element, {knob.name: self.values.get(knob.name, knob.initial) for knob in knobs}),
                Stage("gpudraw", {}) if finds_motion else off]

    def __str__(self) -> str:
        """Ready to paste into gst-launch-1.0."""
        location = f" location={shlex.quote(str(self.kernel))}"
        return " ! ".join(str(stage) + (location if stage.element == "gpukernel" else "")
                          for stage in self.stages() if stage.element != "identity") or "identity"
