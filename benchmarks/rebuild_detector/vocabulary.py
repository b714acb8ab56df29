"""What the damage needs to know of words: their classes, their relatives and their misspellings."""

from collections import Counter, defaultdict

from nltk.stem import PorterStemmer
from textblob.en import lexicon as tagged

from anchormark.representations.lexicon import RARE, less_one_letter, lexicon

_IRREGULAR = """
be is are am was were been being/have has had having/do does did done doing/don't doesn't didn't/
isn't aren't wasn't/go goes went gone going/make makes made making/take takes took taken taking/
get gets got getting/give gives gave given giving/know knows knew known knowing/
think thinks thought thinking/see sees saw seen seeing/come comes came coming/say says said saying/
find finds found finding/tell tells told telling/become becomes became becoming/feel feels felt/
leave leaves left leaving/bring brings brought/begin begins began begun/keep keeps kept keeping/
write writes wrote written writing/choose chooses chose chosen choosing choice/pay pays paid/
teach teaches taught teaching/buy buys bought buying/spend spends spent spending/meet met meeting/
understand understands understood/speak speaks spoke spoken speaking/grow grows grew grown/
lose loses lost losing loss/drive drives drove driven driving/eat eats ate eaten eating/
run runs ran running/win wins won winning/build builds built/lead leads led/can could/will would/
child children/man men/woman women/person people persons peoples/life lives live/
good better best well/bad worse worst/other others another/this these/that those/
success succeed successful
"""
_OPEN_CLASSES = ("NN", "NNS", "NNP", "JJ", "RB", "VBG", "VBN", "VBZ")


def sets(listing):
    """Each word of each set in a listing, with the others of its sets."""
    others = defaultdict(list)
    for group in listing.split("/"):
        for word in group.split():
            others[word] += [other for other in group.split() if other != word]
    return dict(others)


class Vocabulary:
    def __init__(self, texts):
        self.look_up = lexicon("en").look_up
        self.tags = {word: tag for word, tag in tagged.items() if word.isalpha()}
        zipf = {word: self.look_up(word)[0] for word in self.tags}
        self.of_class = {tag: [] for tag in _OPEN_CLASSES}
        for word, tag in self.tags.items():
            if tag in _OPEN_CLASSES and zipf[word] > 1.3 and word.islower() != (tag == "NNP"):
                self.of_class[tag].append(word)
        common = [word for word in self.tags if word.islower() and zipf[word] >= RARE]
        stem = PorterStemmer().stem
        inflecting = [word for word in common if self.tags[word].startswith(("N", "V", "J", "RB"))]
        self.relatives = _sharing(inflecting, lambda word: [stem(word)])
        for word in common:
            if word.endswith("ly") and self.tags.get(word[:-2]) == "JJ":
                self.relatives[word].append(word[:-2])
                self.relatives[word[:-2]].append(word)
        self.relatives.update(sets(_IRREGULAR))
        self.look_alikes = _sharing([word for word in common if zipf[word] > 4], less_one_letter)
        self.misspellings = self._misspellings(Counter(t for text in texts for t in text.tokens))

    def tag(self, word):
        return self.tags.get(word.lower()) or self.tags.get(word, "")

    def _misspellings(self, counts):
        """How the corpus's own students misspell each word: as the commonest that is near."""
        meant, found = {}, defaultdict(list)
        for word, count in counts.most_common():
            if word.islower() and len(word) > 3:
                nearby = less_one_letter(word)
                if not self.look_up(word)[1]:
                    meant |= {form: word for form in nearby if count >= 10 and form not in meant}
                elif word not in self.tags and (near := [meant[f] for f in nearby if f in meant]):
                    found[max(near, key=counts.get)] += [word] * round(count**0.5)
        return found


def _sharing(words, keys_of):
    """For each word, the others that share a key with it."""
    groups, others = defaultdict(list), defaultdict(list)
    for word in words:
        for key in keys_of(word):
            groups[key].append(word)
    for group in groups.values():
        for word in group:
            others[word] += [other for other in group if other != word]
    return others
