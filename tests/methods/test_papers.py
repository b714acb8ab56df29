"""What all five of the papers' methods promise."""

import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch

import anchormark
from anchormark.errors import AnchormarkError
from anchormark.marks.agreement import qwk
from anchormark.methods.protocol import Settings, State
from anchormark.methods.registry import method_named
from tests.methods.made_up_essays import STRONG, WEAK, essays, task, word_counts

OPTIONS = {
    "refnet": {"encoder": word_counts, "epochs": 3, "hidden_size": 16, "learning_rate": 0.01},
    "cnn": {"epochs": 6, "embedding_size": 20, "learning_rate": 0.05, "dropout": 0.1},
    "blrr": {},
    "svr": {"cost": 0.03},
    "ml-rho": {},
}
NETWORKS = ("refnet", "cnn")
NEW, NEW_MARKS = essays(40, seed=9)
every_method = pytest.mark.parametrize("name", OPTIONS)


def fit(name, tasks, **settings):
    related = [task(40, seed=1, prompt="other")] if name == "ml-rho" else []
    return method_named(name).fit(tasks, related, Settings(**{"options": OPTIONS[name]} | settings))


@cache
def fitted(name):
    known = task(44)
    known.positions[40:] = np.nan
    return fit(name, [known])


@every_method
def test_learns_marks_that_length_does_not_give_away(name):
    assert qwk(NEW_MARKS, fitted(name).model.estimate(NEW, 0)) > 0.75


@every_method
def test_every_marked_essay_and_no_other_is_checked(name):
    assert np.isnan(fitted(name).held_out[0]).tolist() == [False] * 40 + [True] * 4


@every_method
def test_the_check_is_not_fooled_by_marks_learnt_by_heart(name):
    random = np.random.default_rng(0)
    words = [f"w{index}" for index in range(150)]
    texts = [" ".join(random.choice(words, 25)) + "." for _ in range(60)]
    noise = replace(task(60), texts=texts)
    result = fit(name, [noise])
    on_seen = np.corrcoef(noise.positions, result.model.estimate(texts, 0))[0, 1]
    assert np.corrcoef(noise.positions, result.held_out[0])[0, 1] < 0.3 < on_seen


@every_method
def test_an_estimate_is_the_same_alone_and_in_any_batch(name):
    model, odd = fitted(name).model, ["?", "Word", "很好。", "a " * 3000, *NEW[:3]]
    together = model.estimate(odd, 0)
    assert np.isfinite(together).all()
    assert [model.estimate([text], 0)[0] for text in odd] == together.tolist()


@every_method
def test_the_state_is_plain_data_that_gives_the_same_estimates(name):
    model = fitted(name).model
    state = model.state()
    copy = State(json.loads(json.dumps(state.record)), state.arrays)
    restored = method_named(name).restore(copy, Settings(options=OPTIONS[name]))
    assert restored.estimate(NEW, 0).tolist() == model.estimate(NEW, 0).tolist()
    stored = json.dumps(state.record).encode() + b"".join(map(bytes, state.arrays.values()))
    assert not [word for word in STRONG + WEAK if word.encode() in stored]


@every_method
def test_two_traits_of_the_same_essays_can_disagree(name):
    first = task(24)
    model = fit(name, [first, replace(first, positions=3 - first.positions)]).model
    assert np.corrcoef(model.estimate(NEW, 0), NEW_MARKS)[0, 1] > 0.5
    assert np.corrcoef(model.estimate(NEW, 1), NEW_MARKS)[0, 1] < -0.5


@every_method
def test_two_marks_are_enough_to_fit(name):
    assert np.isfinite(fit(name, [task(2)]).held_out[0]).all()


@every_method
def test_unusable_evidence_and_options_are_refused(name):
    with pytest.raises(AnchormarkError, match="two different marks"):
        fit(name, [replace(task(8), positions=np.ones(8))])
    with pytest.raises(AnchormarkError, match="give no judgements"):
        anchormark.fit(NEW, NEW_MARKS, method=name, judgements=[(1, 0)])
    with pytest.raises(AnchormarkError, match="no option 'speed'"):
        fit(name, [task(8)], options={"speed": 1})
    size = "epochs" if name in NETWORKS else "useful_ngrams"
    for bad in (0, 2.5, "many", True, None, [1]):
        with pytest.raises(AnchormarkError, match=f"{size} .* a whole number"):
            fit(name, [task(8)], options={size: bad})
    for device in ("tpu", "cuda:99"):
        with pytest.raises(AnchormarkError, match=r"device|CPU") as refusal:
            fit(name, [task(8)], device=device)
    assert (refusal.value.setting, refusal.value.value) == ("device", "cpu")


@pytest.mark.parametrize("name", NETWORKS)
def test_the_seed_alone_decides_a_network_and_the_callers_state_is_untouched(name):
    options = OPTIONS[name] | {"epochs": 1}
    before = torch.get_rng_state()
    runs = [fit(name, [task(6)], seed=s, options=options).model.estimate(NEW, 0) for s in (1, 1, 2)]
    assert runs[0].tolist() == runs[1].tolist() != runs[2].tolist()
    assert torch.equal(before, torch.get_rng_state())


def test_without_pytorch_the_networks_give_the_install_command_and_the_rest_work():
    script = """
import sys
class WithoutTorch:
    def find_spec(self, name, *_):
        if name == "torch":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, WithoutTorch())
import anchormark
from tests.methods.made_up_essays import essays
texts, marks = essays(12)
anchormark.fit(texts, marks, method="blrr")
for method in ("cnn", "refnet"):
    try:
        anchormark.fit(texts, marks, method=method)
    except ValueError as error:
        print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.count('pip install ".[torch]"') == 2, run.stderr


@pytest.mark.parametrize("name", ["cnn", "svr"])
def test_a_saved_scorer_gives_the_same_results(name, tmp_path):
    scorer = anchormark.fit(
        *essays(12), method=name, options=OPTIONS[name], prompt_text="Zebras need schools."
    )
    scorer.save(tmp_path / "model")
    assert anchormark.load(tmp_path / "model").score(NEW) == scorer.score(NEW)
    with zipfile.ZipFile(tmp_path / "model") as file:
        assert not any(b"ebra" in file.read(part) for part in file.namelist())
