"""Finds the student's name, class and date at the top of an essay. Its title is no part of them."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from anchormark.essays.text import Span
from anchormark.files.rows import plain

NOTE = "Lines at the top that give a name, class or date were left out, as in {}."
_MOST_LINES = 8
_LONGEST_LINE = 80
_LINE = re.compile(r"\S[^\n]*")
_SPACE = re.compile(r"\s*")
_MONTH = (
    r"(?:jan|ene|feb|fév|fev|mar|mär|apr|avr|abr|ma[iy]|jun|jui|jul|aug|aoû|ago|sep|set|oct|okt"
    r"|out|nov|dec|déc|de[zs]|dic)[a-zé]{0,7}\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_DATE = (
    r"(?i:(?:[a-z]{3,6}day,? )?(?:\d{1,4}[./-] ?\d{1,2}[./-] ?\d{2,4}"
    rf"|{_DAY} (?:of |de )?{_MONTH}(?:,? (?:de )?\d{{4}})?|{_MONTH} {_DAY}(?:,? \d{{4}})?))"
)
_NAME_LABEL = (
    r"(?:(?:full|first|last|student|student's|pupil|candidate) )?name|student|pupil|candidate"
    r"|author|surname|vorname|nom|prénom|nombre|nome|naam|aluno|alumno"
)
_DETAIL_LABEL = (
    r"date|due date|due|datum|fecha|data|class|klasse|classe|clase|turma|course|module|period|form"
    r"|section|teacher|tutor|instructor|professor|school|e-?mail|word count|id"
    r"|(?:student|candidate) (?:id|number|no\.?)"
)
_SUBJECT = (
    "english|eng|engl|ela|history|literature|lit|composition|comp|language arts|writing|biology"
    "|science|philosophy|psychology|period|block|hour|year|grade|class|form|section|room"
)
_KINDS = {
    "name": re.compile(rf"(?i:{_NAME_LABEL}) ?: ?(?:\S++ ?){{0,9}}"),
    "label": re.compile(rf"(?i:{_DETAIL_LABEL}) ?: ?(?:\S++ ?){{0,7}}"),
    "date": re.compile(_DATE),
    "detail": re.compile(
        r"(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof|Professor|Herr|Frau)\.? \w[\w'’.-]*(?: \w[\w'’-]*)?"
        rf"|(?i:(?:(?:ap|ib|gcse|honors|\d+(?:st|nd|rd|th)) )?(?:{_SUBJECT})"
        rf"(?:[ ,-]+(?:{_SUBJECT}|\d+[a-z]{{0,2}}|[iv]+))*)"
        r"|[A-Z]{2,5} ?\d{2,4}[A-Z]?|\d{1,2}[A-Za-z]|[A-Za-z]?\d{5,12}|[\w.+-]+@[\w.-]+\.\w+"
    ),
}
_ADDRESS = re.compile(
    r"^\d{5} +[A-Z]|^\d+\w? .*\b(?:Street|Road|Avenue|Lane)\b"
    r"|(?i:str(?:\.|aße|asse)|gasse|platz) *\d"
)
GREETING = re.compile(
    r"(?i)(?:dear|h[ae]llo|hi|liebe[rs]?|sehr geehrter?|car[aoi]|ciao|gentil[ei]|chère|cher"
    r"|querid[ao]|estimad[ao]|mil[áý]|ahoj)\b"
)
_NAME_AND_DATE = re.compile(rf"(.*?[^\s,|–—-])[\s,|–—-]++(?:den |il |le )?{_DATE}")
_PARTICLES = frozenset(
    ["de", "da", "del", "di", "dos", "van", "von", "der", "den", "la", "al", "bin"]
)
_NOT_NAMES = re.compile("(?i)the|an?|my|y?our|why|how|what|dear|hello|hi|to|of|and|in|on|is|essay")


def name_block(text: str, own_names: Sequence[str] = ()) -> tuple[Span, ...]:
    """`own_names` are what the file's name or the LMS calls the student."""
    found = islice(_LINE.finditer(text, 0, 2 * _MOST_LINES * _LONGEST_LINE), _MOST_LINES)
    lines = list(takewhile(lambda line: len(line[0]) <= _LONGEST_LINE, found))
    if not lines:
        return ()
    kinds = list(takewhile("prose".__ne__, (kind_of_line(line[0], own_names) for line in lines)))
    block = {at for at, kind in enumerate(kinds) if kind in ("name", "label", "date", "detail")}
    if not block or is_letterhead([line[0].strip() for line in lines], kinds):
        return ()
    if "name" not in kinds:
        beside = (min(block) - 1, max(block) + 1)
        person = [at for at in beside if 0 <= at < len(kinds) and kinds[at] == "person"][:1]
        if "label" not in kinds and not (person and ("date" in kinds or len(block) > 1)):
            return ()
        # Under a labelled date, two capitalised words are more often the title.
        block.update(at for at in person if at < min(block) or "label" not in kinds)
    ends = (_SPACE.match(text, lines[at].end()) for at in sorted(block))
    return tuple(
        Span(lines[at].start(), end.end())
        for at, end in zip(sorted(block), ends, strict=True)
        if end
    )


def is_letterhead(lines: list[str], kinds: list[str]) -> bool:
    """Where the task is a letter, its addresses and date are part of the work."""
    placed = (line for line in lines if not _KINDS["date"].fullmatch(line))
    dateline = any(map(_NAME_AND_DATE.fullmatch, placed)) and any(map(GREETING.match, lines))
    return "label" not in kinds and (dateline or any(map(_ADDRESS.search, lines)))


def kind_of_line(line: str, own_names: Sequence[str] = ()) -> str:
    line = " ".join(line.split())
    bare = re.sub(r"(?i)^(?:written |submitted )?by:? ", "", line)
    ends_sentence = line.endswith((".", "!", "?", ",")) and len(line.split()) > 3
    if not ends_sentence:
        for kind, pattern in _KINDS.items():
            if pattern.fullmatch(line):
                return kind
    dated = _NAME_AND_DATE.fullmatch(bare)
    if _is_own_name(bare, own_names) or (dated and _could_be_name(dated[1])):
        return "name"
    if _could_be_name(bare):
        return "person" if bare == line else "name"
    return "prose" if line.endswith((".", ",")) else "title"


def _could_be_name(line: str) -> bool:
    words = [word for word in line.replace(",", " ").split() if word not in _PARTICLES]
    return (
        2 <= len(words) <= 4
        and all(word[0].isupper() and re.sub("['’.-]", "", word).isalpha() for word in words)
        and not any(map(_NOT_NAMES.fullmatch, words))
        and not line.endswith(",")
    )


def _is_own_name(line: str, own_names: Sequence[str]) -> bool:
    """`Jane Doe` is in `doe_jane_essay` and in Canvas's `doejane`. A page number may follow."""
    line = re.sub(r" \d{1,2}$", "", line)
    words = plain(line).split()
    return (
        bool(own_names)
        and _could_be_name(line)
        and any(
            set(words) <= set(plain(name).split())
            or plain(name) in ("".join(words), "".join(words[-1:] + words[:-1]))
            for name in own_names
        )
    )
