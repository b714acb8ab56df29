"""The fixed words of a student's page. Each language is one file in `languages/`."""

import tomllib
from functools import cache
from pathlib import Path

from anchormark.errors import AnchormarkError


@cache
def languages() -> dict[str, dict[str, str]]:
    files = sorted(Path(__file__).with_name("languages").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in files}


def words_in(language: str) -> dict[str, str]:
    if language not in languages():
        raise AnchormarkError(
            f"The students' pages have no words in '{language[:20]}'. They have "
            f"{', '.join(languages())}.",
            "feedback-language",
            "en",
        )
    return languages()[language]
