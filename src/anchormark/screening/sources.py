"""Finds a list of sources, under a heading such as "Works Cited" or closing the essay."""

import re
from itertools import takewhile
from operator import or_

from anchormark.essays.segmenting import tokens
from anchormark.essays.text import Span, Text
from anchormark.screening.apparatus import LINE

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*+\S[^\n]*)*")
_SOURCES = re.compile(
    r"(?im)^[^\w\n]{0,9}(?:\d\W{1,2})?(?:(?:list of |my )?"
    r"(?:references?|refs|(?:re)?sources?|websites)"
    r"(?: list|(?: I)? used| cited| consulted)?|(?:works?|literature) (?:cited|consulted)|citations"
    r"|(?:annotated |selected )?bibliogra\w+|(?:foot|end)notes|fuentes|font(?:i|es)|bronnen|zdroje"
    r"|r[eé]f[eé]r[eéê]nc\w+(?: bibliogr\w+)?|(?:literatur|quellen)(?:verzeichnis)?)"
    r"(?:[^\w\n.,]{0,9}$|:)"
)
_SITE = r"\w\.(?:com|org|net|edu|gov|info|(?:co|ac)\.\w\w)\b"
_LINK = re.compile(
    rf"\W{{0,3}}(?:https?://|www\.|[\w.-]*{_SITE}/\S*$|(?i:word count)\W+\d|\d+ words\W?$)"
)
_AUTHOR_AND_YEAR = r"^[A-Z][\w'’-]+(?: et al\.?)?(?<!In|By|Of),? [12]\d{3}[,.:] [A-Z\"“]"
_CITATION = re.compile(
    r"[A-Z][^\n()]{1,80}\([12]\d{3}[^)]{0,20}\)[.,:]? [A-Z'‘\"“]"
    r"|[A-Z][\w'’-]+, [A-Z](?:\w+[\w ]{0,20})?[.,].{0,250}\b[12]\d{3}\b"
)
_SENTENCE_END = re.compile(r"""[.!]["”]?$|\w\w\. """)
_WRAPPED = re.compile(r"[a-z]+,? [a-z]")
_BULLET = re.compile(r"^(?:[-–•*·>]|[\[(]?\d{1,3}[]).])\s+(?=\S)")
_NUMBER_OR_SITE = re.compile(rf"\d|{_SITE}")
_CREDIT = re.compile(
    rf"\bby [A-Z][\w'’.-]* (?:\w\w\w? )?[A-Z]|^(?:\w+ )?[A-Z][\w'’-]+, [A-Z]\w*\.|{_SITE}"
    rf"|{_AUTHOR_AND_YEAR}"
    r"|(?<!\d), [12]\d{3}\b|\([12]\d{3}\)|\b(?:pp?\.|pages?|[Cc]hapter|vol\.) ?\d"
    r"|\b(?:Press|Books|Publish\w+|Journal|Review|Times|News|Daily|Post|Magazine|Encyclop\w+)\b"
)
_HINT = re.compile(
    r"(?i:\b(?:wikipedia|britannica|youtube|google|bbc|(?:text ?)?book|article|video(?! game)"
    r"|website|documentary|podcast|interview|handout|worksheet|notes|slides)\b)"
    r"|^(?=(?:\S+ ){3}).*(?<![@\w])[A-Z][a-z'’]*\.? [A-Z][a-z]"
)
"""A kind of source, or a name that is not all that the line holds."""
_NAME = r"[A-Z][\w'’.-]*(?: (?:\w{2,3} )?[A-Z][\w'’.-]*){1,4}"
_SET_OUT = re.compile(
    rf"^{_NAME}(?::| [-–|(]|, [\"“A-Z])|^[A-Z][\w'’-]+, [A-Z]\w*\. \S|\([12]\d{{3}}\)|{_SITE}"
    rf"|(?:\(| [-–|] |\bby |[\"”] (?:from|in) |article (?:from|in) ){_NAME}(?:[,)]| \(|$)"
    rf"|(?:^|[,.] ){_NAME}[,.] (?:.{{0,80}}, )?[12]\d{{3}}\.?$"
    rf"|[\"”], {_NAME}$|, (?:pp?\.|pages?) ?\d|{_AUTHOR_AND_YEAR}"
    rf"|^{_NAME} (?:website|article|video|podcast)[,:]"
)
"""An author, publisher, year or site that stands apart, and is not a word in a sentence."""
_LABEL = re.compile(
    r"(?i)(?=.*(?:source|research|book|site|link|credit|used|looked|read|fact|info|where.*from))"
    r"(?:(?:sources?|research|books?|(?:web)?sites?|links?|credits|facts|info(?:rmation)?|further"
    r"|read(?:ing)?|used|looked|found|got|where|what|here|is|are|I|my|the|these|and|of|from|list"
    r"|at|things|this|it|came|ideas|some|other|useful|main|for)"
    r"\b[ ,]{0,2}){1,8}:?"
    r"|(?=.*\b(?:sources|research|referenc|cited|consulted|used\W?$))(?:\w+ ){0,4}\w+:?"
)
"""A heading that speaks of sources, unlike "My favourite books:"."""
_SIGN_OFF = re.compile(r"(?i).*,$|.{0,15}\b(?:sincerely|yours|regards|thank)|p\.? ?s\b")
_MOST_PLAIN_IN_A_CITATION, _LONGEST_BARE_SOURCE, _LONGEST_HEADING = 0.65, 16, 6


