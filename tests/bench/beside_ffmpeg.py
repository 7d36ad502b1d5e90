#!/usr/bin/env python3
"""Times whole 1080p pipelines beside FFmpeg's nearest filters, on the processor. Both read raw frames."""
import argparse
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FRAMES, RUNS = 20, 3
TONE_MAP = ("setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc:range=tv,"
            "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius,"
            "zscale=t=bt709:m=bt709:r=tv,format=yuv420p")


@dataclass
class Match:
    name: str
    pixel_format: str
    caps: str
    ours: str
    theirs: str


MATCHES = [
    Match("Tone mapping", "yuv420p10le", "I420_10LE,colorimetry=bt2100-pq",
          "gpuscale device-type=cpu ! video/x-raw,format=I420", TONE_MAP),
    Match("Deinterlacing, both fields", "yuv420p", "I420,interlace-mode=interleaved",
          "gpudeinterlace device-type=cpu", "bwdif=1"),
    Match("A 33-point LUT", "rgba", "RGBA", "gpucolor device-type=cpu lut=look.cube",
          "lut3d=look.cube"),
]


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command.split(), check=True)
    return time.perf_counter() - start


def milliseconds_a_frame(command: str) -> float:
    """The command has places for a number of loops over the file, less one, and of frames."""
    few, many = (min(seconds(command.format(loops=loops - 1, frames=loops * FRAMES)) for _ in range(RUNS))
                 for loops in (1, 4))
    return 1000 * (many - few) / (3 * FRAMES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a photograph, which is panned")
    picture = parser.parse_args().picture.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        steps = [step / 32 for step in range(33)]
        rows = (f"{r**0.8} {g * (0.6 + 0.4 * r)} {b * b}\n" for b in steps for g in steps for r in steps)
        Path("look.cube").write_text("LUT_3D_SIZE 33\n" + "".join(rows))
        print("| Job | Ours, ms a frame | FFmpeg's | Speed / FFmpeg's |\n|---|--:|--:|--:|")
        for match in MATCHES:
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-loop", "1", "-i", picture, "-frames:v",
                            str(FRAMES), "-vf", "scale=2048:1152,crop=1920:1080:3*n:n", "-pix_fmt",
                            match.pixel_format, "-c:v", "rawvideo", "-f", "image2", "%d.raw"], check=True)
            ours = milliseconds_a_frame(
                "gst-launch-1.0 -q multifilesrc location=%d.raw start-index=1 loop=true num-buffers={frames} "
                f"caps=video/x-raw,width=1920,height=1080,framerate=25/1,format={match.caps} "
                f"! {match.ours} ! filesink buffer-mode=unbuffered location=/dev/null")
            theirs = milliseconds_a_frame(
                f"ffmpeg -v error -f image2 -c:v rawvideo -pixel_format {match.pixel_format} -video_size "
                f"1920x1080 -stream_loop {{loops}} -i %d.raw -vf {match.theirs} -f null -")
            print(f"| {match.name} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.2g} |", flush=True)


if __name__ == "__main__":
    main()
