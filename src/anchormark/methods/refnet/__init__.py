"""RefNet: a Siamese network compares an essay with marked anchors, whose verdicts vote."""

from collections.abc import Sequence
from dataclasses import replace

from anchormark.methods.protocol import Fit, Model, Settings, State, Task
from anchormark.methods.requirements import require_marks
from anchormark.pytorch import require_torch
from anchormark.representations.encoder_spec import MULTILINGUAL


def fit(tasks: Sequence[Task], related: Sequence[Task], settings: Settings) -> Fit:
    require_torch("The method refnet")
    from anchormark.methods.refnet.trainer import RefNetTrainer
    from anchormark.methods.training import checked_fit

    require_marks("refnet", tasks)
    if any(task.language != "en" for task in tasks):  # The paper's BERT knows only English.
        settings = replace(settings, options={"encoder": MULTILINGUAL, **settings.options})
    return checked_fit(tasks, RefNetTrainer.of(related, settings).train)


def restore(state: State, settings: Settings) -> Model:
    require_torch("The method refnet")
    from anchormark.methods.refnet.model import RefNetModel

    return RefNetModel.restored(state, settings)
