#!/usr/bin/env bash
# other_gstreamer.sh PREFIX [OPTION...]: the plugin builds against, and runs in, the GStreamer there.
gstreamer=$(realpath "${1:?usage: other_gstreamer.sh PREFIX [OPTION...]}")
source "$(dirname "$0")/common.sh"

export PKG_CONFIG_PATH=$gstreamer/lib/pkgconfig
install_from_clone --prefix "$scratch/prefix" "${@:2}"
follow_install_advice
export PATH=$gstreamer/bin:$PATH
gst-launch-1.0 --version | grep -F "version $(pkg-config --modversion gstreamer-1.0)"
LD_LIBRARY_PATH=$gstreamer/lib "$scratch/prefix/bin/gpufilters-devices"
check_plugin "$scratch/prefix"
