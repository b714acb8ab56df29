"""Everything that people can do to an assignment. These classes are its stored schema too.

A released field never changes its name or meaning: `tests/storage` pins them all.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from anchormark.essays.collection import Essay
from anchormark.essays.rubric import Rubric
from anchormark.essays.scale import Mark, Scale
from anchormark.essays.text import Span

PLAIN_TRAIT = "mark"
Sight = Literal["blind", "seen", "accepted"]
"""Given without seeing the model's mark, given after seeing it, or the model's own, accepted."""


class _Stored(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class Setup(_Stored, frozen=True, tag="setup"):
    """Replaces the one before it."""

    title: str = ""
    traits: tuple[str, ...] = (PLAIN_TRAIT,)
    scales: Mapping[str, Scale] = {}
    """By `prompt/trait`, trait or prompt, and under "" for all the rest. Inferred if absent."""
    prompt_texts: Mapping[str, str] = {}
    """By prompt, and under "" for all the rest."""
    method: str = "referee"
    preset: str = "standard"
    encoder: str | None = None
    seed: int = 0
    options: Mapping[str, Any] = {}
    between_steps: bool = False
    shorter_is_better: bool = False
    confirmed: bool = True
    """False while a person has yet to check it."""
    rubric: Rubric | None = None
    """Its criteria are the traits, on their scales: see `totals.with_rubric`."""
    lead: str = ""
    """The marker whose standard moderation aims at. Blank for the markers' mean."""
    points: Mapping[str, tuple[str, ...]] = {}
    """The mark scheme by prompt, and under "" for all the rest."""


class Submission(Struct, frozen=True, omit_defaults=True, dict=True):
    """An essay as it was handed in, without any mark."""

    id: str
    original: str
    where: str = ""
    prompt: str = ""
    problem: str = ""
    cells: Mapping[str, str] = {}
    aliases: tuple[str, ...] = ()
    lms: str = ""
    heading: tuple[Span, ...] = ()
    marker: str = ""

    @classmethod
    def of(cls, essay: Essay) -> "Submission":
        submission = cls(**{name: getattr(essay, name) for name in cls.__struct_fields__})
        vars(submission)["essay"] = essay  # So that it is not read again.
        return submission

    @cached_property
    def essay(self) -> Essay:
        return Essay(**{name: getattr(self, name) for name in self.__struct_fields__})


class Upload(_Stored, frozen=True, tag="upload"):
    """An essay with a new id joins the class, and one with a known id replaces that essay."""

    essays: tuple[Submission, ...]
    name: str = ""
    notes: tuple[str, ...] = ()
    numbered: bool = False


class Removal(_Stored, frozen=True, tag="removal"):
    essay: str


class Marking(_Stored, frozen=True, tag="marking"):
    """A person's judgement of an essay's quality. A blank withdraws their earlier one."""

    essay: str
    trait: str
    mark: str
    sight: Sight = "blind"
    marker: str = ""
    outdated: bool = False
    """It was given to a text that has since been replaced."""
    second: bool = False
    """A further opinion, which leaves the student's mark as it is."""
    offered: Mark | None = None
    """The model's mark, if the marker had it in view."""


class Moderated(_Stored, frozen=True, tag="moderated"):
    """The student's mark, on the one standard. The marker's own stays in the record."""

    essay: str
    trait: str
    mark: Mark


class Claim(_Stored, frozen=True, tag="claim"):
    """These essays' marks so far that name no marker were this marker's."""

    essays: tuple[str, ...]
    marker: str


class Allocation(_Stored, frozen=True, tag="allocation"):
    """These essays are this marker's to mark. With no marker, they are for everyone, as well."""

    essays: tuple[str, ...]
    marker: str = ""


class Override(_Stored, frozen=True, tag="override"):
    """A final mark that teaches nothing, such as a penalty. A blank lifts it."""

    essay: str
    trait: str
    mark: str


class Absence(_Stored, frozen=True, tag="absence"):
    essay: str
    absent: bool = True


class Preference(_Stored, frozen=True, tag="preference"):
    """It replaces the marker's earlier answer on the same pair and trait, unless `extra`."""

    better: str
    worse: str
    trait: str = ""
    """Blank for the essays as wholes, which counts for every trait."""
    tie: bool = False
    marker: str = ""
    extra: bool = False
    """One of a table's rows, which may be several judges' answers on one pair."""


