"""What takes an interpreter of its own."""
import os
import signal
from pathlib import Path

import pytest

from pictures import output_of, program

MIRROR = 'print(numpy.asarray(gpufilters.Chain("gpuflip")(numpy.uint8([[1, 2]]))))'


@pytest.mark.parametrize("waiting", [
    'next(gpufilters.frames("appsrc caps=video/x-raw,format=RGB,width=8,height=8 ! gpuflip"))',
    'gpufilters.Chain("gpuflip ! identity sleep-time=4000000")(numpy.uint8([[1]]))',
])
def test_ctrl_c_ends_a_wait(waiting):
    child = program(f"""
        import threading
        {MIRROR}
        threading.Timer(1, print, ["waiting"]).start()
        try:
            {waiting}
        except KeyboardInterrupt:
            print("interrupted")
    """)
    assert [child.stdout.readline(), child.stdout.readline()] == ["[[2 1]]\n", "waiting\n"]
    child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=120) == ("interrupted\n", "")
    assert child.returncode == 0


def test_an_interrupted_calls_frame_is_not_the_next_calls():
    assert output_of("""
        import signal
        chain = gpufilters.Chain("identity sleep-time=600000 ! gpuflip")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            chain(numpy.uint8([[1, 2]]))
        except KeyboardInterrupt:
            print(numpy.asarray(chain(numpy.uint8([[3, 4]]))))
    """) == "[[4 3]]"


def test_the_interpreter_exits_with_pipelines_running_and_frames_held():
    assert output_of("""
        import threading
        kept = gpufilters.frames("videotestsrc ! gpuflip")
        frame = next(kept)
        array, capsule = numpy.asarray(frame), frame.__dlpack__()
        chain = gpufilters.Chain("gpuflip")
        started = threading.Barrier(3)

        def loop(frames):
            next(frames)
            started.wait()
            try:
                for frame in frames:
                    numpy.asarray(frame)
            except gpufilters.Error:
                pass

        for frames in gpufilters.frames("videotestsrc"), iter(lambda: chain(array), None):
            threading.Thread(target=loop, args=[frames], daemon=True).start()
        started.wait()
        print("done")
    """) == "done"


def test_no_device_is_an_error_that_says_what_to_install(tmp_path):
    assert "pocl-opencl-icd" in output_of("""
        try:
            gpufilters.Chain("gpuflip")
        except gpufilters.Error as error:
            print(error)
    """, GST_GPUFILTERS_BACKEND="opencl", OCL_ICD_VENDORS=str(tmp_path))


def test_a_forked_process_gets_an_error_and_exits():
    assert "spawn" in output_of("""
        import os, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        chain = gpufilters.Chain("gpuflip")
        chain(numpy.uint8([[1, 2]]))
        if os.fork() == 0:
            try:
                chain(numpy.uint8([[1, 2]]))
            except gpufilters.Error as error:
                print(error)
            chain.close()
            os._exit(0)
        assert os.wait()[1] == 0
    """)


@pytest.mark.parametrize("is_loaded", [False, True])
def test_it_works_beside_an_installed_plugin(is_loaded, tmp_path):
    plugin = Path(os.environ.get("GPUFILTERS_PLUGIN") or pytest.skip("GPUFILTERS_PLUGIN names no plugin"))
    installed = {"GST_PLUGIN_PATH": str(plugin.parent), "GST_REGISTRY": str(tmp_path / "registry.bin")}
    assert output_of(f"""
        import ctypes
        gst = ctypes.CDLL("libgstreamer-1.0.so.0")
        gst.gst_init(None, None)
        assert gst.gst_element_factory_find(b"gpuflip")
        assert not {is_loaded} or gst.gst_element_factory_make(b"gpuflip", None)
        {MIRROR}
        print({str(plugin)!r} in open("/proc/self/maps").read())
    """, **installed) == f"[[2 1]]\n{is_loaded}"


def test_memory_does_not_grow_with_frames_or_pipelines():
    growth = output_of("""
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * 4096

        picture = numpy.zeros((480, 640), numpy.uint8)
        for round in range(12):
            if round == 2:
                before = resident()
            chain = gpufilters.Chain("gpuflip")
            for _ in range(30):
                frame = chain(picture)
                numpy.asarray(frame), frame.__dlpack__(), chain(frame)
        print((resident() - before) / picture.size)
    """)
    assert float(growth) < 30
