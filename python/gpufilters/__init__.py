"""Video on the GPU, through CUDA or OpenCL: read it, filter it, make a model's batches of it, and write it.

    prepare = gpufilters.Preprocess((640, 640), fit="pad")
    hide = gpufilters.Chain("gpublur where=inside")
    with gpufilters.read("in.mp4") as video, gpufilters.write("out.mp4", audio="in.mp4") as out:
        for frame in video:
            batch = prepare([frame])
            out.write(hide(frame, boxes=batch.to_source(0, model(torch.from_dlpack(batch)))))
"""
from ._boxes import Box
from ._chain import Chain
from ._frame import Frame
from ._frames import Frames, frames
from ._native import VERSION, ArgumentError, Error
from ._preprocess import Batch, Preprocess
from ._read import Reader, read
from ._running import Transfers
from ._together import Together, together
from ._write import Writer, write

__all__ = ["ArgumentError", "Batch", "Box", "Chain", "Error", "Frame", "Frames", "Preprocess", "Reader",
           "Together", "Transfers", "Writer", "frames", "read", "together", "write"]
__version__ = VERSION
