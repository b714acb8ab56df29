"""Everything that a user can choose about a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from anchormark.essays.collection import Collection
from anchormark.essays.scale import Scale
from anchormark.methods.protocol import Settings

Value = TypeVar("Value")


@dataclass(frozen=True)
class Choices:
    method: str = "referee"
    settings: Settings = field(default_factory=Settings)
    scales: Mapping[str, Scale] = field(default_factory=dict)
    """By `prompt/trait`, trait or prompt, and under "" for all the rest. Inferred if absent."""
    prompt_texts: Mapping[str, str] = field(default_factory=dict)
    """By prompt, and under "" for all the rest."""
    related: Sequence[Collection] = ()
    """Marked essays on other prompts. They help to order the essays, and set no standard."""
    judgements: Mapping[str, Sequence[tuple[str, str]]] = field(default_factory=dict)
    """By trait, and under "" for every trait: the better essay's id, then the worse one's."""
    between_steps: bool = False
    """Accept marks that lie between a scale's steps, such as means of several raters."""
    swayed: frozenset[str] = frozenset()
    """Ids marked with the model's mark in view: learnt from, but no evidence of agreement."""
    shorter_is_better: bool = False
    """The marker has confirmed that they reward concision."""
    points: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The mark scheme by prompt, and under "" for all the rest."""


def chosen_for(prompt: str, trait: str, choices: Mapping[str, Value]) -> Value | None:
    keys = (f"{prompt}/{trait}", trait, prompt)
    return next((choices[key] for key in keys if key and key in choices), choices.get(""))
