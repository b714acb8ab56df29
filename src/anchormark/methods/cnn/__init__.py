"""Dong and Zhang's (2016) hierarchical CNN: words into sentences, sentences into an essay."""

from collections.abc import Sequence

from anchormark.methods.protocol import Fit, Model, Settings, State, Task
from anchormark.methods.requirements import require_marks
from anchormark.pytorch import require_torch


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    require_torch("The method cnn")
    from anchormark.methods.cnn.trainer import CnnTrainer
    from anchormark.methods.training import checked_fit

    require_marks("cnn", tasks)
    return checked_fit(tasks, CnnTrainer(related, settings).train)


def restore(state: State, settings: Settings) -> Model:
    require_torch("The method cnn")
    from anchormark.methods.cnn.model import CnnModel

    return CnnModel.restored(state, settings)
