from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from anchormark.methods.cnn.model import hashed_sentences
from anchormark.methods.cnn.network import Network, PooledConvolution
from anchormark.methods.cnn.options import CnnOptions
from anchormark.methods.cnn.trainer import CnnTrainer
from anchormark.methods.protocol import Settings
from anchormark.methods.training import dropped_out, train_and_dev, train_epochs
from tests.methods.made_up_essays import essays, task

SMALL = {"epochs": 4, "embedding_size": 20, "learning_rate": 0.05, "dropout": 0.1}


def test_the_defaults_build_the_network_of_table_3():
    shapes = {name: tuple(p.shape) for name, p in Network(4000, CnnOptions()).named_parameters()}
    assert shapes["embeddings"] == (4001, 100)
    assert shapes["over_words.weight"] == (100, 5, 50)
    assert shapes["over_sentences.weight"] == (100, 3, 50)
    assert shapes["hidden.weight"] == (50, 100)


@pytest.mark.parametrize("divisor", [None, 16])
def test_the_packed_convolution_and_its_gradients_match_pytorchs_conv1d(divisor):
    torch.manual_seed(0)
    layer = PooledConvolution(6, 3, 4, divisor).double()
    lengths = [7, 1, 3, 2, 5]
    rows = torch.randn(sum(lengths), 6, dtype=torch.double, requires_grad=True)
    expected = []
    for sequence in rows.split(lengths):
        padded = functional.pad(sequence.T, (0, max(0, 3 - len(sequence))))
        maps = functional.conv1d(padded, layer.weight.permute(2, 0, 1), layer.bias).relu()
        expected.append(torch.cat([maps.amax(1), maps.sum(1) / (divisor or maps.shape[1])]))
    results = layer(rows, np.array(lengths)), torch.stack(expected)
    assert torch.allclose(*results)
    ours, theirs = (torch.autograd.grad(r.square().sum(), [rows, layer.weight]) for r in results)
    assert all(map(torch.allclose, ours, theirs))


def test_a_long_sentence_is_split_and_loses_no_word():
    words, lengths = hashed_sentences("Go " + "on " * 117 + "now. Stop.", "en", 50)
    assert lengths.tolist() == [50, 50, 20, 2]
    assert len(words) == 122


@pytest.mark.parametrize("adaptation", ["fine-tune", "pool"])
def test_related_essays_teach_what_three_marks_cannot(adaptation):
    texts, marks = essays(40, seed=9)
    settings = Settings(options=SMALL | {"adaptation": adaptation})
    errors = [
        np.abs(CnnTrainer(related, settings).train([task(3)]).estimate(texts, 0) - marks).mean()
        for related in ([], [task(80, seed=1, levels=7)])
    ]
    assert errors[1] < 0.45 < errors[0]


def test_dropout_zeroes_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = dropped_out(torch.ones(999, 101), 0.25)
    assert float((dropped == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)


def test_dev_essays_are_the_given_ones_or_a_fifth_of_many():
    given = replace(task(10), dev=np.arange(10) < 3)
    sizes = [tuple(map(len, train_and_dev([each])[0])) for each in (given, task(100), task(150))]
    assert sizes == [(7, 3), (100, 0), (120, 30)]


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epochs_mean():
    network, qualities = torch.nn.Linear(1, 1), iter([1, 3, 2, 2, 9])
    network.bias.data.zero_()

    def two_steps():
        for _ in range(2):
            network.bias.data += 1
            yield

    train_epochs(network, two_steps, qualities.__next__, 5, 2, "Training")
    assert network.bias.item() == 3.5  # The mean of the second epoch's 3 and 4.
    assert list(qualities) == [9]


def test_stretching_restores_the_marks_spread_but_at_most_doubles_it():
    known, (texts, marks) = replace(task(80), dev=np.arange(80) >= 40), essays(80, seed=9)

    def spread(**options):
        model = CnnTrainer([], Settings(options=SMALL | options)).train([known])
        return model.estimate(texts, 0).std()

    assert spread(epochs=6) == pytest.approx(marks.std(), rel=0.1)
    assert spread(epochs=1) == pytest.approx(2 * spread(epochs=1, stretch=False))
