#!/usr/bin/env bash
# configures.sh: an application in C alone can take these sources as a subproject. subproject.sh also builds it.
source "$(dirname "$0")/common.sh"

cp -r "$repository/tests/install/application" .
mkdir -p application/subprojects/gst-gpufilters
cp -r "$repository"/{meson.build,meson_options.txt,debian,kernels,library,plugin,tools} \
  application/subprojects/gst-gpufilters
meson setup application/build application
