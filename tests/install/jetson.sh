#!/usr/bin/env bash
# jetson.sh [OPTION...]: the plugin builds and runs with the versions in JetPack 6, which is Ubuntu 22.04:
# GStreamer 1.20, GLib 2.72, GCC 11 and Meson 0.61. Needs g++-11, micromamba and Python's venv.
source "$(dirname "$0")/common.sh"
need gcc-11 g++-11 micromamba python3

micromamba create --quiet --yes --prefix "$scratch/gstreamer" --override-channels --channel conda-forge \
  gstreamer=1.20.3 gst-plugins-base=1.20.3 glib=2.72
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check meson==0.61.2

export CC=gcc-11 CXX=g++-11 PATH=$scratch/venv/bin:$PATH
"$repository/tests/install/other_gstreamer.sh" gstreamer "$@"
echo "Passed with GCC $($CXX -dumpfullversion), Meson $(meson --version) and $(gstreamer/bin/gst-launch-1.0 --gst-version)"
