#!/usr/bin/env bash
# Checks that the base install needs no compiler on each system and Python. Needs uv.
set -uo pipefail
cd "$(dirname "$0")/.."
export MACOSX_DEPLOYMENT_TARGET=14.0 UV_PYTHON_DOWNLOADS=never

status=0
for system in x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin \
  x86_64-manylinux_2_28 aarch64-manylinux_2_28; do
  for python in 3.11 3.12 3.13 3.14; do
    if [ "$system $python" = "x86_64-apple-darwin 3.14" ]; then
      echo "$system $python: out, as the README says (ONNX Runtime has left Intel Macs)"
    elif said=$(uv pip compile pyproject.toml --only-binary :all: \
      --python-platform "$system" --python-version "$python" 2>&1); then
      echo "$system $python: wheels"
    else
      printf '%s\n' "$system $python: OUT" "$said"
      status=1
    fi
  done
done
exit $status
