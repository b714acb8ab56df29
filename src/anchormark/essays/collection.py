"""Essays as they were read: what every reader produces and every command starts from."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from anchormark.essays.cleaning import clean


@dataclass(frozen=True)
class Essay:
    id: str
    text: str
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

    @cached_property
    def cleaned(self) -> str:
        return clean(self.text)


@dataclass(frozen=True)
class Collection:
    name: str
    essays: tuple[Essay, ...]
    mark_columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What the summary should say of the reading, such as the columns that were taken."""
    numbered: bool = False
    """True if the ids are only row numbers, which mean nothing in another table."""

    def by_prompt(self) -> dict[str, list[Essay]]:
        """With the prompts in alphabetical order."""
        groups = defaultdict(list)
        for essay in self.essays:
            groups[essay.prompt].append(essay)
        return dict(sorted(groups.items()))
