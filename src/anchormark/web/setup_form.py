"""The set-up form's fields, to and from an assignment's setup."""

from dataclasses import dataclass
from typing import Any

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection
from anchormark.essays.scale import Scale, plain, tidy_mark
from anchormark.essays.scale_inference import infer_scale
from anchormark.files.rows import quoted
from anchormark.methods.protocol import Settings
from anchormark.web.state import PLAIN_TRAIT, Setup, State
from anchormark.web.visit import Posted

MOST_TRAITS = 20


@dataclass(frozen=True)
class SetupForm:
    title: str
    kind: str
    """`numbers` or `grades`."""
    worst: str
    best: str
    step: str
    grades: str
    traits: str
    prompt_text: str
    preset: str
    related: tuple[str, ...]

    @classmethod
    def opened(cls, state: State) -> "SetupForm":
        setup = state.setup
        scale = Scale.parse(setup.scale) if setup.scale else _seen(state.source.collection)
        numbers = ("", "", "1")
        if scale and not scale.labels:
            numbers = (str(plain(scale.worst)), str(plain(scale.best)), str(plain(scale.step)))
        grades = ", ".join(scale.labels) if scale else ""
        traits = "\n".join(f"{name} = {own}" if own else name for name, own in setup.traits.items())
        kind = "grades" if grades else "numbers"
        return cls(
            setup.title, kind, *numbers, grades, traits, setup.prompt_text, setup.preset,
            setup.related,
        )  # fmt: skip

    @classmethod
    def sent(cls, posted: Posted) -> "SetupForm":
        typed: dict[str, Any] = {name: posted.text(name) for name in cls.__dataclass_fields__}
        typed["related"] = tuple(dict.fromkeys(posted.texts("related")))
        return cls(**typed)

    def setup(self, collection: Collection) -> Setup:
        if not self.title:
            raise AnchormarkError("Give the assignment a name.")
        traits = self._traits(collection.mark_columns or (PLAIN_TRAIT,))
        preset = Settings(self.preset).preset
        return Setup(
            self.title, str(self._scale()), traits, self.prompt_text, self.related, preset, True
        )

    def _scale(self) -> Scale:
        if self.kind == "grades":
            text = self.grades
            advice = "List two or more different grades, worst first, such as D, C, B, A."
        else:
            text = f"{self.worst}:{self.best}:{self.step or 1}"
            advice = (
                "Give the worst and best marks as two different numbers, with a step that fits "
                "between them exactly, such as 0 to 10 in steps of 0.5."
            )
        try:
            return Scale.parse(text)
        except AnchormarkError as error:
            raise AnchormarkError(advice) from error

    def _traits(self, columns: tuple[str, ...]) -> dict[str, str]:
        known = {column.casefold(): column for column in columns}
        traits: dict[str, str] = {}
        for line in filter(str.strip, self.traits.splitlines()):
            name, _, scale = (part.strip() for part in line.partition("="))
            name = known.setdefault(name.casefold(), name)
            if not name or name in traits or len(traits) == MOST_TRAITS:
                raise AnchormarkError(
                    f"Cannot use the trait {quoted(line)}. Give up to {MOST_TRAITS} traits, one "
                    "on each line, each with a name of its own."
                )
            traits[name] = str(Scale.parse(scale)) if scale else ""
        return traits


def _seen(collection: Collection) -> Scale | None:
    """The scale that the file's marks suggest, for the marker to confirm."""
    given = (e.marks.get(trait) for trait in collection.mark_columns[:1] for e in collection.essays)
    marks = list(filter(None, map(tidy_mark, given)))
    return infer_scale(marks) if marks else None
