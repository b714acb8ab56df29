"""Says of each word how likely it is to be an error of each kind, from the encoder's states.

`benchmarks/rebuild_detector` trains the network, on good essays that it damages as learners do.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anchormark.errors import AnchormarkError
from anchormark.essays.segmenting import is_word
from anchormark.essays.text import Text
from anchormark.representations.lexicon import lexicon
from anchormark.representations.onnx_session import open_session
from anchormark.representations.token_states import TokenStates

KINDS = ("spelling", "form", "choice", "extra", "missing", "order", "punctuation", "capital")
"""A missing word is put down to the token after the gap, and missing punctuation to that before."""
FOLDER = Path(__file__).with_name("detectors")


def described(text: Text, read: TokenStates) -> NDArray[np.float32]:
    """A row for each token: its state, then what the lexicon knows and the encoder may not."""
    look_up = lexicon(text.language).look_up
    facts = [(*look_up(token), token[0].isupper(), is_word(token)) for token in text.tokens]
    return np.hstack([read.pooled(text.token_spans), np.nan_to_num(np.array(facts, np.float32))])


def shipped(name: str) -> Path:
    """The graph of one of the package's own networks, which a model file may name."""
    graphs = {graph.stem: graph for graph in FOLDER.glob("*.onnx")}
    if name not in graphs:
        raise AnchormarkError(
            f"The model needs the error detector {name!r}, which this release does not have. "
            "Upgrade Anchormark."
        )
    return graphs[name]


class Detector:
    def __init__(self, name: str) -> None:
        self._session = open_session(shipped(name))

    def probabilities(self, text: Text, read: TokenStates) -> NDArray[np.float32]:
        """A row for each of `Text.tokens`, and a column for each of `KINDS`."""
        if not text.tokens:
            return np.empty((0, len(KINDS)), np.float32)
        return np.asarray(self._session.run(None, {"words": described(text, read)[None]})[0][0])


detector = cache(Detector)
