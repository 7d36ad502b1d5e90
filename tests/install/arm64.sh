#!/usr/bin/env bash
# arm64.sh [OPTION...]: cross-built for arm64, the filters equal the reference on PoCL under qemu-user.
# GTEST_FILTER chooses other cases, and POCL_CACHE_DIR keeps the kernels, which take minutes to compile.
# Needs Debian with g++-aarch64-linux-gnu and qemu-user.
source "$(dirname "$0")/common.sh"
need aarch64-linux-gnu-g++ qemu-aarch64
sysroot=$scratch/sysroot

# unpack PACKAGE...: puts these and what they depend on into the sysroot. The machine's dpkg is not told.
unpack() {
  local package skip link apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State="$scratch/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$scratch/apt"
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true)
  mkdir -p apt/{lists,archives}/partial "$sysroot/usr/lib"
  ln -s usr/lib "$sysroot/lib"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "$@"
  for package in apt/archives/*.deb; do
    # The cross compiler has headers of its own for the C library, and the two sets do not mix.
    if [[ $package == */libc6-dev_* ]]; then skip=(--exclude ./usr/include); else skip=(); fi
    dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink "${skip[@]}" -C "$sysroot"
  done
  find "$sysroot" -lname '/*' | while read -r link; do ln -sfnr "$sysroot$(readlink "$link")" "$link"; done
}

unpack libgstreamer-plugins-base1.0-dev libgmock-dev libyaml-dev libarchive-dev opencl-clhpp-headers \
  ocl-icd-libopencl1 pocl-opencl-icd

# Meson finds the sysroot's libraries through pkg-config, and the linker what they need through -rpath-link.
libraries=$sysroot/usr/lib/aarch64-linux-gnu
cat >cross.ini <<TEXT
[binaries]
c = 'aarch64-linux-gnu-gcc'
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'

[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$libraries/pkgconfig', '$sysroot/usr/share/pkgconfig']

[built-in options]
cpp_args = ['--sysroot=$sysroot']
cpp_link_args = ['--sysroot=$sysroot', '-Wl,-rpath-link,$libraries']

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
TEXT
clone checkout
meson setup build checkout --cross-file cross.ini -Dcuda=disabled -Dtests=enabled -Dexamples=disabled "$@"
ninja -C build -j "$(nproc)" plugin/libgstgpufilters.so tools/gpufilters-devices tests/filters/filters-test

# PoCL starts a linker for each kernel. That process is not emulated, so it has to be the cross linker.
mkdir linker
cat >linker/ld <<TEXT
#!/bin/sh
exec aarch64-linux-gnu-ld --sysroot='$sysroot' -L'$(dirname "$(aarch64-linux-gnu-g++ -print-libgcc-file-name)")' "\$@"
TEXT
chmod +x linker/ld

# emulate PROGRAM [ARG...]: on the core of a Raspberry Pi 4.
# PoCL seeks its files beside its library with calls that -L does not redirect, hence the full path.
emulate() {
  COMPILER_PATH=$scratch/linker OCL_ICD_VENDORS=$sysroot/etc/OpenCL/vendors XDG_CACHE_HOME=$scratch/cache \
    qemu-aarch64 -cpu cortex-a72 -L "$sysroot" -E LD_LIBRARY_PATH="$libraries" "$@"
}

emulate build/tools/gpufilters-devices
emulate build/tests/filters/filters-test --gtest_filter="${GTEST_FILTER:-*EachKernel*/opencl_cpu_shape}" | tee test.log
! grep -qF '[  SKIPPED ]' test.log || fail "some cases found no device"
grep -qF '[       OK ]' test.log || fail "no case ran"
echo "The filters equal the reference on arm64"
