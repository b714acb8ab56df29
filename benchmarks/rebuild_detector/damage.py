"""Damages a good essay as learners and hurried students do, and says which words it damaged."""

import re
from dataclasses import dataclass

from anchormark.essays.text import Text
from benchmarks.rebuild_detector.vocabulary import sets

_ARTICLES = ["the", "the", "the", "a", "a", "an"]
_PREPOSITIONS = [*["to", "in", "of", "for"] * 2, "on", "with", "at", "about", "from", "by"]
_BE = ["is", "is", "are", "are", "be", "was", "been", "am", "were"]
_SUBJECTS = ["it", "it", "they", "they", "he", "we", "you", "i", "there", "that", "who"]
_MODALS = ["can", "could", "will", "would", "should", "must", "may", "might", "don't", "not"]
_CONFUSED = sets("""
a an the/a an/there their they're/their they them/there their/your you're you/its it's it is/
to too/then than/than that/were where we're/who which that what/much many/less fewer/this these/
affect effect/lose loose/accept except/weather whether/know now no/of off/have of/our are/
he his him/she her/i me my/we us our/it they them/its their/no not don't/make do/say tell/as like/
so such very/every all each/some any/because cause/though through thought/since for/
most almost more/have is are/learn teach know/want won't/everyone every/
themselves theirself themself/good well/when if/and an
""")
_SOUND_ALIKE = [
    *[(a, b) for a in "aeiou" for b in "aeiou" if a != b],
    *[("c", "s"), ("s", "c"), ("ph", "f"), ("ie", "ei"), ("ei", "ie"), ("y", "i"), ("ea", "e")],
    *[("th", "t"), ("ght", "gth"), ("tion", "cion"), ("ou", "o"), ("wh", "w"), ("ck", "k")],
    *[pair for a in "lmnprstcf" for pair in ((a, a * 2), (a * 2, a))],
]


@dataclass
class Word:
    text: str
    space: str = " "
    """What stands before it: a space or none, and any word or sign that was wrongly put in."""
    kind: str = ""

    def kinds(self):
        """For each character, from the start of the space."""
        inserted = "extra" if self.space.strip().isalpha() else "punctuation"
        return [inserted] * len(self.space) + [self.kind] * len(self.text)

    def becomes(self, text, kind):
        if text and text != self.text.lower():
            self.text = text.capitalize() if self.text.istitle() and self.text != "I" else text
            self.kind = kind
            return True
        return False


