"""Finds the students of a class list in files' paths, however their names are written there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from anchormark.files.rows import plain

_MOST_WORDS_IN_A_NAME = 6
_WITHOUT_ACCENT = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_APART = re.compile(r"/| [-–—] |[()\[\]]")
_FILLER = "essay|draft|final|assignment|submission|homework"
_WORD = re.compile(rf"\d+|[\u3040-\u9fff]|{_FILLER}|(?:(?!{_FILLER})[^\d \u3040-\u9fff])+")
_FEWEST_DIGITS_IN_AN_ID = 4


def spellings(name: str) -> set[str]:
    """`Müller, Jo`, `jo_mueller`, `mullerjo` and `jo.muller@school.example` share a spelling."""
    if not any(map(str.isalpha, name)):
        return {name}
    return {spelling for words in _words_of(name) for spelling in _turned(words)}


def find_students(keys: Sequence[str], paths: Sequence[str]) -> list[set[int]]:
    """For each path, the places of the names or ids that it may mean."""
    whole, partial = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for place, key in enumerate(keys):
        if key.isdigit() and len(key) < _FEWEST_DIGITS_IN_AN_ID:
            continue  # It would be found in every date and version.
        for words in _words_of(key):
            lone = len(words) == 1 and words[0].isalpha()
            for spelling in _turned(words):
                (partial if lone else whole)[spelling].add(place)
            for spelling in _shortened(words):
                partial[spelling].add(place)
    parts = [[_WORD.findall(_plain(part)) for part in _APART.split(path)] for path in paths]
    uses = Counter(word for own in parts for word in {word for part in own for word in part})

    def stands_alone(words: list[str], start: int, end: int) -> bool:
        """`Ada` is not `Ada Birch`, but she is `Ada final`, and `Ada bees` among other `bees`."""
        return all(
            word.isdigit() or re.fullmatch(f"{_FILLER}|by|v", word) or 2 * uses[word] > len(paths)
            for word in words[max(0, start - 1) : start] + words[end : end + 1]
        )

    def finds(own: list[list[str]]) -> Iterator[tuple[int, int, int, bool, set[int]]]:
        for part, words in enumerate(own):
            for start in range(len(words)):
                for end in range(start + 1, min(len(words), start + _MOST_WORDS_IN_A_NAME) + 1):
                    run = words[start:end]
                    if places := whole.get(_joined(run)):
                        yield part, start, end, True, places
                    elif stands_alone(words, start, end):
                        without_middle = run[0] + run[2] if len(run) == 3 else ""
                        if places := partial.get(_joined(run)) or whole.get(without_middle):
                            yield part, start, end, False, places

    found = [list(finds(own)) for own in parts]
    claims = Counter(place for own in found for place in {p for *_, places in own for p in places})
    # A name in most paths is the teacher's or the title's, unless the path has it twice or alone.
    common = {place for place, count in claims.items() if count > max(2, len(paths) / 2)}
    return [_meant(own, common) for own in found]


def _meant(found: list[tuple[int, int, int, bool, set[int]]], common: set[int]) -> set[int]:
    mentions = Counter(place for *_, places in found for place in places)
    found = [each for each in found if any(p not in common or mentions[p] > 1 for p in each[4])]
    found = [each for each in found if each[3]] or found
    return {
        place
        for part, start, end, _, places in found
        # `Ann Lee` is also in `Ann Lee-Smith`.
        if not any(
            p == part and s <= start and end <= e and e - s > end - start for p, s, e, *_ in found
        )
        for place in places
    }


def _plain(name: str) -> str:
    return plain(name).translate(_WITHOUT_ACCENT)


def _words_of(name: str) -> set[tuple[str, ...]]:
    name = re.sub("['’]", "", name.partition("@")[0]).lower()
    family, comma, given = name.partition(",")
    name = f"{given} {family}" if comma else name
    return {tuple(_plain(each).split()) for each in (name, name.translate(_SPELT_OUT))} - {()}


def _joined(words: Sequence[str]) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def _turned(words: tuple[str, ...]) -> set[str]:
    if len(words) > _MOST_WORDS_IN_A_NAME or not "".join(words).isalpha():
        return {_joined(words)}
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _shortened(words: tuple[str, ...]) -> set[str]:
    """With only one given name and one family name, or with the first as an initial."""
    if not 2 <= len(words) <= _MOST_WORDS_IN_A_NAME or not "".join(words).isalpha():
        return set()
    pairs = [(words[0], other) for other in words[1:]] + [(words[0][0], words[-1])]
    return {spelling for pair in pairs for spelling in _turned(pair) if len(spelling) > 3}
