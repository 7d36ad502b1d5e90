"""PyTorch and CuPy, each on a stream of its own."""
import os
import threading

import numpy as np
import pytest

import gpufilters
from pictures import noise

SNOW = "videotestsrc pattern=snow num-buffers=1000 ! video/x-raw,format=GRAY8,width=640,height=360"
FILTERS = "gpublur ! gpuflip ! video/x-raw,format=GRAY8"


class Torch:
    def __init__(self):
        self.api = pytest.importorskip("torch")
        self.stream = self.api.cuda.stream(self.api.cuda.Stream())

    def delay(self):
        self.api.cuda._sleep(300_000)

    def to_device(self, array):
        return self.api.from_numpy(array).cuda()

    def to_host(self, tensor):
        return tensor.cpu().numpy()


class CuPy:
    def __init__(self):
        self.api = pytest.importorskip("cupy")
        self.stream = self.api.cuda.Stream(non_blocking=True)
        self.ballast = self.api.zeros(1 << 26, np.float32)

    def delay(self):
        self.ballast += 1

    def to_device(self, array):
        return self.api.asarray(array)

    def to_host(self, tensor):
        return tensor.get()


def require_cuda():
    if gpufilters.Chain("gpuflip")(noise(2, 2)).__dlpack_device__()[0] != 2:
        pytest.skip("the back end is not CUDA")


@pytest.fixture(params=[Torch, CuPy])
def library(request):
    require_cuda()
    made = request.param()
    with made.stream:
        yield made


def late_copy(library, frame):
    """It is still to be made when the tensor goes."""
    tensor = library.api.from_dlpack(frame)
    library.delay()
    return tensor + 0


def test_a_thousand_tensors_equal_the_hosts_bytes(library):
    frames = gpufilters.frames(f"{SNOW} ! {FILTERS}")
    copies = [late_copy(library, frame) for frame in frames]
    assert (len(copies), frames.transfers) == (1000, (1000, 0))
    for copy, frame in zip(copies, gpufilters.frames(f"{SNOW} ! {FILTERS}")):
        assert np.array_equal(library.to_host(copy), frame)
    assert not np.array_equal(library.to_host(copies[0]), library.to_host(copies[1]))


def test_a_tensor_stays_valid_for_work_in_a_stream_that_we_never_saw(library):
    other = type(library)()
    picture = noise(360, 640)
    chain = gpufilters.Chain("gpuflip")
    copies = []
    for number in range(200):
        tensor = library.api.from_dlpack(chain(picture + np.uint8(number)))
        library.to_host(tensor[:1, :1])  # Now it is ready for any stream.
        with other.stream:
            for _ in range(10):
                other.delay()
            copies.append(tensor + 0)
    with other.stream:
        for number, copy in enumerate(copies):
            assert np.array_equal(other.to_host(copy), picture[:, ::-1] + np.uint8(number))


@pytest.mark.parametrize("description", [
    "gpucanny", "gpucanny backend=opencl", "gpurotate angle=9 ! video/x-raw(memory:CUDAMemory) ! gpugray"])
def test_a_graph_may_be_captured_while_pipelines_start_run_and_stop(description):
    require_cuda()
    torch = pytest.importorskip("torch")
    picture = noise(90, 160, 3)
    want = np.asarray(gpufilters.Chain(description)(picture))
    held = [torch.from_dlpack(gpufilters.Chain("gpugray")(picture))]
    right = []

    def use_a_chain():
        with gpufilters.Chain(description) as chain:
            for _ in range(40):
                frame = chain(picture)
                frame.__dlpack__()
                right.append(np.array_equal(frame, want))

    ones, graph = torch.ones(1024, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        twos = ones * 2
        worker = threading.Thread(target=use_a_chain)
        worker.start()
        worker.join()
        use_a_chain()
        held.clear()
    graph.replay()
    assert twos.sum().item() == 2048
    assert right == [True] * 80


def test_a_chain_waits_for_a_tensor_and_is_done_with_it_when_it_returns(library):
    picture = noise(360, 640)
    tensor = library.to_device(picture)
    chain = gpufilters.Chain("gpuflip")
    copies = []
    for _ in range(1000):
        library.delay()
        tensor += 1
        copies.append(late_copy(library, chain(tensor)))
    assert chain.transfers == (0, 0)
    for copy in copies:
        picture += 1
        assert np.array_equal(library.to_host(copy), picture[:, ::-1])


def test_tensors_of_any_strides_go_in_and_stay_valid_without_their_chain(library):
    picture = noise(3, 50, 70)
    views = [lambda a: a[1], lambda a: a[0, 1::2, 3::3], lambda a: a[2].T, lambda a: a.swapaxes(0, 2)]
    chain = gpufilters.Chain("gpuflip")
    results = [library.api.from_dlpack(chain(view(library.to_device(picture)))) for view in views]
    del chain
    for view, result in zip(views, results):
        np.testing.assert_array_equal(library.to_host(result), view(picture)[:, ::-1])
    with pytest.raises(gpufilters.ArgumentError, match="float32"):
        gpufilters.Chain("gpuflip")(library.to_device(np.zeros((4, 4), np.float32)))


def test_a_tensor_reaches_an_opencl_chain_through_the_host(library):
    picture = noise(20, 30)
    frame = gpufilters.Chain("gpuflip backend=opencl")(library.to_device(picture))
    assert frame.__dlpack_device__() == (1, 0)
    np.testing.assert_array_equal(frame, picture[:, ::-1])


def test_the_decoders_frames_arrive_with_no_transfer(library):
    file = os.environ.get("GST_GPUFILTERS_TEST_H264") or pytest.skip("GST_GPUFILTERS_TEST_H264 names no file")

    def decoded(between=""):
        return gpufilters.frames(f"filesrc location={file} ! h264parse ! nvh264dec ! {between} gpuscale "
                                 "! video/x-raw,format=RGBP,width=320,height=320")

    frames = decoded()
    copies = [late_copy(library, frame) for frame in frames]
    assert len(copies) > 1 and frames.transfers == (0, 0)
    for copy, frame in zip(copies, decoded("video/x-raw !"), strict=True):
        assert np.array_equal(library.to_host(copy), frame)


def test_a_batch_of_frames_and_boxes_on_the_gpu_is_ready_in_the_callers_stream(library):
    prepare = gpufilters.Preprocess((360, 640), layout="NHWC")
    with library.stream:
        batches = []
        for picture in (pictures := noise(40, 400, 700, 3)):
            library.delay()
            batch = prepare(library.to_device(picture),
                            boxes=library.to_device(np.float32([[7, 9, 647, 369]])))
            batches.append(library.api.from_dlpack(batch) * 255)
        for batch, picture in zip(batches, pictures):
            np.testing.assert_allclose(library.to_host(batch)[0], picture[9:369, 7:647], atol=0.01)