class Damage:
    """Each way takes a word and its neighbours, and says whether it found something to damage."""

    def __init__(self, vocabulary, random):
        self._known, self._random = vocabulary, random
        # A way that fits few words is tried more often.
        self._ways = {
            **{self._misspell: 2.2, self._join: 0.1, self._lose_apostrophe: 10},
            **{self._inflect: 6, self._regularise: 0.5},
            **{self._swap_preposition: 5, self._confuse: 3, self._look_alike: 0.8},
            **{self._add: 3.5, self._repeat: 0.1, self._drop: 3.5, self._transpose: 0.4},
            **{self._lose_comma: 6, self._run_on: 4, self._add_comma: 0.25},
            **{self._lower: 3, self._capitalise: 0.25},
        }

    def __call__(self, text):
        """The damaged essay, and each of its tokens' kind of error or an empty string."""
        words = self._damaged(text)
        written = "".join(word.space + word.text for word in words if word.text)
        kinds = [kind for word in words if word.text for kind in word.kinds()]
        damaged = Text.of(written)
        return damaged, [kinds[damaged.locate(*span).start] for span in damaged.token_spans]

    def tokens(self, text):
        """The same, sooner, for a reader that needs only the tokens."""
        for word in self._damaged(text):
            if word.text:
                if inserted := word.space.strip():
                    yield inserted, word.kinds()[0]
                yield word.text, word.kind

    def _damaged(self, text):
        random, spans = self._random, text.token_spans
        words = [Word(text[a:b], " " * (text[a - 1] == " ")) for a, b in spans]
        # Each writer has faults of their own, and more or fewer of them.
        habits = [weight * random.gammavariate(2, 0.5) for weight in self._ways.values()]
        rate = random.betavariate(1.3, 2.2)
        for trio in zip(words, words[1:], words[2:], strict=False):
            if all(word.text for word in trio) and not trio[1].kind:
                if random.random() < 0.025:
                    self._unusual(*trio)
                elif random.random() < rate:
                    ways = random.choices(list(self._ways), habits, k=2)
                    any(way(*trio) for way in ways)
        return words

    def _one_of(self, choices):
        return self._random.choice(choices) if choices else ""

    def _unusual(self, before, word, after):
        """No error: a rare word, a name or a corpus's stand-in for one, and the odd space."""
        tag = self._known.tags.get(word.text)
        if word.text in ",.":
            word.space = " " * (self._random.random() < 0.3)
        elif before.text.lower() not in ("a", "an") and tag in self._known.of_class:
            stand_in = f"@{self._one_of(['CAPS', 'PERSON', 'NUM', 'LOCATION'])}{len(word.text)}"
            rare = self._one_of(self._known.of_class[tag])
            if word.text not in _CONFUSED and word.text not in _BE + _MODALS:
                word.text = stand_in if tag[0] == "N" and self._random.random() < 0.3 else rare

    def _misspell(self, before, word, after):
        right, random = word.text.lower(), self._random
        if len(right) < 4 or not right.isalpha():
            return False
        at = random.randrange(1, len(right) - 1)
        old, new = self._one_of([pair for pair in _SOUND_ALIKE if pair[0] in right[1:]]) or ("", "")
        made_up = [
            *[right[0] + right[1:].replace(old, new, 1)] * 3,
            right[:at] + right[at + 1 :],
            right[:at] + right[at + 1] + right[at] + right[at + 2 :],
            right[:at] + self._one_of("aeioulnrst") + right[at:],
        ]
        seen = self._known.misspellings.get(right)
        wrong = self._one_of(seen if seen and random.random() < 0.6 else made_up)
        return word.becomes(wrong, "choice" if wrong in self._known.tags else "spelling")

    def _join(self, before, word, after):
        joined = word.text + after.text
        if joined.isalpha() and joined.lower() not in self._known.tags:
            word.text, word.kind, after.text = joined, "spelling", ""
        return word.kind

    def _lose_apostrophe(self, before, word, after):
        if "'" in word.text[1:]:
            word.text, word.kind = word.text.replace("'", ""), "spelling"
        return word.kind

    def _inflect(self, before, word, after):
        relatives = self._known.relatives.get(word.text.lower())
        if not relatives:
            return False
        weights = [3 ** self._known.look_up(relative)[0] for relative in relatives]
        return word.becomes(self._random.choices(relatives, weights)[0], "form")

    def _regularise(self, before, word, after):
        """As in informations, differents and thinked."""
        ending = {"NN": "s", "JJ": "s", "VB": "ed", "NNS": "es"}.get(self._known.tag(word.text))
        if not ending or (wrong := word.text.lower() + ending) in self._known.tags:
            return False
        return self._known.look_up(wrong)[0] < 3.3 and word.becomes(wrong, "form")

    def _swap_preposition(self, before, word, after):
        return word.text in _PREPOSITIONS and word.becomes(self._one_of(_PREPOSITIONS), "choice")

    def _confuse(self, before, word, after):
        return word.becomes(self._one_of(_CONFUSED.get(word.text.lower())), "choice")

    def _look_alike(self, before, word, after):
        alike = self._one_of(self._known.look_alikes.get(word.text))
        inflected = alike in self._known.relatives.get(word.text, ())
        return len(word.text) > 2 and word.becomes(alike, "form" if inflected else "choice")

    def _add(self, before, word, after):
        """Puts a little word before this one, where a learner might."""
        earlier, tag = self._known.tag(before.text), self._known.tags.get(word.text, "")
        choices = []
        if tag.startswith(("NN", "JJ")) and not earlier.startswith(("DT", "PRP$", "JJ", "NN")):
            choices += _ARTICLES * 4
        if earlier.startswith("VB") and tag.startswith(("DT", "PRP", "NN", "VBG")):
            choices += _PREPOSITIONS
        if tag.startswith(("VB", "MD")) and earlier.startswith(("PRP", "NN", "W")):
            choices += _BE + _SUBJECTS[:5] * earlier.startswith("NN")
        if tag.startswith("VB") and before.text in _MODALS:
            choices += ["to", "to", "be"]
        if tag == "JJR":
            choices += ["more"]
        if not choices and earlier and tag and self._random.random() < 0.1:
            choices = [*_PREPOSITIONS, *_BE, "that", "that", "it", "so", "the"]
        return self._insert(word, self._one_of(choices))

    def _repeat(self, before, word, after):
        return before.text.islower() and word.space and self._insert(word, before.text)

    def _insert(self, word, extra):
        if extra and word.space:
            word.space = f" {extra} "
        return bool(extra)

    def _drop(self, before, word, after):
        droppable = word.text.lower() in (*_ARTICLES, *_PREPOSITIONS, *_BE, *_SUBJECTS, "have")
        if not droppable or word.text == "that" or not after.text.isalpha() or after.kind:
            return False
        if word.text.istitle() and before.text in ".?!":
            after.text = after.text[0].upper() + after.text[1:]
        word.text, after.kind = "", "missing"
        return True

    def _transpose(self, before, word, after):
        pair = word.text + after.text
        if pair.isalpha() and pair.islower() and word.text != after.text:
            word.text, after.text = after.text, word.text
            word.kind = after.kind = "order"
        return word.kind

    def _lose_comma(self, before, word, after):
        if word.text == "," and after.space:
            word.text, before.kind = "", before.kind or "punctuation"
        return not word.text

    def _run_on(self, before, word, after):
        if word.text not in ".?" or not after.space or not after.text.istitle():
            return False
        word.text = self._one_of(["", ","])
        stop = word if word.text else before
        stop.kind = stop.kind or "punctuation"
        if after.text.lower() in self._known.tags and not re.match(r"I\b", after.text):
            after.text = after.text.lower()
        return True

    def _add_comma(self, before, word, after):
        if word.text.isalpha() and before.text.isalpha() and word.space == " ":
            word.space = self._one_of([", ", ", ", ", ", ". "])
            return True
        return False

    def _lower(self, before, word, after):
        if word.text.istitle() or word.text == "I'm":
            word.text, word.kind = word.text.lower(), "capital"
        return word.kind

    def _capitalise(self, before, word, after):
        if word.text.islower() and before.text.isalpha():
            word.text, word.kind = word.text.capitalize(), "capital"
        return word.kind
