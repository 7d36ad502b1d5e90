# shellcheck shell=bash
# What the installation checks share. Each works in a scratch folder that goes away at the end.
set -euo pipefail
repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
cd "$scratch"

unset GST_PLUGIN_PATH GST_PLUGIN_PATH_1_0
export GST_REGISTRY=$scratch/registry.bin

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# need PROGRAM...
need() {
  local program
  for program in "$@"; do command -v "$program" >/dev/null || fail "this check needs $program"; done
}

# clone FOLDER: the repository's last commit, fetched by URL as a user would.
clone() { git clone --quiet --depth 1 "file://$repository" "$1"; }

# install_from_clone OPTION...: leaves no checkout behind. What `meson install` says is in install.log.
install_from_clone() {
  clone checkout
  meson setup checkout/build checkout -Dtests=disabled -Dexamples=disabled "$@"
  meson install -C checkout/build | tee install.log
  rm -rf checkout
}

# Sets the variable that `meson install` said to set, if it did.
follow_install_advice() {
  local folder
  folder=$(sed -n "s/.*export GST_PLUGIN_PATH=\([^']*\).*/\1/p" install.log | tail -n 1)
  if [[ $folder ]]; then export GST_PLUGIN_PATH=$folder; fi
}

# check_plugin FOLDER: gst-launch-1.0 takes the plugin from below FOLDER, and every element works.
check_plugin() {
  local file picture
  file=$(gst-inspect-1.0 gpufilters | sed -n 's/^ *Filename *//p')
  [[ $(realpath "$file") == "$(realpath "$1")"/* ]] || fail "the plugin is $file, which is not below $1"

  # Canny marks the second column, which is the row's third after the mirror, and its second again
  # after the half turn. The histogram passes that on.
  for _ in 1 2 3 4; do printf '\x10\x10\xf0\xf0'; done >step.raw
  picture=$(gst-launch-1.0 -q filesrc location=step.raw \
    ! video/x-raw,format=GRAY8,width=4,height=4,framerate=0/1 \
    ! gpuscale ! gpulevels ! gpuwarp ! gpublur method=median size=3 ! gpumorphology operation=close ! gpugray \
    ! gpukernel source='float4 shade(Frame f, int x, int y) { return pixel(f, x, y); }' \
    ! gpubinarize ! gpucanny sigma=0 ! gpuflip ! gpurotate angle=180 ! gpuhistogram \
    ! gpudeinterlace ! gpucolor ! gpublobs ! fdsink |
    od -An -v -tx1 | tr -d ' ')
  [[ $picture == 00ff000000ff000000ff000000ff0000 ]] || fail "the elements gave '$picture'"
  gst-launch-1.0 -q filesrc location=step.raw ! video/x-bayer,format=rggb,width=4,height=4,framerate=0/1 \
    ! gpudebayer ! fakesink || fail "gpudebayer did not run"
  gst-launch-1.0 -q fakesrc format=time num-buffers=2 datarate=16 sizetype=fixed sizemax=16 filltype=zero \
    ! video/x-raw,format=GRAY8,width=4,height=4,framerate=1/1 \
    ! gpumotion ! gpudraw ! gpucompositor ! fakesink || fail "gpumotion, gpudraw or gpucompositor did not run"
  echo "Every element works, from $file"
}
