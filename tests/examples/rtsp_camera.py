"""rtsp_camera.py PORT: a ball on gray, on the loopback interface. It prints its port, since 0 is any."""
import sys

import gi

gi.require_versions({"Gst": "1.0", "GstRtsp": "1.0", "GstRtspServer": "1.0"})
from gi.repository import GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

Gst.init(None)
stream = GstRtspServer.RTSPMediaFactory()
stream.set_launch("videotestsrc is-live=true pattern=ball background-color=0xff808080 ! "
                  "video/x-raw,format=I420,width=320,height=240,framerate=15/1 ! "
                  "x264enc tune=zerolatency speed-preset=ultrafast key-int-max=5 ! rtph264pay name=pay0")
stream.set_protocols(GstRtsp.RTSPLowerTrans.TCP)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=sys.argv[1])
server.get_mount_points().add_factory("/ball", stream)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
