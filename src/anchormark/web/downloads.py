"""Making a file and handing it to the browser."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from starlette.responses import Response

from anchormark.web.context import Context


@contextmanager
def scratch(context: Context) -> Iterator[Path]:
    """Inside the assignment's folder, so that what a crash leaves behind is deleted with it."""
    with tempfile.TemporaryDirectory(dir=context.assignment.folder) as folder:
        yield Path(folder)


def download(content: bytes, name: str) -> Response:
    name = re.sub(r"[^\w.]+", "-", name).strip("-.")[-120:]
    disposition = f"attachment; filename*=utf-8''{quote(name)}"
    headers = {"Content-Disposition": disposition}
    return Response(content, headers=headers, media_type="application/octet-stream")
