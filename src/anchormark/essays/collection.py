"""Essays as they were read: what every reader produces and every command starts from."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from anchormark.essays.cleaning import edited
from anchormark.essays.text import Span, Text


class Rating(NamedTuple):
    marker: str
    trait: str
    mark: str


@dataclass(frozen=True, slots=True)
class Essay:
    id: str
    original: str
    """All that the student handed in. Every offset counts from its start."""
    where: str
    """The place to name in a message, such as `class.csv, row 7`."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """Each mark column's cell as typed; a blank is unmarked."""
    prompt: str = ""
    problem: str = ""
    """Why the essay could not be read or chosen. It is then held."""
    cells: Mapping[str, str] = field(default_factory=dict)
    """The user's other columns, which come along to the output."""
    aliases: tuple[str, ...] = ()
    """What else a table of marks or a gradebook may call it: its file's or its student's name."""
    lms: str = ""
    """`Moodle`, `Canvas` or `Blackboard`, if the id is that system's own."""
    heading: tuple[Span, ...] = ()
    """The lines that give a name, class or date, which are not the essay."""
    absent: bool = False
    """The student is absent or excused, and gets no mark."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    """Final marks that teach the model nothing, by mark column. None is blank."""
    corrections: frozenset[str] = frozenset()
    """The mark columns in which its mark was given after seeing the model's."""
    marker: str = ""
    ratings: tuple[Rating, ...] = ()
    """Where markers are named, every mark that any of them gave. `marks` has the first."""
    passages_count: bool | None = None
    """Whether its doubtful passages count, if the marker has said."""
    versions: tuple["Essay", ...] = ()
    """One for each file, where it is held because its student handed in several."""
    _read: dict[object, Text] = field(default_factory=dict, compare=False, repr=False)
    """Copies of the essay share it, so that giving it a mark does not have it read again."""

    @property
    def text(self) -> str:
        """The original without its heading."""
        if not self.heading:
            return self.original
        return edited(self.original, [(*span, "") for span in self.heading]).lstrip()

    def read_as(self, language: str) -> Text:
        key = self.original, self.heading, language
        if key not in self._read:
            self._read[key] = Text.of(self.original, language, self.heading)
        return self._read[key]

    @property
    def cleaned(self) -> Text:
        return self.read_as("en")


@dataclass(frozen=True)
class Pairing:
    """Whose each essay is, among the rows of a class list or a gradebook."""

    students: Mapping[int, str]
    """By row number."""
    pairs: Mapping[str, int | None]
    """By essay id, its student's row."""
    unclear: Mapping[str, tuple[int, ...]]
    """By essay id, the rows that it may belong to, where it was paired with none of them."""


@dataclass(frozen=True)
class Collection:
    name: str
    essays: tuple[Essay, ...]
    mark_columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What the summary should say of the reading, such as the columns that were taken."""
    numbered: bool = False
    """True if the ids are only row numbers, which mean nothing in another table."""
    pairing: Pairing | None = None
    """With the table of marks, if there was one."""

    def by_prompt(self) -> dict[str, list[Essay]]:
        """With the prompts in alphabetical order."""
        groups = defaultdict(list)
        for essay in self.essays:
            groups[essay.prompt].append(essay)
        return dict(sorted(groups.items()))