class Comment(_Stored, frozen=True, tag="comment"):
    """On the whole essay. It replaces the one before it."""

    essay: str
    text: str


class PassageComment(_Stored, frozen=True, tag="passage-comment"):
    """It replaces the one on the same words, and a blank takes that off."""

    essay: str
    start: int
    quote: str
    """What stands at `start` in the essay's original."""
    text: str


class LevelComment(_Stored, frozen=True, tag="level-comment"):
    """For every student who reaches the level of this name."""

    trait: str
    level: str
    text: str


class PointComment(_Stored, frozen=True, tag="point-comment"):
    """For every student who misses this point of the mark scheme."""

    point: str
    text: str


class PointRuling(_Stored, frozen=True, tag="point-ruling"):
    """Whether the student is told that they made a point. None leaves that to the model."""

    essay: str
    point: str
    made: bool | None


class RemovedUnderline(_Stored, frozen=True, tag="removed-underline"):
    essay: str
    start: int
    end: int


class Underlining(_Stored, frozen=True, tag="underlining"):
    on: bool
    essay: str = ""
    """Blank for the whole class."""


class PageLanguage(_Stored, frozen=True, tag="page-language"):
    """Of the fixed words on the students' pages. Blank for the essays' own."""

    code: str


class Skip(_Stored, frozen=True, tag="skip"):
    essay: str


class Checked(_Stored, frozen=True, tag="checked"):
    """A person has looked at the essay and its flags."""

    essay: str
    flags: tuple[str, ...] = ()
    """The codes of those that it had then."""


class Ruling(_Stored, frozen=True, tag="ruling"):
    """Whether the essay's doubtful passages count."""

    essay: str
    counts: bool


class Shown(_Stored, frozen=True, tag="shown"):
    """The marker has seen the model's marks for these essays."""

    essays: tuple[str, ...]


class GivenOut(_Stored, frozen=True, tag="given-out"):
    """From now on, this mark moves only when a person moves it."""

    essay: str
    trait: str
    mark: Mark
    source: str = "model"
    estimate: float | None = None
    low: Mark | None = None
    high: Mark | None = None


class HeldBack(_Stored, frozen=True, tag="held-back"):
    """The marks went out with this one held, so it stays held until a person decides."""

    essay: str
    trait: str


class Declined(_Stored, frozen=True, tag="declined"):
    """A person keeps a mark that was given out, having seen what the model would now give."""

    essay: str
    trait: str
    proposed: Mark | None


class EarlierClass(_Stored, frozen=True, tag="earlier-class"):
    """A copy of marked essays, so that nothing done to their own class moves this one's marks.

    On the same prompt they are anchors. On another they only help to put the essays in order.
    """

    key: str
    title: str
    same_prompt: bool
    essays: tuple[Submission, ...]
    marks: tuple[Mapping[str, str], ...]
    """For each essay, by trait."""
    scales: Mapping[str, Scale] = {}


class EarlierModel(_Stored, frozen=True, tag="earlier-model"):
    """A model file from the same prompt, whose anchors stand in until the class has its own."""

    key: str
    title: str
    file: bytes


class Dropped(_Stored, frozen=True, tag="dropped"):
    """The earlier class or model with this key is no longer learnt from."""

    key: str


class Undo(_Stored, frozen=True, tag="undo"):
    step: str


Observation = (
    Setup | Upload | Removal | Marking | Override | Absence | Preference | Comment | Skip
    | Checked | Ruling | Shown | GivenOut | Declined | EarlierClass | EarlierModel | Dropped
    | Undo | PassageComment | LevelComment | PointComment | PointRuling | RemovedUnderline
    | Underlining | PageLanguage | Moderated | Allocation | Claim | HeldBack
)  # fmt: skip


class Step(Struct, frozen=True, omit_defaults=True):
    """What one action observed. It is stored, undone and merged as a whole."""

    id: str
    time: float
    """Seconds since 1970. With `id`, it orders the steps of any number of copies alike."""
    observations: tuple[Observation, ...]
    by: str = ""

    @property
    def whole(self) -> str:
        """Its own id or, if a marker's share has only part of a step, that step's."""
        return self.id.partition("/")[0]
