#!/usr/bin/env bash
# staged.sh BUILD_DIR: what an existing build installs works, and does not lead back to that build.
build=$(realpath "${1:?usage: staged.sh BUILD_DIR}")
source "$(dirname "$0")/common.sh"

meson install -C "$build" --no-rebuild --destdir "$scratch/root"
plugin=$(find "$scratch/root" -name libgstgpufilters.so)
devices=$(find "$scratch/root" -name gpufilters-devices)

readelf --dynamic "$plugin" "$devices" >dynamic.txt
! grep -F "$build" dynamic.txt || fail "an installed file looks in the build folder"
! grep -E 'NEEDED.*cuda' dynamic.txt || fail "an installed file cannot load without CUDA"
"$devices"
GST_PLUGIN_PATH=$(dirname "$plugin") check_plugin "$scratch/root"
