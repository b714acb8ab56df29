import numpy as np
import pytest

import anchormark
from anchormark import Scale
from anchormark.marks.narrow_sample import narrow_slice


def slices_found(least, most, scale, marks=25, centre=0.6, spread=0.18):
    """In simulated classes where the marked essays lie between two quantiles of quality."""
    random, found = np.random.default_rng(0), []
    for _ in range(200):
        quality = np.sort(random.normal(size=200))
        unaided = 0.8 * quality + 0.6 * random.normal(size=200)
        rows = random.permutation(np.arange(int(200 * least), int(200 * most)))[:marks]
        positions, top = np.full(200, np.nan), scale.levels - 1
        positions[rows] = np.rint(top * (centre + spread * quality[rows])).clip(0, top)
        found.append(narrow_slice(positions, unaided, scale))
    return found


@pytest.mark.parametrize("scale", [Scale(1, 6), Scale(0, 20), Scale(0, 100)])
@pytest.mark.parametrize(
    ("least", "most", "name", "share"),
    [
        (2 / 3, 1, "top", 0.95),
        (0, 1 / 3, "bottom", 0.95),
        (1 / 3, 1, "top", 0.6),
        (1 / 4, 3 / 4, "middle", 0.5),
    ],
)
def test_the_slice_is_named(scale, least, most, name, share):
    assert np.mean([found == name for found in slices_found(least, most, scale)]) >= share


@pytest.mark.parametrize("marks", [5, 25, 150])
@pytest.mark.parametrize("use_of_scale", [{}, {"centre": 0.78, "spread": 0.07}])
def test_a_random_sample_passes_however_little_of_the_scale_is_used(marks, use_of_scale):
    assert slices_found(0, 1, Scale(0, 20), marks, **use_of_scale).count(None) >= 192


def test_last_year_s_whole_range_stands_for_a_weaker_class():
    random, held = np.random.default_rng(0), 0
    for _ in range(50):
        quality = random.normal(np.repeat([0, -0.7], [100, 28]))
        positions = np.where(np.arange(128) < 100, np.rint(12 + 3 * quality).clip(0, 20), np.nan)
        held += bool(narrow_slice(positions, random.normal(0.8 * quality, 0.6), Scale(0, 20)))
    assert held <= 5


@pytest.mark.parametrize("method", ["referee", "length"])
def test_the_top_set_alone_gives_no_marks_until_weaker_essays_are_marked(example, method):
    known = {t: m for t, m in zip(example.texts, example.marks, strict=True) if m}
    known |= example.intended
    marks = {text: mark for text, mark in known.items() if mark >= 4}

    def results():
        given = [marks.get(text) for text in known]
        scorer = anchormark.fit(list(known), given, scale="1:6", preset="fast", method=method)
        return scorer.score([text for text in known if text not in marks])

    for result in results():
        assert (result.mark, result.flags[-1].code) == (None, "narrow-marks")
        assert "Mark some of the weaker ones" in result.flags[-1].message
    marks |= {text: known[text] for text in sorted(known, key=known.get)[:12:3]}
    on_topic = [r for r in results() if "unrelated" not in [flag.code for flag in r.flags]]
    assert {result.source for result in on_topic} == {"model"}
