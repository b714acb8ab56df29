from dataclasses import replace

import numpy as np
import pytest
import torch

from anchormark.errors import AnchormarkError
from anchormark.methods import refnet
from anchormark.methods.protocol import Settings
from anchormark.methods.refnet import reader
from anchormark.methods.refnet.pairs import batches_within, keep_rates, pairs_among
from anchormark.methods.refnet.trainer import RefNetTrainer
from anchormark.methods.refnet.voting import vote
from anchormark.representations.encoder_spec import BERT, MULTILINGUAL
from tests.methods.made_up_essays import essays, task, word_counts

SMALL = {"encoder": word_counts, "epochs": 3, "hidden_size": 16, "learning_rate": 0.01}
NEW, NEW_MARKS = essays(40, seed=9)


def train(tasks, related=(), **options):
    return RefNetTrainer.of(related, Settings(options=SMALL | options)).train(tasks)


def ballot(marks, chances):
    return vote(np.array(marks), np.array(chances))


def test_votes_worked_by_hand():
    # p = (.1 + .3) / 2, .6, (.8 + 1) / 2
    # V(0) = .6 + .9 - .3;  V(1) = .8 + .9 - .1;  V(2) = .8 + .4 - .4
    found = ballot([2, 0, 1, 0, 2], [0.8, 0.1, 0.6, 0.3, 1.0])
    assert found.probabilities == pytest.approx([0.2, 0.6, 0.9])
    assert found.votes == pytest.approx([1.2, 1.6, 0.8])
    assert found.winner == 1
    assert 0.5 < found.estimate < 1


@pytest.mark.parametrize(
    ("marks", "chances", "votes", "winner"),
    [
        ([0, 2], [0.3, 0.7], [0.5, 0.5], 1),  # The mean of a tie need not have an anchor.
        ([2, 3], [0.3, 0.7], [0.5, 0.5], 3),  # Half rounds up, not to even.
        ([0, 1, 8], [0.5, 0.5, 0.5], [1, 1, 1], 3),
        ([0, 1, 2, 3], [0.1, 0.4, 0.6, 0.9], [1.5, 2.3, 2.3, 1.5], 2),
        ([0, 1, 2], [0, 0, 0], [-0.5, 0.5, 1.5], 2),
        ([0, 1, 2], [1, 1, 1], [1.5, 0.5, -0.5], 0),
        ([4], [0.9], [-0.4], 4),
    ],
)
def test_ties_and_extremes_worked_by_hand(marks, chances, votes, winner):
    found = ballot(marks, chances)
    assert found.votes == pytest.approx(votes)
    assert found.winner == winner
    assert abs(found.estimate - winner) < 0.5


def test_keep_rates_close_each_interval_on_the_right():
    gaps = np.array([1 / 60, 0.8 - 0.7, 0.11, 0.2, 0.21, 0.4, 0.41, 1])
    assert keep_rates(gaps).tolist() == [0.25, 0.25, 0.2, 0.2, 0.15, 0.15, 0.1, 0.1]


def test_pairs_join_different_marks_and_are_dropped_at_their_rates():
    random = np.random.default_rng(0)
    every = pairs_among(np.array([0, 0, 1.0]), False, random)
    assert sorted(zip(*every, strict=True)) == [(0, 2), (1, 2), (2, 0), (2, 1)]
    marks = np.repeat([0, 0.1, 1], 100)
    first, second = pairs_among(marks, True, random)
    near = np.abs(marks[first] - marks[second]) < 0.5
    assert near.sum() / 20_000 == pytest.approx(0.25, abs=0.01)
    assert (~near).sum() / 40_000 == pytest.approx(0.1, abs=0.01)


def test_a_batch_never_mixes_prompts():
    batches = batches_within([np.arange(10), np.arange(10, 33)], 8, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(33))
    assert all(len(batch) <= 8 and len(set(batch < 10)) == 1 for batch in batches)


@pytest.mark.parametrize("objective", ["comparison", "regression"])
@pytest.mark.parametrize("backbone", ["average", "rnn", "lstm"])
def test_one_network_learns_two_prompts_on_their_own_scales(backbone, objective):
    tasks = [task(60, prompt="a"), task(70, seed=1, prompt="b", levels=7)]
    model = train(tasks, backbone=backbone, objective=objective)
    assert len(model.networks) == 1
    assert np.abs(model.estimate(NEW, 0) - NEW_MARKS).mean() < 0.5
    assert np.abs(model.estimate(NEW, 1) - 2 * NEW_MARKS).mean() < 1


