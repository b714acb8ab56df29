"""The set-up form's fields, to and from an assignment's setup."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import msgspec

from anchormark.assignment.observations import Setup
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.scale import Scale, plain
from anchormark.essays.scale_inference import infer_scale
from anchormark.essays.scheme import points_in
from anchormark.files.rows import quoted
from anchormark.methods.protocol import Settings
from anchormark.web.posted import Posted
from anchormark.web.rubric_form import set_up_by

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
    concision: str
    """Not blank if shorter essays are often the better ones."""
    rubric: str
    """If there is one, it gives the traits and their scales."""
    points: str

    @classmethod
    def opened(cls, record: Record) -> "SetupForm":
        setup = record.setup
        scale = setup.scales.get("") or record.scale(setup.traits[0]) or _seen(record)
        numbers = ("", "", "1")
        if scale and not scale.labels:
            numbers = (str(plain(scale.worst)), str(plain(scale.best)), str(plain(scale.step)))
        grades = ", ".join(scale.labels) if scale else ""
        traits = (
            f"{name} = {setup.scales[name]}" if name in setup.scales else name
            for at, name in enumerate(setup.traits)
            if at or name in setup.scales
        )
        return cls(
            setup.title,
            "grades" if grades else "numbers",
            *numbers,
            grades,
            "\n".join(traits),
            setup.prompt_texts.get("", ""),
            setup.preset,
            "yes" * setup.shorter_is_better,
            setup.rubric.text if setup.rubric else "",
            "\n".join(setup.points.get("", ())),
        )

    @classmethod
    def sent(cls, posted: Posted) -> "SetupForm":
        return cls(*(posted.text(field.name) for field in fields(cls)))

    def applied_to(self, record: Record) -> Setup:
        if not self.title:
            raise AnchormarkError("Give the assignment a name.")
        return msgspec.structs.replace(
            set_up_by(self.rubric, record) if self.rubric else self._with_traits(record.setup),
            title=self.title,
            prompt_texts={"": self.prompt_text} if self.prompt_text else {},
            points=self._points(record.setup),
            preset=Settings(self.preset).preset,
            shorter_is_better=bool(self.concision),
            confirmed=True,
        )

    def _with_traits(self, setup: Setup) -> Setup:
        traits = self._traits(setup.traits)
        return msgspec.structs.replace(
            setup,
            traits=tuple(dict.fromkeys([setup.traits[0], *traits])),
            scales={"": self._scale(), **{name: own for name, own in traits.items() if own}},
            rubric=None,
        )

    def _points(self, setup: Setup) -> Mapping[str, tuple[str, ...]]:
        if tuple(self.points.splitlines()) == setup.points.get("", ()):
            return setup.points  # Reading them again could split a point of two sentences.
        return {"": points_in(self.points)} if self.points else {}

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

    def _traits(self, columns: tuple[str, ...]) -> dict[str, Scale | None]:
        known = {column.casefold(): column for column in columns}
        traits: dict[str, Scale | None] = {}
        for line in filter(str.strip, self.traits.splitlines()):
            name, _, scale = (part.strip() for part in line.partition("="))
            name = known.setdefault(name.casefold(), name)
            if not name or name in traits or len(traits) == MOST_TRAITS:
                raise AnchormarkError(
                    f"Cannot use the trait {quoted(line)}. Give up to {MOST_TRAITS} traits, one "
                    "on each line, each with a name of its own."
                )
            traits[name] = Scale.parse(scale) if scale else None
        return traits


def _seen(record: Record) -> Scale | None:
    """The scale that the file's marks suggest, for the marker to confirm."""
    given = (own.marks.get(record.setup.traits[0]) for own in record.essays.values())
    marks = list(filter(None, given))
    return infer_scale(marks) if marks else None
