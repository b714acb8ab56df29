"""Puts the package's messages, whose remedies name command-line options, in the app's terms."""

import re

_COLUMNS = "Choose the right one under Columns."
_REMEDIES = {
    "gradebook-column": "Choose the assignment below.",
    "gradebook-id": "Check that it is this class's gradebook, or name its id column below.",
    "grade-map": "Give every mark's grade below.",
    "scale": "Check the scale in the set-up, worst mark first.",
    "preset": "Check the connection, then save the set-up again, or choose Quick there.",
    "prompt": "If so, add each prompt's essays as an assignment of their own.",
    "sheet": "Choose the sheet under Columns.",
    **dict.fromkeys(("id", "text", "mark", "marks"), _COLUMNS),
}
_OPTION = re.compile(rf" --({'|'.join(_REMEDIES)})\b")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


def for_page(message: str) -> str:
    sentences = (
        _REMEDIES[option[1]] if (option := _OPTION.search(sentence)) else sentence
        for sentence in _SENTENCE_END.split(message)
    )
    return " ".join(dict.fromkeys(sentences))
