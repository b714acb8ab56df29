#!/usr/bin/env bash
# Runs Anchormark on Windows' own Python, under Wine. Needs wine, micromamba and uv.
# Usage: check_windows.sh FOLDER [pytest's arguments]. The folder keeps that Python between runs.
set -euo pipefail
work=$(realpath -m "${1:?Name a working folder}")
shift
cd "$(dirname "$0")/.."
unset PYTHONPATH

export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="
if [ ! -e "$work/python/python.exe" ]; then
  micromamba create -qy -p "$work/python" --platform win-64 -c conda-forge python=3.11
  wine winecfg -v win10
fi
# Rust's libraries ask this DLL for random bytes. Wine 8 lacks it, so there MinGW is needed too.
random="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
if [ ! -e "$random" ]; then
  echo 'char SystemFunction036(void *, long);
    int ProcessPrng(void *bytes, long long size) { return SystemFunction036(bytes, size); }' |
    x86_64-w64-mingw32-gcc -shared -x c - -o "$random" -ladvapi32
fi
WINEPATH=$(winepath -w "$work/python/Library/bin")
export WINEPATH
uv pip install -q --target "$work/python/Lib/site-packages" --reinstall-package anchormark \
  --python-platform x86_64-pc-windows-msvc --python-version 3.11 ".[papers,parquet]" \
  axe-playwright-python choix httpx2 hypothesis mammoth openpyxl pandas playwright pytest

# Wine's console needs a pipe on each side.
python() { wine "$work/python/python.exe" "$@" </dev/null 2>&1 | cat; }

rm -f "$work"/{fast.csv,standard.xlsx}
python -m anchormark score src/anchormark/example/class.csv --preset fast -o "$work/fast.csv"
python -m anchormark score src/anchormark/example/class.csv -o "$work/standard.xlsx"
python -m anchormark shortcut --folder "$work"
[ $# -gt 0 ] || set -- tests/{files,essays,outputs,storage} tests/cli/test_{main_job,formats*}.py \
  tests/web/test_{setting_up,marking,gradebooks,nothing_lost}.py
# Left out: file modes, which Windows lacks; links, which Wine lacks; and a test that starts the
# server four times, which takes Wine many minutes.
python -m pytest -q -p no:cacheprovider "$@" \
  -k 'not test_it_is_private and not may_not_be_the_input and not killing_the_server'
