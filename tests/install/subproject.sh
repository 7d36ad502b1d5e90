#!/usr/bin/env bash
# subproject.sh [OPTION...]: an application links the plugin in, and then needs no file of the project's.
source "$(dirname "$0")/common.sh"

cp -r "$repository/tests/install/application" .
clone application/subprojects/gst-gpufilters
meson setup application/build application --prefix "$scratch/prefix" "$@"
meson install -C application/build
rm -rf application

[[ $(find prefix -type f) == prefix/bin/application ]] || fail "the subproject installed files of its own"
prefix/bin/application
