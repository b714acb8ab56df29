"""Decides which files in a folder come from the same student."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from statistics import median_low

from anchormark.essays.lms import Owner, lms_owners, shared_start
from anchormark.files.rows import plain

_VERSION = re.compile(
    r"(?i)(?<![^\W_])(?:(?:(?:first|second|rough|final|1st|2nd)[ _-])?draft(?:[ _-]?\d)?"
    r"|final(?:[ _-]version)?|revised|resubmission|copy(?: of)?|v\d{1,2}|version[ _-]?\d)(?![^\W_])"
)
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d{1,2}\)$")
_NAMES_NOBODY = re.compile(
    "(?:(?:my|essay|submission|assignment|document|untitled|text|answer|response|paper) ?)*"
)
_MOST_FILES_FROM_ONE_STUDENT = 3


def owners(paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    known = lms_owners(paths)
    others = [path for path in paths if path not in known]
    wrapper = shared_start([path.parent.parts for path in paths])
    inner = [PurePosixPath(*path.parts[wrapper:]) for path in others]
    return known | {path: Owner(id_) for path, id_ in zip(others, _ids(inner), strict=True)}


def without_version(stem: str) -> str:
    return " ".join(re.split(r"[ _-]+", _VERSION.sub("", stem).replace("()", ""))).strip(" .")


def _ids(paths: list[PurePosixPath]) -> list[str]:
    personal = _personal_folders(paths)
    stems = [path.parent / path.stem for path in paths]
    present = set(stems)
    families = [_family(stem, present) for stem in stems]
    versions = defaultdict(list)
    for stem, family in zip(stems, families, strict=True):
        versions[family].append(stem)
    names = {family: _family_name(members, family) for family, members in versions.items()}
    return [
        str(stem.parent) if stem.parent in personal else names[family]
        for stem, family in zip(stems, families, strict=True)
    ]


def _family(stem: PurePosixPath, present: set[PurePosixPath]) -> PurePosixPath:
    """What `jane_draft`, `jane final` and `jane (1)` share. `essay (1)` may be anyone's."""
    original = _DOWNLOADED_AGAIN.sub("", stem.name)
    shared = without_version(original if stem.parent / original in present else stem.name)
    return stem if _names_nobody(shared) else stem.parent / shared


def _family_name(members: list[PurePosixPath], family: PurePosixPath) -> str:
    if len(set(members)) == 1:
        return str(members[0])
    as_written = _VERSION.sub("", min((member.name for member in members), key=len))
    return str(family.parent / (as_written.replace("()", "").strip(" ._-") or family.name))


def _names_nobody(stem: str) -> bool:
    return bool(_NAMES_NOBODY.fullmatch(plain(without_version(stem))))


def _personal_folders(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """`Jane Doe/essay.docx` is in a student's folder; `9B/jane.docx` is in a class's."""
    sizes = Counter(path.parent for path in paths if path.parent.name)
    named = {path.parent for path in paths if not _names_nobody(path.stem)}
    one_each = len(sizes) > 2 and median_low(sizes.values()) == 1
    return {
        folder
        for folder, size in sizes.items()
        if folder not in named or (one_each and size <= _MOST_FILES_FROM_ONE_STUDENT)
    }
