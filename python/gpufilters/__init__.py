"""Video filters on CUDA and OpenCL, with frames that reach PyTorch and CuPy without leaving the GPU.

    for frame in gpufilters.frames("filesrc location=a.mp4 ! decodebin ! gpucanny"):
        tensor = torch.from_dlpack(frame)

    edges = numpy.asarray(gpufilters.Chain("gpucanny", output="GRAY8")(picture))
"""
from ._chain import Chain
from ._frame import Frame
from ._frames import Frames, frames
from ._native import VERSION, ArgumentError, Error
from ._running import Transfers

__all__ = ["ArgumentError", "Chain", "Error", "Frame", "Frames", "Transfers", "frames"]
__version__ = VERSION