@pytest.mark.parametrize("backbone", ["rnn", "lstm"])
def test_padding_does_not_reach_a_recurrent_backbone(backbone):
    network = train([task(8)], backbone=backbone, epochs=1).networks[0]
    matrices = [np.random.default_rng(n).normal(size=(n, 48)) for n in (1, 9, 4)]
    alone = torch.cat([network([matrix]) for matrix in matrices])
    assert torch.allclose(network(matrices), alone, atol=1e-5)


def test_transfer_and_fine_tuning_can_each_be_turned_off():
    def weights(**options):
        return train([task(12)], **options).networks[0].backbone.narrowing.weight

    regression = weights(objective="regression")
    assert torch.equal(weights(fine_tune=False), regression)
    assert not torch.equal(weights(), regression)
    assert not torch.equal(weights(fine_tune=False, transfer=False), regression)


def test_related_prompts_teach_the_comparison_but_lend_no_anchors():
    model = train([task(4)], [task(80, seed=1, prompt="other")])
    assert len(model.ballots(NEW[:1])[0].anchor_marks) == 4
    gaps = NEW_MARKS[:, None] - NEW_MARKS
    assert ((model.comparisons(NEW) > 0.5) == (gaps > 0))[gaps != 0].mean() > 0.9


def test_the_caller_sees_each_anchors_verdict():
    known = task(20)
    model = train([known], anchors_per_mark=3)
    found, rows = model.ballots(NEW[:1])[0], model.anchors_among(known.texts)
    assert found.anchor_marks.tolist() == known.positions[rows].tolist() == sorted([0, 1, 2, 3] * 3)
    compared = model.comparisons([*known.texts, NEW[0]])[rows, -1]
    assert found.anchor_probabilities == pytest.approx(compared, abs=1e-4)
    assert found.estimate == model.estimate(NEW[:1], 0)[0]
    assert model.anchors_among(NEW) == [None] * 12
    with pytest.raises(AnchormarkError, match="regression model"):
        train([known], objective="regression").ballots(NEW)


class Maximum(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = torch.nn.Linear(width, 10)
        self.batch_sizes = []

    def forward(self, essays):
        self.batch_sizes.append(len(essays))
        return torch.stack([self.layer(sentences).amax(0) for sentences in essays])


def test_an_own_backbone_reads_each_essay_once_a_step_and_is_needed_again_to_load():
    model = train([task(30)], backbone=Maximum)
    assert max(model.networks[0].backbone.batch_sizes) == 30
    assert np.corrcoef(model.estimate(NEW, 0), NEW_MARKS)[0, 1] > 0.7
    with pytest.raises(AnchormarkError, match="your own backbone"):
        refnet.restore(model.state(), Settings(options=SMALL))
    restored = refnet.restore(model.state(), Settings(options=SMALL | {"backbone": Maximum}))
    assert restored.estimate(NEW, 0).tolist() == model.estimate(NEW, 0).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoder": lambda sentences: np.zeros(5)}, "one row of finite numbers"),
        ({"backbone": Maximum(48)}, "class or a function"),
        ({"backbone": "gru"}, "lstm, rnn, average"),
    ],
)
def test_a_faulty_part_is_named(options, message):
    with pytest.raises(AnchormarkError, match=message):
        train([task(8)], **options)


@pytest.mark.parametrize(("language", "spec"), [("en", BERT), ("de", MULTILINGUAL)])
def test_the_encoder_suits_the_language_and_is_saved(language, spec, monkeypatch):
    used = set()

    def encode(essays, spec, device):
        used.add(spec)
        return [word_counts(essay).astype(np.float16) for essay in essays]

    monkeypatch.setattr(reader, "piece_vectors", encode)
    tasks = [replace(task(4), language=language)]
    with pytest.raises(AnchormarkError, match="preset fast"):
        refnet.fit(tasks, [], Settings(preset="fast"))
    assert not used
    model = refnet.fit(tasks, [], Settings(options={"epochs": 1, "backbone": "average"})).model
    refnet.restore(model.state(), Settings()).estimate(NEW, 0)
    assert used == {spec}
