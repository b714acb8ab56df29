"""An essay as RefNet sees it: one vector for each sentence (the paper's equation 1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anchormark.errors import AnchormarkError
from anchormark.essays.segmenting import sentences
from anchormark.methods.refnet.options import OwnEncoder
from anchormark.progress import track
from anchormark.representations.encoder import piece_vectors
from anchormark.representations.encoder_spec import EncoderSpec

Matrix = NDArray[np.floating[Any]]


def sentence_vectors(
    texts: Sequence[str], language: str, encoder: EncoderSpec | OwnEncoder, device: str
) -> list[Matrix]:
    essays = [sentences(text, language) or [text] for text in texts]
    if isinstance(encoder, EncoderSpec):
        return list(piece_vectors(essays, encoder, device))
    return [_encoded(essay, encoder) for essay in track(essays, "Reading")]


def _encoded(essay: list[str], encoder: OwnEncoder) -> Matrix:
    vectors = np.asarray(encoder(essay), dtype=np.float32)
    if vectors.ndim != 2 or len(vectors) != len(essay) or not np.isfinite(vectors).all():
        raise AnchormarkError(
            f"For {len(essay)} sentences, your encoder gave an array of shape {vectors.shape}. "
            "It must give one row of finite numbers for each sentence."
        )
    return vectors


@dataclass(frozen=True)
class Reader:
    """Encodes each essay once, however many networks learn from it."""

    encoder: EncoderSpec | OwnEncoder
    device: str
    _known: dict[tuple[str, str], Matrix] = field(default_factory=dict)

    def read(self, texts: Sequence[str], language: str) -> list[Matrix]:
        if new := [text for text in texts if (text, language) not in self._known]:
            vectors = sentence_vectors(new, language, self.encoder, self.device)
            self._known.update(zip(((text, language) for text in new), vectors, strict=True))
        return [self._known[text, language] for text in texts]