def references(text: Text) -> tuple[list[Span], list[Span]]:
    """What is certainly a list of sources; and, apart, what may be one."""
    original = text.original
    for heading in list(_SOURCES.finditer(original))[-1:]:
        parts = _PARAGRAPH.finditer(original, heading.end())
        if entries := list(takewhile(lambda part: _is_entry(part[0]), parts)):
            whole = [Span(heading.start(), entries[-1].end())]
            # Sentences under "Resources:" may be the essay's own last section.
            own = LINE.findall(original, heading.end(), entries[-1].end())
            named = any(_names_a_source(line, loose=True) for line in own)
            return (whole, []) if named or not _SENTENCE_END.search(own[0]) else ([], whole)
    lines = list(LINE.finditer(original))
    written = [line[0] for line in lines]
    possible = _closing_list(written, text.language)
    certain = _certain_from(written, possible)
    sure, doubted = (
        [Span(part[0].start(), part[-1].end())] if part else []
        for part in (lines[certain:], lines[possible:certain])
    )
    return sure, doubted


def _closing_list(lines: list[str], language: str) -> int:
    """Where it starts. With no known heading, half of its lines must hint that they are sources."""
    closing = [*takewhile(_is_entry, reversed(lines[1:]))][::-1]
    # A mere hint is enough only in English, after the last wrapped sentence, and in no signature.
    loose = max((at + 1 for at, line in enumerate(closing) if _WRAPPED.match(line)), default=0)
    if language != "en" or any(map(_SIGN_OFF.match, closing[loose:])):
        loose = len(closing)
    named = [at for at, line in enumerate(closing) if _names_a_source(line, loose=at >= loose)]
    for count, at in zip(range(len(named), 0, -1), named, strict=True):
        # One such line may be a sentence that is full of names.
        listed = 2 * count >= max(len(closing) - at, 4) and not _WRAPPED.match(closing[at])
        if listed or _LINK.match(closing[at]):
            while at > loose and _opens_a_list(closing[at - 1]):
                at -= 1
            return len(lines) - len(closing) + at
    return len(lines)


def _certain_from(lines: list[str], start: int) -> int:
    """Poems, sign-offs and a student's own lists have names too, so a hint is not enough."""
    entries = [_BULLET.sub("", line) for line in lines]
    cited = [bool(_CITATION.match(entry) and _is_dense(entry)) for entry in entries[start:]]
    set_out = [bool(_SET_OUT.search(entry)) for entry in entries[start:]]
    citations, credits = sum(cited), sum(map(or_, cited, set_out))
    hinting = [
        _names_a_source(line, loose=True) and not line.endswith(".") for line in lines[start:]
    ]
    led_in, linked = False, any(re.search(_SITE, line) for line in lines[start:])
    for at, is_cited, is_set_out in zip(range(start, len(lines)), cited, set_out, strict=True):
        if _LABEL.fullmatch(lines[at - 1]):
            return at - 1
        # After "The leaders were:", names and years are the student's own points.
        led_in |= lines[at - 1].endswith(":") and not linked
        listed = is_set_out and not led_in and 2 * credits >= max(len(lines) - at, 4)
        # Beside a credit, lines that only hint at a source are more of the same.
        listed |= credits > 0 and not led_in and len(lines) - at > 1 and all(hinting[at - start :])
        if listed or (is_cited and citations > 1) or _LINK.match(entries[at]):
            return at
        credits -= is_cited or is_set_out
    return len(lines)


def _opens_a_list(line: str) -> bool:
    """A heading, or an entry that names nothing."""
    return bool(_BULLET.match(line)) or len(line.split()) <= _LONGEST_HEADING


def _names_a_source(line: str, *, loose: bool) -> bool:
    entry = _BULLET.sub("", line)
    cited = (_CITATION.match(entry) or _CREDIT.search(entry)) and _is_dense(entry)
    hinted = (loose or entry != line) and (_CREDIT.search(entry) or _HINT.search(entry))
    return bool(cited or hinted or _LINK.match(entry))


def _is_entry(part: str) -> bool:
    """It is no prose, so it may be part of a list of sources."""
    short = len(part.split()) <= _LONGEST_BARE_SOURCE * len(part.splitlines())
    entry = _BULLET.sub("", part)
    bare = short and (entry != part or not _SENTENCE_END.search(part))
    credited = _is_dense(part) and (_CREDIT.search(part) or _NUMBER_OR_SITE.search(part))
    return bool(bare or credited or _CITATION.match(entry) or _LINK.match(entry))


def _is_dense(part: str) -> bool:
    """Names, numbers and punctuation crowd a citation, where prose is mostly plain words."""
    found = tokens(part)
    return sum(token.islower() for token in found) <= _MOST_PLAIN_IN_A_CITATION * len(found)
