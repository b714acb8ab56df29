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
    r"|final(?:[ _-]version)?|revised|resubmission|copy(?: of)?|v\d{1,2}"
    r"|(?:version|revision|attempt)[ _-]?\d{1,2})(?![^\W_])"
)
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d{1,2}\)$")
_NAMES_NOBODY = re.compile(
    "(?:(?:my|essay|submission|assignment|document|untitled|text|answer|response|paper"
    "|attachment(?: ?s)?|work|files?) ?)*"
)
_ON_TIME = re.compile(r"(?i) - (?:on time|late)$")
_MOST_FILES_FROM_ONE_STUDENT = 3


def owners(paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    known = lms_owners(paths)
    others = [path for path in paths if path not in known]
    wrapper = shared_start([path.parent.parts for path in paths])
    inner = [PurePosixPath(*path.parts[wrapper:]) for path in others]
    return known | {
        path: Owner(id_, part="typed" if path.stem.endswith("_submissionText") else "file")
        for path, id_ in zip(others, _ids(_flattened(inner)), strict=True)
    }


def _flattened(paths: list[PurePosixPath]) -> list[PurePosixPath]:
    """`Jane/Essay 1/Version 2/x.docx` is `Jane/x.docx`, if everyone has just an `Essay 1`."""
    trails = [
        tuple(part for part in path.parent.parts if without_version(_ON_TIME.sub("", part)))
        for path in paths
    ]
    inside = defaultdict(set)
    for trail in trails:
        for depth in range(1, len(trail)):
            inside[trail[:depth]].add(trail[depth])
    only = {folder: min(names) for folder, names in inside.items() if len(names) == 1}
    shared = Counter(only.values())
    flat = []
    for path, trail in zip(paths, trails, strict=True):
        kept = [
            part
            for depth, part in enumerate(trail)
            if only.get(trail[:depth]) != part or not (shared[part] > 1 or _names_nobody(part))
        ]
        flat.append(PurePosixPath(*kept, path.name))
    # A class's folder keeps its whole path.
    personal = _personal_folders(flat)
    return [
        new if new.parent in personal else PurePosixPath(*trail, new.name)
        for new, trail in zip(flat, trails, strict=True)
    ]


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
    named = {
        path.parent for path in paths if not _names_nobody(path.stem.removeprefix(path.parent.name))
    }
    one_each = len(sizes) > 2 and median_low(sizes.values()) == 1
    return {
        folder
        for folder, size in sizes.items()
        if folder not in named or (one_each and size <= _MOST_FILES_FROM_ONE_STUDENT)
    }
