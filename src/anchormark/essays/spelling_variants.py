"""British spellings as American ones, which the encoders and word lists know better."""

from collections.abc import Iterator
from functools import cache

_IZE = (
    "agon apolog author capital categor central character civil colon critic custom dramat emphas "
    "empath energ equal familiar fantas fertil final general global harmon hospital hypnot "
    "hypothes ideal idol immun industrial item jeopard legal marginal material maxim memor mesmer "
    "minim mobil modern monopol moral national neutral normal optim organ patron penal personal "
    "polar popular pressur priorit privat public rational real recogn revolution romantic sanit "
    "satir scrutin social special stabil standard steril subsid summar symbol sympath synthes "
    "terror theor traumat urban util vandal victim visual vocal"
)
_OR = (
    "arb ard arm behavi cand clam col demean endeav fav ferv flav harb hon hum lab neighb od parl "
    "ranc rig rum sav savi splend tum val vap vig"
)
_ER = "calib cent centimet fib kilomet lit lust meag met millimet sab somb spect theat"
_ONE_L = (
    "cancel channel counsel dial duel fuel jewel label level marvel model quarrel signal travel"
)
_OTHERS = (
    "aeroplane:airplane ageing:aging aluminium:aluminum amongst:among analogue:analog "
    "artefact:artifact burnt:burned catalogue:catalog cheque:check cosy:cozy defence:defense "
    "draught:draft dreamt:dreamed encyclopaedia:encyclopedia enrol:enroll enrolment:enrollment "
    "foetus:fetus fulfil:fulfill fulfilment:fulfillment grey:gray instalment:installment "
    "jewellery:jewelry judgement:judgment kerb:curb learnt:learned licence:license "
    "manoeuvre:maneuver maths:math mould:mold moustache:mustache mum:mom offence:offense "
    "paediatric:pediatric plough:plow practise:practice practised:practiced "
    "practising:practicing pretence:pretense programme:program pyjamas:pajamas sceptic:skeptic "
    "sceptical:skeptical scepticism:skepticism skilful:skillful smelt:smelled spelt:spelled "
    "spoilt:spoiled storey:story sulphur:sulfur tyre:tire whilst:while wilful:willful "
    "woollen:woolen"
)
_BLANKS = bytes(code if bytes([code]).isalpha() else ord(" ") for code in range(256)).lower()


@cache
def _variants() -> dict[str, str]:
    families = [
        (_IZE, "is", "iz", "e ed ing er able ably ation ational"),
        ("anal paral catal", "ys", "yz", "e ed ing er"),
        (_OR, "our", "or", "- ed ing er y al ful less able ably ite itism hood ly"),
        (_ER, "re", "er", "-"),
        (_ER, "r", "er", "ed ing"),
        (_ONE_L, "l", "", "ed ing er or ous"),
    ]
    pairs = [(pair.split(":")[0], pair.split(":")[1]) for pair in _OTHERS.split()]
    for stems, british, plain, endings in families:
        for stem in stems.split():
            for ending in (ending.strip("-") for ending in endings.split()):
                prefixes = ("",) if stems == _ER else ("", "un", "re", "dis", "mis")
                pairs += [
                    (p + stem + british + ending, p + stem + plain + ending) for p in prefixes
                ]
    return {british + s: plain + s for british, plain in pairs for s in ("", "s")}


def americanisms(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each British spelling starts and ends, and the American one."""
    variants = _variants()
    # Most essays need no change, and splitting shows that sooner than a search does.
    words = f" {text} ".encode("ascii", "replace").translate(_BLANKS).decode()
    if british := [*filter(variants.__contains__, words.split())]:
        places = {at for word in {*british} for at in _places(f" {word} ", words)}
        for start, word in zip(sorted(places), british, strict=True):
            typed = text[start : start + len(word)]
            for case in (str.lower, str.capitalize, str.upper):
                if case(word) == typed:
                    yield start, start + len(word), case(variants[word])


def _places(word: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        yield at
