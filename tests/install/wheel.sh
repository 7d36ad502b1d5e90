#!/usr/bin/env bash
# wheel.sh [OPTION...]: pip builds a wheel from a git URL, and the package passes its tests with no checkout.
source "$(dirname "$0")/common.sh"

git clone --quiet "$repository" checkout # pip cannot fetch from a shallow one.
python3 -m venv environment
environment/bin/pip wheel --no-deps --wheel-dir wheels "${@/#/--config-settings=setup-args=}" "git+file://$scratch/checkout"
mv checkout/tests/python tests
rm -rf checkout
environment/bin/pip install wheels/gpufilters-*.whl pytest pillow mypy
echo 'import gpufilters; rate: float | None = gpufilters.read("in.mp4").fps' >typed.py
environment/bin/mypy --strict typed.py # Without the package's type hints, the import is an error.
environment/bin/python -m pytest -p no:cacheprovider -rs tests
