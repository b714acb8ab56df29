"""Bytes as text, in whatever encoding they were saved."""

from pathlib import Path
from typing import TextIO

import chardet


def open_text(path: Path) -> TextIO:
    data = path.read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    return path.open(encoding=encoding, newline="")
