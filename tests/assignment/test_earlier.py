"""What one class takes from another."""

from statistics import fmean

import pytest

import anchormark
from anchormark import AnchormarkError


@pytest.fixture(scope="module")
def first(example):
    """A class whose marks run only from 13 to 18, on 0:20."""
    marked = [(t, m + 12) for t, m in zip(example.texts, example.marks, strict=True) if m]
    return tuple(map(list, zip(*marked, strict=True)))


@pytest.fixture(scope="module", params=["essays", "model file"])
def anchors(request, first, tmp_path_factory):
    if request.param == "essays":
        return [first]
    path = tmp_path_factory.mktemp("earlier") / "first.anchormark"
    anchormark.fit(*first, scale="0:20", preset="fast").save(path)
    return path


def results(texts, marks=None, scale="0:20", **options):
    return anchormark.assess(texts, marks, scale=scale, preset="fast", **options).results["mark"]


def test_anchors_on_the_same_prompt_set_the_standard(example, anchors):
    found = results(list(example.intended), anchors=anchors)
    pairs = zip(found, example.intended.values(), strict=True)
    errors = [result.mark - (mark + 12) for result, mark in pairs if result.source == "model"]
    assert len(errors) >= len(found) - 2
    assert abs(fmean(errors)) < 0.5
    assert max(map(abs, errors)) <= 2


def test_her_very_first_marks_correct_an_earlier_standard(example, anchors):
    texts, marks = list(example.intended), [mark + 11 for mark in example.intended.values()]
    before = results(texts, anchors=anchors)
    after = results(texts, marks[:3] + [None] * (len(texts) - 3), anchors=anchors)
    assert fmean(r.estimate for r in after[3:]) < fmean(r.estimate for r in before[3:]) - 0.03


def test_a_model_that_a_later_class_moved_is_saved_as_moved(example, anchors, tmp_path):
    texts = list(example.intended)
    marks = [12, 12] + [None] * (len(texts) - 2)
    scorer = anchormark.fit(texts, marks, scale="0:20", preset="fast", anchors=anchors)
    scorer.save(tmp_path / "second.anchormark")
    assert anchormark.load(tmp_path / "second.anchormark").score(texts) == scorer.score(texts)


def test_anchors_on_another_scale_are_refused(example, anchors):
    with pytest.raises(AnchormarkError, match="scale"):
        results(list(example.intended), scale="1:6", anchors=anchors)


def test_related_prompts_set_no_standard(example, first):
    found = results(list(example.intended), related=[first])
    assert {(result.mark, result.source) for result in found} == {(None, "held")}


@pytest.mark.parametrize("scale", ["6:1", "poor,weak,fair,good,fine,best"])
def test_related_marks_may_be_on_the_stated_scale(example, scale):
    stated = anchormark.Scale.parse(scale)
    marks = [mark and stated.mark(mark - 1) for mark in example.marks]
    found = results(example.texts, marks, scale, related=[(example.texts, marks)])
    plain = results(example.texts, example.marks, "1:6", related=[(example.texts, example.marks)])
    assert [stated.position(r.mark) for r in found] == [r.mark and r.mark - 1 for r in plain]


def test_a_judgement_counts_only_for_its_own_trait(example):
    marks = {"ideas": example.marks, "style": example.marks}
    rows = [row for row, text in enumerate(example.texts) if text in example.intended]
    options = {"scale": "1:6", "preset": "fast", "options": {"share_traits": False}}
    judged = [(rows[0], other, "style") for other in rows[1:]]
    before, after = (
        anchormark.assess(example.texts, marks, judgements=pairs, **options).results
        for pairs in ([], judged)
    )
    assert after["ideas"] == before["ideas"]
    assert after["style"][rows[0]].estimate > before["style"][rows[0]].estimate + 0.2
