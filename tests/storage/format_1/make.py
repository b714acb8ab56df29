"""Saved these model files and their results. Run it only with commit 4e6e7cb, which wrote format 1.

It adds the files that are missing, and never replaces one. All the essays are model-written.
"""

import csv
import json
import random
import re
from pathlib import Path

import anchormark
from anchormark.example import CLASS_FILE

HERE = Path(__file__).parent
GERMAN = [
    "Ich finde, dass die Schule am Morgen später beginnen sollte.",
    "Viele Kinder sind in der ersten Stunde noch sehr müde.",
    "Wer genug schläft, kann dem Unterricht besser folgen.",
    "Allerdings müssen die meisten Eltern früh zur Arbeit fahren.",
    "Deshalb könnte die Bibliothek schon um sieben Uhr öffnen.",
    "Im Winter ist der Schulweg außerdem dunkel und gefährlich.",
    "Der Sportverein müsste sein Training dann etwas verschieben.",
    "Ein Versuch über ein halbes Jahr würde zeigen, ob es hilft.",
]


def german(count, seed):
    chance = random.Random(seed)
    sizes = [3 + number % 5 for number in range(count)]
    texts = [" ".join(chance.sample(GERMAN, size)) for size in sizes]
    return texts, [min(size - 2 + (chance.random() < 0.3), 6) for size in sizes]


def extracts(texts, marks, count):
    """More marked essays than the example has: three sentences of one, with its mark."""
    chance, marked = random.Random(0), [(t, m) for t, m in zip(texts, marks, strict=True) if m]
    chosen = [
        (re.split(r"(?<=\.)\s+", text), mark) for text, mark in chance.choices(marked, k=count)
    ]
    shorter = [" ".join(chance.sample(own, min(3, len(own)))) for own, _ in chosen]
    return shorter, [mark for _, mark in chosen]


def cases():
    """Each name with the arguments of `fit`, and the essays to score if not the example's."""
    from anchormark.representations.encoder_spec import ENGLISH

    with CLASS_FILE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts, marks = [r["text"] for r in rows], [int(r["mark"]) if r["mark"] else None for r in rows]
    example, fast = {"texts": texts, "marks": marks}, {"preset": "fast"}
    few = [mark if row % 2 else None for row, mark in enumerate(marks)]
    many, their_marks = extracts(texts, marks, 201)
    small = {"hidden_size": 4, "epochs": 30, "patience": 30}
    layers = {"embedding_size": 4, "word_filters": 4, "sentence_filters": 4, "vocabulary": 200}
    yield "standard", example, None
    yield "fast", example | fast, None
    yield "two_passes", {"texts": many, "marks": their_marks} | fast, None
    yield "many_marks", {"texts": many, "marks": their_marks}, None
    yield "traits", example | fast | {"marks": {"ideas": marks, "style": few}}, None
    yield "judged", example | fast | {"judgements": [(1, 0), (4, 11), (6, 2)]}, None
    yield "order_only", {"texts": texts} | fast, None
    yield "borrowed", {"texts": texts, "related": [(texts, marks)]} | fast, None
    for name, count, preset in [("german", 15, {}), ("german_many_marks", 201, fast)]:
        known, given = german(count, 0)
        yield name, {"texts": known, "marks": given} | preset, german(5, 1)[0]
    for method in ("length", "blrr", "svr"):
        yield method, example | {"method": method}, None
    yield "ml-rho", example | {"method": "ml-rho", "related": [(many[:30], their_marks[:30])]}, None
    yield "cnn", example | {"method": "cnn", "options": small | layers}, None
    options = small | {"encoder": ENGLISH, "head_size": 8, "backbone": "average"}
    yield "refnet", example | {"method": "refnet", "options": options}, None


def main():
    everyone = list(cases())
    example = everyone[0][1]["texts"]
    for name, arguments, texts in everyone:
        path = HERE / f"{name}.anchormark"
        if not path.exists():
            anchormark.fit(**arguments, scale="1:6").save(path)
        scorer, pinned = anchormark.load(path), {"texts": texts, "traits": {}}
        for trait in scorer.traits:
            results = scorer.score(texts or example, trait=trait)
            pinned["traits"][trait] = {
                field: [getattr(result, field) for result in results]
                for field in ("source", "estimate", "mark", "low", "high")
            }
            pinned["traits"][trait]["flags"] = [[f.code for f in r.flags] for r in results]
        path.with_suffix(".json").write_text(json.dumps(pinned, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
