"""A form as it was sent."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from anchormark.web.uploads import MOST_ESSAYS, SentFile

_MOST_FIELDS = 50 * MOST_ESSAYS


@dataclass(frozen=True)
class Posted:
    data: FormData

    def text(self, name: str) -> str:
        value = self.data.get(name)
        return _tidy(value) if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        return [_tidy(value) for value in self.data.getlist(name) if isinstance(value, str)]

    def number(self, name: str) -> int:
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 12 else 0

    def files(self, name: str = "files") -> list[SentFile]:
        files = [value for value in self.data.getlist(name) if isinstance(value, UploadFile)]
        return [(file.filename, file.file) for file in files if file.filename]


def _tidy(value: str) -> str:
    return value.replace("\r\n", "\n").strip()


async def _posted(request: Request) -> AsyncIterator[Posted]:
    async with request.form(max_files=MOST_ESSAYS + 1, max_fields=_MOST_FIELDS) as data:
        yield Posted(data)


Form = Annotated[Posted, Depends(_posted)]
