"""Signs in the wording that a sentence says the opposite of a point, or leaves part of it out."""

import re
from collections.abc import Sequence

from anchormark.essays.segmenting import words

_NEGATIONS = {
    "en": r"not|no|never|nothing|none|neither|without|cannot|\w+n't|(?:do|does|did|is|ca|wo)nt",
    "cs": r"ne|není|nejsou|nikdy|bez|žádn\w+|nevím",
    "de": r"nicht|nichts|kein\w*|nie|niemals|ohne|weder",
    "es": r"no|nunca|jamás|nada|ning[uú]n\w*|sin|ni",
    "fr": r"pas|jamais|rien|aucune?|sans|ni",
    "it": r"non|mai|niente|nessun\w*|senza|né",
    "nl": r"niet|niets|geen|nooit|zonder",
    "pl": r"nie|nigdy|bez|żadn\w+",
    "pt": r"não|nao|nunca|jamais|nada|nenhum\w*|sem|nem",
    "ru": r"не|нет|никогда|без|ни",
}
_UNORDERED = {"and", "or", "und", "oder", "et", "ou", "y", "e", "o", "en", "of", "i", "и"}
_STEM = 4
_PERHAPS = 0.8


def opposition(sentence: str, point: str, language: str) -> float:
    """1 where a shared word is negated in one alone, or two words change places as in "from low
    to high". Less where the sentence has some other negation, as in "I do not know"."""
    said, sought = words(sentence.lower()), words(point.lower())
    denied, excluded = _beside_negations(said, language), _beside_negations(sought, language)
    shared = _stems(said) & _stems(sought)
    one_sided = not (denied and excluded) and _stems(denied + excluded) & shared
    if one_sided or _is_reversed(said, sought):
        return 1.0
    return _PERHAPS if denied and not excluded else 0.0


def key_terms(point: str, points: Sequence[str]) -> set[str]:
    """The stems of its long words, and what tells it from the other points: "most", "B", "20"."""
    others = {word for other in points if other != point for word in words(other.lower())}
    return {
        word.lower()[:_STEM]
        for at, word in enumerate(words(point))
        if len(word) > _STEM
        or (
            word.lower() not in others
            and (len(word) == _STEM or word.isdigit() or (at and word.isupper()))
        )
    }


def has_all(sentence: str, terms: set[str]) -> bool:
    """A stem may stand inside a compound, but a shorter term is a word by itself."""
    said = sentence.lower()
    return all(term in (said if len(term) == _STEM else words(said)) for term in terms)


def _beside_negations(text: list[str], language: str) -> list[str]:
    """English negates the word that follows, and some languages the one before."""
    pattern = _NEGATIONS.get(language)
    places = [at for at, word in enumerate(text) if pattern and re.fullmatch(pattern, word)]
    return [word for at in places for word in text[max(at - (language != "en"), 0) : at + 2]]


def _stems(text: list[str]) -> set[str]:
    return {word[:_STEM] for word in text if len(word) >= _STEM}


def _is_reversed(said: list[str], sought: list[str]) -> bool:
    triples = set(zip(said, said[1:], said[2:], strict=False))
    return any(
        (last, link, first) in triples and (first, link, last) not in triples
        for first, link, last in zip(sought, sought[1:], sought[2:], strict=False)
        if link not in _UNORDERED
    )
