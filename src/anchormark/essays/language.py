"""Which language an essay is written in."""

from collections import Counter
from collections.abc import Sequence

import gcld3

# The detector's codes, where wordfreq and sentencex use others.
_CODES = {"iw": "he", "no": "nb", "hr": "sh", "bs": "sh", "sr": "sh"}
_NEIGHBOURS = (
    *({"id", "ms"}, {"nb", "da"}, {"nl", "af"}, {"cs", "sk"}, {"sh", "sl"}, {"bg", "mk"}),
    *({"pt", "gl"}, {"es", "gl"}, {"de", "lb"}, {"hi", "mr", "ne"}, {"zu", "xh"}),
)
"""Languages that it often takes for each other."""
_LISTED = (
    "af Afrikaans,am Amharic,ar Arabic,az Azerbaijani,be Belarusian,bg Bulgarian,bn Bengali,"
    "ca Catalan,cs Czech,cy Welsh,da Danish,de German,el Greek,en English,es Spanish,et Estonian,"
    "eu Basque,fa Persian,fi Finnish,fil Filipino,fr French,ga Irish,gl Galician,gu Gujarati,"
    "ha Hausa,he Hebrew,hi Hindi,ht Haitian Creole,hu Hungarian,hy Armenian,id Indonesian,"
    "is Icelandic,it Italian,ja Japanese,ka Georgian,kk Kazakh,km Khmer,kn Kannada,ko Korean,"
    "ku Kurdish,la Latin,lo Lao,lt Lithuanian,lv Latvian,mi Maori,mk Macedonian,ml Malayalam,"
    "mn Mongolian,mr Marathi,ms Malay,mt Maltese,my Burmese,nb Norwegian,ne Nepali,nl Dutch,"
    "pa Punjabi,pl Polish,ps Pashto,pt Portuguese,ro Romanian,ru Russian,sh Serbo-Croatian,"
    "si Sinhala,sk Slovak,sl Slovenian,so Somali,sq Albanian,sv Swedish,sw Swahili,ta Tamil,"
    "te Telugu,th Thai,tr Turkish,uk Ukrainian,ur Urdu,uz Uzbek,vi Vietnamese,xh Xhosa,yo Yoruba,"
    "zh Chinese,zu Zulu"
)
_NAMES = dict(entry.split(" ", 1) for entry in _LISTED.split(","))
_LITTLE_WORDS = {
    "en": "the and that it you they are have has with this because not would could can but their "
    "what when there from your if our about which how were should more people she his them than "
    "then some very need does just out get why",
    "de": "und ich nicht ist das ein eine für mit auf sind wir zu auch dass wie habe sehr mein "
    "meine dir dich mich aber wenn geht kann von bin liebe lieber haben hast möchte oder geehrte",
    "es": "y el los las es una pero muy hay más también cuando tiene puede yo sus esto ellos sin",
    "fr": "et les une est dans pour pas avec sont cette nous vous aux très elle ce être aussi "
    "parce c'est",
    "it": "che di per non sono della gli anche più ho molto questo nel alla perché ciao sei mio "
    "mia vorrei stai bene ti hai",
    "pt": "não uma os com em ao são muito é também pessoas dos pela pelo na à às isso seu foi",
    "nl": "het een niet zijn ik voor dat ook maar wij naar heel omdat zij hebben",
    "cs": "jsem že jako ahoj moc velmi také být jsou když můžeš máš děkuji tě ještě protože mě",
    "pl": "się jest że bardzo są być tego przez ponieważ też można który oraz dla",
}
"""They are quicker to look for than the detector is, and bad spelling seldom hides them."""
_OWN_WORDS = {code: frozenset(words.split()) for code, words in _LITTLE_WORDS.items()}
_DETECTOR = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=1000)
_GLANCE = 70
"""Characters from each of an essay's start, middle and end."""
_SURE_AT_A_GLANCE, _SURE = 0.99, 0.7
_FEWEST_BYTES = 12
_ESSAYS_TO_POLL = 200


def language_of(text: str, usual: str = "", best_guess: bool = False) -> str | None:
    """A language code, or None where the text is too short or too mixed to tell.

    It is given as the `usual` language if it could be mistaken for that.
    """
    middle = (len(text) - _GLANCE) // 2
    long = len(text) > 3 * _GLANCE
    pieces = [text[:_GLANCE], text[middle : middle + _GLANCE], text[-_GLANCE:]] if long else [text]
    words = [piece.lower().split() for piece in pieces]

    def own_words(code: str) -> list[frozenset[str]]:
        return [_OWN_WORDS.get(code, frozenset()).intersection(own) for own in words]

    found = own_words(usual or "en")
    if sum(map(bool, found)) > long and len(frozenset().union(*found)) >= 2 + long:
        return usual or "en"
    code, certainty = _detected(" ".join(pieces))
    if code != usual and long and (usual or certainty < _SURE_AT_A_GLANCE):
        code, certainty = _detected(text)
    if any({code, usual} <= group for group in _NEIGHBOURS):
        return usual
    if code == usual or any(own_words(code)):
        return code
    if certainty >= (_SURE if long and not any(found) else _SURE_AT_A_GLANCE):
        return code
    counts = Counter({other: sum(map(len, own_words(other))) for other in _OWN_WORDS})
    (likeliest, most), (_, fewer) = counts.most_common(2)
    if most >= fewer + 2:
        return likeliest
    return code if best_guess and code != "und" else None


def _detected(text: str) -> tuple[str, float]:
    found = _DETECTOR.FindLanguage(text.encode(errors="replace"))
    # It names some language for anything. `ru-Latn` and the like are what it calls gibberish.
    if (
        len(text.encode(errors="replace")) < _FEWEST_BYTES
        or "-" in found.language
        or not any(map(str.isalpha, text))
    ):
        return "und", 0
    return _CODES.get(found.language, found.language), found.probability


def main_language(texts: Sequence[str]) -> str:
    """The language of most of the texts, or `und` if none can be told."""
    polled = texts[:_ESSAYS_TO_POLL]
    votes = Counter(code for text in polled if (code := language_of(text)))
    if votes.total() > max(2, len(polled) / 2):
        return votes.most_common(1)[0][0]
    return language_of(" ".join(polled), best_guess=True) or "und"


def language_name(code: str) -> str:
    return _NAMES.get(code, "an unknown language")
