"""Recognises Moodle's, Canvas's and Blackboard's bulk downloads by their file names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Literal

_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?P<typed>onlinetext)?")
_CANVAS = re.compile(
    r"(?:(?!late_|anon_)(?P<name>[^\W_A-Z][^\s_A-Z]*(?:_(?!late_)[^\W\d_A-Z][^\s_A-Z]*)*)_)?(?:LATE_|late_)?(?P<id>(?(name)\d+|anon_[^\W_]+))_"
    r"(?:(?P<typed>text)\.html|(?P<link>link)\.html|(?P<attachment>\d+)_.+)"
)
_MOST_FILES_EACH = 4
_BLACKBOARD = re.compile(r"(?P<who>.+)_attempt_\d{4}(?:-\d\d){5}(?:(?P<receipt>\.txt)|_.+)")


@dataclass(frozen=True)
class Owner:
    """Whose a file is, and what part it plays."""

    id: str
    name: str = ""
    lms: str = ""
    part: Literal["file", "typed", "link", "receipt"] = "file"


def lms_owners(paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    """The owners of those files that an LMS named."""
    return _moodle(paths) or _blackboard(paths) or _canvas(paths)


def _moodle(paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    return {
        path: Owner(match["id"], match["name"], "Moodle", "typed" if match["typed"] else "file")
        for path in paths
        if (match := _MOODLE.search(str(path)))
    }


def _canvas(paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    matches = {path: match for path in paths if (match := _CANVAS.fullmatch(path.name))}
    students = {(match["id"], match["name"] or match["id"]) for match in matches.values()}
    ids, names = ({student[at] for student in students} for at in (0, 1))
    attachments = [match["attachment"] or path for path, match in matches.items()]
    # `smith_2026_03_essay.docx` and `essay_9_01_smith.docx` fit the pattern too, but do not give
    # each student a name and a number, and each file a number, of their own.
    if not len(paths) / 2 < len(set(attachments)) == len(matches) <= _MOST_FILES_EACH * len(
        ids
    ) or not len(ids) == len(students) < 2 * len(names):
        return {}
    return {
        path: Owner(
            match["id"],
            match["name"] or "",
            "Canvas",
            "typed" if match["typed"] else "link" if match["link"] else "file",
        )
        for path, match in matches.items()
    }


def _blackboard(paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    matches = {path: match for path in paths if (match := _BLACKBOARD.fullmatch(path.name))}
    # Both the title and a username may hold underscores, so the title is what all names share.
    words = {path: match["who"].split("_") for path, match in matches.items()}
    title = shared_start([parts[:-1] for parts in words.values()])
    return {
        path: Owner(
            "_".join(words[path][title:]),
            "",
            "Blackboard",
            "receipt" if match["receipt"] else "file",
        )
        for path, match in matches.items()
    }


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many leading parts they all have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*sequences, strict=False))))


def typed_in_receipt(receipt: str) -> str:
    """An essay that was typed into Blackboard stands in its receipt."""
    typed = receipt.partition("\nSubmission Field:")[2]
    typed = (typed.rpartition("\nComments:")[0] or typed).strip()
    return "" if typed.startswith("There is no student submission text") else typed


def name_in_receipt(receipt: str) -> str:
    """Blackboard's receipt starts `Name: Jane Doe (jdoe)`."""
    match = re.match(r"Name: ([^(\n]{1,200}) \(", receipt)
    return match[1] if match else ""
