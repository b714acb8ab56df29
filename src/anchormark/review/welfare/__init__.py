"""Finds sentences which suggest that the writer, or someone near them, is at risk.

A quick network reads every sentence. Where an encoder is at hand, the few that could matter go
through it for a second opinion. Set phrases are flagged whatever the networks say.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from anchormark.errors import AnchormarkError
from anchormark.essays.flag import Flag
from anchormark.essays.text import Text, read_once
from anchormark.representations.encoder_files import prepared_folder
from anchormark.representations.token_states import token_states
from anchormark.representations.tokenised import batches
from anchormark.review.welfare.networks import (
    ENCODER,
    QUICK_SHARE,
    Logits,
    Networks,
    shipped_networks,
)
from anchormark.review.welfare.passages import Passages
from anchormark.review.welfare.phrases import phrase_ends

LIMITS = (
    "The welfare check looks for self-harm, abuse, neglect and threats to others: in English by "
    "meaning, and in French, German, Italian, Portuguese and Spanish by set phrases alone. It "
    "misses things, so an essay without that flag may still need a person."
)
_DESCRIPTIONS = {
    "full": "Welfare check: the full one, with the encoder.",
    "quick": "Welfare check: the quick one, without the encoder, so it misses more.",
}
_MOST_QUOTED, _LONGEST_QUOTATION = 3, 400


@dataclass(frozen=True)
class WelfareCheck:
    name: Literal["full", "quick"]

    @classmethod
    def best(cls, may_use_encoder: bool) -> "WelfareCheck":
        """An encoder that cannot be fetched must not stop the essays from being checked."""
        if may_use_encoder:
            try:
                prepared_folder(ENCODER)
            except AnchormarkError:
                return cls("quick")
        return cls("full" if may_use_encoder else "quick")

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self.name]

    def flags(self, texts: Sequence[Text]) -> list[Flag | None]:
        """All that was handed in is read, whatever has been left out of the text."""
        return read_once(
            texts, self, lambda unread: chain.from_iterable(map(self._read, batches(unread)))
        )

    def _read(self, texts: Sequence[Text]) -> Iterator[Flag | None]:
        networks = shipped_networks()
        essays = [Passages.of(text.original) for text in texts]
        logits = networks.quick(essays, personal_only=self.name == "quick")
        threshold = networks.thresholds.quick
        if self.name == "full":
            logits = [*second_opinions(essays, logits, networks)]
            threshold = networks.thresholds.encoded
        for essay, own in zip(essays, logits, strict=True):
            for word in phrase_ends(essay.words):
                own[essay.ending_with(word)] = np.inf
            found = np.flatnonzero(own > threshold)
            yield (
                _flag(essay, found[np.argsort(-own[found], kind="stable")].tolist())
                if len(found)
                else None
            )


def second_opinions(
    essays: Sequence[Passages], quick: Sequence[Logits], networks: Networks
) -> Iterator[Logits]:
    """Both networks' joint logits, and minus infinity where the quick one saw nothing at all."""
    chosen = [np.flatnonzero(own > networks.thresholds.worth_encoding) for own in quick]
    wordings = (
        [networks.vocabulary.respelt(essay.words[slice(*essay.bounds[row])]) for row in rows]
        for essay, rows in zip(essays, chosen, strict=True)
    )
    for read, own, rows in zip(token_states(wordings, ENCODER), quick, chosen, strict=True):
        joint = np.full_like(own, -np.inf)
        if read:
            joint[rows] = networks.encoded(read) + QUICK_SHARE * own[rows]
        yield joint


def _flag(essay: Passages, worst_first: Sequence[int]) -> Flag:
    quoted = (essay.original[start:end] for start, end in essay.spans(worst_first[:_MOST_QUOTED]))
    quotations = ", ".join(f'"{_shortened(" ".join(each.split()))}"' for each in quoted)
    message = f"Read this today: the writer or someone else may be at risk ({quotations})"
    return Flag("welfare", message, spans=tuple(essay.spans(worst_first)))


def _shortened(quotation: str) -> str:
    return quotation[:_LONGEST_QUOTATION] + "…" * (len(quotation) > _LONGEST_QUOTATION)
