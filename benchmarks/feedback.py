"""Underlines, totals and the time for 500 pages: python -m benchmarks.feedback DATA PART

underlines  What a page would underline in JFLEG. One is wrong if no corrector changed its word.
totals      How often a rubric's range holds the raters' total, in classes of 30 with 10 marked.
pages       The time to write 500 students' pages, once their essays have marks.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import anchormark
from anchormark.essays.rubric_reading import parse_rubric
from anchormark.feedback.underlines import underlines_among, worth_checking
from anchormark.representations.encoder_spec import ENGLISH
from anchormark.representations.suspect_words import suspect_words
from benchmarks import jfleg
from benchmarks.corpora import asap, ellipse
from benchmarks.results import figure, table_head, table_row

CLASSES, CLASS_SIZE, MARKED = 30, 30, 10
ELLIPSE_TRAITS = ("cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")
ASAP_TRAITS = tuple(f"{t}_rater1" for t in ("content", "organization", "style", "conventions"))


def underlined(texts, spec):
    return [
        underlines_among(worth_checking(text.original, suspects, set()), set())
        for text, suspects in zip(texts, suspect_words(texts, spec), strict=True)
    ]


def underlines(data, split):
    pairs = jfleg.sentences(data, split)
    written = [text for text, _ in pairs]
    corrected = [text for _, corrections in pairs for text in corrections]
    print(table_head(["Preset", "Underlines", "Wrong", "In 1,000 corrected words"]))
    for preset, spec in (("standard", ENGLISH), ("fast", None)):
        wrong = []
        for (text, corrections), spans in zip(pairs, underlined(written, spec), strict=True):
            places = (text.locate(*span) for span in text.token_spans)
            changes = dict(zip(places, jfleg.changes(text, corrections), strict=True))
            wrong += [changes[span] == 0 for span in spans]
        alarms = sum(map(len, underlined(corrected, spec))) / jfleg.words_of(corrected).sum()
        print(table_row([preset, len(wrong), figure(np.mean(wrong)), f"{1000 * alarms:.1f}"]))


def rubric_for(traits, levels):
    rows = [["Criterion", *levels], *([trait, *levels] for trait in traits)]
    return parse_rubric("\n".join("\t".join(row) for row in rows))


def assessed(rows, rubric, marked):
    marks = {
        trait: [row[trait] if at < marked else None for at, row in enumerate(rows)]
        for trait in rubric.scales
    }
    return anchormark.assess([row["text"] for row in rows], marks, rubric=rubric, so_far=True)


def corpora(data, split):
    halves = ["1-1.5", "2-2.5", "3-3.5", "4-4.5", "5"]
    for name, unit, rubric in (
        ("ELLIPSE, six traits", ellipse(data)[0], rubric_for(ELLIPSE_TRAITS, halves)),
        ("ASAP 7, four traits", asap(data)[6], rubric_for(ASAP_TRAITS, list("0123"))),
    ):
        rows = [unit.rows[at] for at in unit.split(0, split)[1]]
        yield name, [row for row in rows if all(map(row.get, rubric.scales))], rubric


def totals(data, split):
    print(table_head(["Corpus", "Totals", "In range", "Mean width", "Out of"]))
    for name, pool, rubric in corpora(data, split):
        inside, widths = [], []
        for seed in range(CLASSES):
            order = np.random.default_rng(seed).permutation(len(pool))
            rows = [pool[at] for at in order[:CLASS_SIZE]]
            for row, total in zip(rows, assessed(rows, rubric, MARKED).totals, strict=True):
                if total.source == "model":
                    inside.append(
                        total.low <= sum(float(row[t]) for t in rubric.scales) <= total.high
                    )
                    widths.append(total.high - total.low)
        cells = [name, len(inside), figure(np.mean(inside)), f"{np.mean(widths):.1f}", rubric.most]
        print(table_row(cells))


def pages(data, split):
    _, rows, rubric = next(corpora(data, split))
    assessment = assessed(rows[:545], rubric, 50)
    print(f"{sum(total.mark is not None for total in assessment.totals)} essays have a total.")
    with TemporaryDirectory() as folder:
        wall, processor = time.perf_counter(), time.process_time()
        written = anchormark.write_feedback(Path(folder) / "pages", assessment)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{written.pages} pages in {wall:.1f} s ({processor:.1f} s of processor time).")


def main():
    parts = {part.__name__: part for part in (underlines, totals, pages)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    parts[arguments.part](arguments.data, arguments.split)


if __name__ == "__main__":
    main()
