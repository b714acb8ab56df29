#!/usr/bin/env bash
# Installs the oldest version of each dependency that is allowed, and runs tests. Needs uv.
# Arguments go to pytest. By default it runs all but the tests that need PyTorch or Ray.
set -euo pipefail
cd "$(dirname "$0")/.."

environment=$(mktemp -d)
trap 'rm -rf "$environment"' EXIT
uv venv -q --python 3.11 "$environment"
source "$environment/bin/activate"
uv pip install -q --only-binary :all: --resolution lowest-direct \
  -r pyproject.toml --extra papers --extra parquet
uv pip freeze -q >"$environment/lowest.txt"
uv pip install -q -c "$environment/lowest.txt" . axe-playwright-python choix httpx2 hypothesis \
  mammoth matplotlib onnx openpyxl pandas playwright psutil pytest schemathesis
[ $# -gt 0 ] || set -- --ignore-glob='*/test_refnet.py' --ignore-glob='*/test_cnn.py' \
  --ignore-glob='*/test_papers.py' --ignore=tests/representations \
  -k 'not ray and not cluster and not killed_worker and not torch and not refnet and not cnn'
pytest "$@"
