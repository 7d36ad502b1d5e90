#!/usr/bin/env bash
# fresh_debian.sh [12|13] [CHECK...]: as root, runs each check on a bare Debian of its own, which has no nvcc.
# The checks are source (the demo, the tests, then a system installation), package and wheel. Needs debootstrap.
# MESON_OPTIONS is passed on to ./run.
source "$(dirname "$0")/common.sh"

check_source() {
  cd /checkout
  time ./run demo | tee /demo.log
  grep -q 'Filtered on .*opencl' /demo.log || fail "the demo did not name its device"
  [[ -s $(sed -n 's/.*the edges are in //p' /demo.log) ]] || fail "the demo wrote no file"
  time ./run test

  meson configure build --prefix /usr
  cd /
  meson install -C /checkout/build
  rm -rf /checkout
  gpufilters-devices
  check_plugin /usr/lib
}

build_package() {
  /checkout/run package
  mkdir /packages
  cp /checkout/build/package/*.deb /checkout/examples/own_kernel_opencl.c /packages
}

check_package() {
  rm -rf /checkout
  apt-get install -qq --no-install-recommends /packages/gstreamer1.0-gpufilters_*.deb gstreamer1.0-tools
  ! dpkg-query -W | grep -iE 'cuda|nvidia' || fail "the package pulled in CUDA"
  gpufilters-devices
  check_plugin /usr/lib

  apt-get install -qq --no-install-recommends /packages/libgstgpufilters-1.0-{0,dev}_*.deb \
    gcc libc6-dev ocl-icd-opencl-dev gstreamer1.0-plugins-base
  # shellcheck disable=SC2046
  gcc /packages/own_kernel_opencl.c $(pkg-config --cflags --libs gstreamer-gpufilters-1.0 gstreamer-app-1.0 OpenCL)
  ./a.out frames.raw
  [[ -s frames.raw ]] || fail "the library's example wrote no frame"
}

# On this machine, since only it may know where pip's packages are. Its distribution must be the same.
build_wheel() {
  local options
  read -ra options <<<"${MESON_OPTIONS:-}"
  /usr/bin/python3 -m venv builder
  builder/bin/pip wheel --no-deps --wheel-dir bare/wheels "${options[@]/#/--config-settings=setup-args=}" bare/checkout
}

check_wheel() {
  rm -rf /checkout
  apt-get install -qq --no-install-recommends python3-{venv,numpy} gstreamer1.0-{libav,plugins-{base,good,bad,ugly}} \
    libyaml-0-2 libarchive13 libpangoft2-1.0-0 ocl-icd-libopencl1 pocl-opencl-icd
  python3 -m venv --system-site-packages /environment
  /environment/bin/pip install --no-index /wheels/gpufilters-*.whl
  /environment/bin/python -c '
import gpufilters, numpy
with gpufilters.write("clip.mp4", fps=30) as clip:
    for level in range(0, 200, 20):
        clip.write(numpy.full((240, 320, 3), level, numpy.uint8))
batch = numpy.asarray(gpufilters.Preprocess(64)(list(gpufilters.read("clip.mp4", "gpublur"))))
assert numpy.allclose(batch.mean((1, 2, 3)) * 255, range(0, 200, 20), atol=3), batch.mean((1, 2, 3))'
}

# on_new_system FUNCTION: calls it inside a new copy of the bare system, whose mounts end with it.
on_new_system() {
  rm -rf --one-file-system system
  cp -a bare system
  unshare --mount sh -c 'mount -t proc proc system/proc && mount --rbind /sys system/sys && exec "$@"' sh \
    chroot system env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
    MESON_OPTIONS="${MESON_OPTIONS:-}" bash -euo pipefail -c "$(declare -f); $1" </dev/null
}

declare -A code_names=([12]=bookworm [13]=trixie)
release=12
if [[ ${1:-} == [0-9]* ]]; then release=$1 && shift; fi
[[ ${code_names[$release]:-} ]] || fail "the release is 12 or 13, not $release"
(($#)) || set -- source package wheel
for check in "$@"; do
  [[ $check =~ ^(source|package|wheel)$ ]] || fail "a check is source, package or wheel, not $check"
done

((EUID == 0)) || fail "debootstrap and chroot need root"
need debootstrap
debootstrap --variant=minbase "${code_names[$release]}" bare >/dev/null
clone bare/checkout

for check in "$@"; do
  if [[ $check == package ]]; then
    on_new_system build_package
    cp -r system/packages bare
  fi
  if [[ $check == wheel ]]; then build_wheel; fi
  on_new_system "check_$check"
  echo "Passed on a fresh Debian $release: $check"
done
