"""Rebuilds the two packaged tables that EASE's features take from Princeton's WordNet 3.0.

python -m benchmarks.papers.wordnet_tables /usr/share/wordnet
"""

import argparse
import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from anchormark.representations import ease_features


def synsets(folder: Path) -> Iterator[tuple[list[str], str]]:
    """Each synset's words and gloss, in the format of the manual page wndb(5)."""
    for kind in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{kind}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):  # The licence's lines do.
                head, _, gloss = line.partition(" | ")
                fields = head.split()
                words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                yield [word.partition("(")[0] for word in words], gloss.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder that holds data.noun")
    synonyms, ngrams = set(), set()
    for words, gloss in synsets(parser.parse_args().wordnet):
        stems = {ease_features.stem(word) for word in words if word.isalpha() and word.islower()}
        if len(stems) > 1:
            synonyms.add(" ".join(sorted(stems)))
        # Examples are printed without their full stops.
        examples = [re.sub(r"(?<=\w)$", ".", found) for found in re.findall('"([^"]+)"', gloss)]
        for text in (gloss.partition('"')[0].rstrip("; "), *examples):
            ngrams.update(ease_features.tag_ngrams(text))
    folder = Path(ease_features.__file__).parent / "wordnet"
    for name, lines in (("synonyms", synonyms), ("tag_ngrams", ngrams)):
        packed = gzip.compress("\n".join(sorted(lines)).encode(), mtime=0)
        (folder / f"{name}.txt.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
