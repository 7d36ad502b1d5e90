#!/usr/bin/env bash
# staged.sh BUILD_DIR: what an existing build installs works, and does not lead back to that build.
build=$(realpath "${1:?usage: staged.sh BUILD_DIR}")
source "$(dirname "$0")/common.sh"

meson install -C "$build" --no-rebuild --destdir "$scratch/root"
plugin=$(find "$scratch/root" -name libgstgpufilters.so)
devices=$(find "$scratch/root" -name gpufilters-devices)
library=$(find "$scratch/root" -name libgstgpufilters-1.0.so)

readelf --dynamic "$plugin" "$devices" "$library" >dynamic.txt
! grep -F "$build" dynamic.txt || fail "an installed file looks in the build folder"
! grep -E 'NEEDED.*cuda' dynamic.txt || fail "an installed file cannot load without CUDA"
! grep -E 'NEEDED.*(gstgl|GL)' dynamic.txt || fail "an installed file cannot load without GL"
! grep -E 'NEEDED.*OpenCL' dynamic.txt || fail "an installed file cannot load without OpenCL"

# An application that links the plugin in may have no OpenCL, or an OpenCL-CLHPP with other settings.
nm --demangle "$build"/plugin/lib{gpufilters-core,gstgpufilters}.a >symbols.txt
! grep -E ' U cl[A-Z]' symbols.txt || fail "the plugin calls OpenCL directly"
! grep -E '\bcl::' symbols.txt || fail "the plugin's OpenCL-CLHPP would mix with an application's"

"$devices"
GST_PLUGIN_PATH=$(dirname "$plugin") check_plugin "$scratch/root"

# The C library, as its pkg-config file describes it once that is moved to where it was staged.
description=$(find "$scratch/root" -name gstreamer-gpufilters-1.0.pc)
sed -i "s|^prefix=|prefix=$scratch/root|" "$description"
read -ra flags < <(pkg-config --cflags --libs "$description" gstreamer-app-1.0 OpenCL)
cc -std=c99 -Wall -Werror "$repository/examples/own_kernel_opencl.c" -o own-kernel "${flags[@]}"
GST_PLUGIN_PATH=$(dirname "$plugin") LD_LIBRARY_PATH=$(dirname "$library") ./own-kernel inverted.raw
[[ $(stat -c %s inverted.raw) == $((30 * 640 * 480)) ]] || fail "the library's example lost frames"
