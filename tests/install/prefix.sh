#!/usr/bin/env bash
# prefix.sh [OPTION...]: a clone installs into a prefix, and says which variable to set.
source "$(dirname "$0")/common.sh"

install_from_clone --prefix "$scratch/a prefix" "$@"
follow_install_advice
"$scratch/a prefix/bin/gpufilters-devices"
check_plugin "$scratch/a prefix"
