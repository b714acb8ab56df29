"""Pairs essays with a roster's rows by id, file name or student name. It never guesses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays.collection import Collection, Essay, Pairing
from anchormark.essays.columns import UnclearColumnError
from anchormark.essays.header_names import label
from anchormark.essays.names_in_paths import find_students, spellings
from anchormark.essays.roster import Roster
from anchormark.files.rows import Row, listed, plain, quoted

_LONGEST_NAME = 80
Pairs = Mapping[str, int | None]
"""By essay id, the number of its student's row, or None if it has none."""


@dataclass(frozen=True)
class Matching:
    column: int
    rows: dict[str, Row]
    """By essay id."""
    clashes: list[tuple[list[Essay], list[Row]]]
    """Essays and rows that go by one name, with no telling which is whose."""
    further: dict[int, list[Row]]
    """Other markers' rows, by the number of the essay's first row."""
    by_path: set[str] = field(default_factory=set)
    """The essays whose student, or a rival for it, was found among other words in a file's path."""

    def pairing(self, collection: Collection, roster: Roster) -> Pairing:
        return Pairing(
            {row.number: roster.label(row, self.column) for row in roster.students},
            {
                e.id: self.rows[e.id].number if e.id in self.rows else None
                for e in collection.essays
            },
            {essays[0].id: tuple(row.number for row in rows) for essays, rows in self.clashes},
        )

    def left_over(self, collection: Collection, roster: Roster) -> tuple[list[str], list[str]]:
        """The essays with no row, and the rows with no essay, by name."""
        paired = {row.number for row in self.rows.values()}
        paired |= {row.number for rows in self.further.values() for row in rows}
        return (
            [label(essay) for essay in collection.essays if essay.id not in self.rows],
            [roster.label(r, self.column) for r in roster.students if r.number not in paired],
        )


def match(
    collection: Collection,
    roster: Roster,
    column: str | None,
    setting: str = "id",
    several_markers: bool = False,
    chosen: Pairs | None = None,
) -> Matching:
    """Join on the named column, or on the one that pairs the most. `setting` names it.

    Where a person has `chosen` pairs, they stand, and it is no error if nothing else pairs.
    """
    table = roster.table
    if column is not None and table.find(column) is None:
        raise UnclearColumnError(
            f"{table.name} has no column {quoted(column)}. Name {listed(table.headers, 'or')}.",
            "id",
            table.headers,
            setting=setting,
        )
    keys = list(_keys(roster, column))
    own_download = column is None and roster.lms in {e.lms for e in collection.essays} - {""}
    if own_download:
        # Numbers alone: a worksheet for another assignment has the same names but other numbers.
        keys = keys[:1]
    found = [_match_on(collection, roster, *key, several_markers, chosen or {}) for key in keys]
    best = max(found, key=lambda matching: (len(matching.rows), bool(matching.clashes)))
    if not best.rows and not best.clashes and chosen is None:
        raise AnchormarkError(
            f"No row of {table.name} matches an essay in {collection.name}. The rows have "
            f"{listed([row.cells[best.column] for row in roster.students], most=3)}; the essays "
            f"are {listed([label(essay) for essay in collection.essays], most=3)}. Check that both "
            "are for the same assignment, or name the column that joins them.",
            setting=setting,
        )
    for rival in found:
        agreed = sum(best.rows.get(essay_id) == row for essay_id, row in rival.rows.items())
        if 2 * (len(rival.rows) - agreed) > len(best.rows) and _contradict(best, rival):
            candidates = [table.headers[best.column], table.headers[rival.column]]
            raise UnclearColumnError(
                f"{table.name}: the columns {listed(candidates)} pair the essays with different "
                "rows. Name the right one.",
                "id",
                table.headers,
                candidates,
                setting,
            )
    return best


def _contradict(one: Matching, other: Matching) -> bool:
    pairs = {(id_, row.number) for matching in (one, other) for id_, row in matching.rows.items()}
    return any(len({pair[side] for pair in pairs}) < len(pairs) for side in (0, 1))


def _keys(roster: Roster, named: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each column that may identify a student, with its values. An LMS's own number is first."""
    headers = [plain(header) for header in roster.table.headers]
    own = roster.identifier
    if own is not None and (named is None or roster.table.find(named) == own):
        yield own, [re.sub(r"\D", "", row.cells[own]) for row in roster.students]
    places = [1] if roster.lms == "Moodle" and own == 0 and len(headers) > 1 else []
    places += [at for ids in names.IDS_BY_PREFERENCE for at, h in enumerate(headers) if h in ids]
    places += [at for at, header in enumerate(headers) if "id" in header.split()]
    places += [at for at, header in enumerate(headers) if header in names.TEXT | names.LAST_NAME]
    if headers[0] not in names.MARK_WORDS or not places:
        places.append(0)
    if named is not None:
        places = [roster.table.find(named) or 0]
    for at in dict.fromkeys(places):
        if headers[at] in names.LAST_NAME and not names.FIRST_NAME.isdisjoint(headers):
            given = next(at for at, header in enumerate(headers) if header in names.FIRST_NAME)
            yield at, [f"{row.cells[given]} {row.cells[at]}".strip() for row in roster.students]
        yield at, [row.cells[at].strip() for row in roster.students]


def _match_on(
    collection: Collection,
    roster: Roster,
    column: int,
    keys: list[str],
    several_markers: bool,
    chosen: Pairs,
) -> Matching:
    """Exact ids pair first, then exact names, other spellings, and last names within paths."""
    essays = [essay for essay in collection.essays if essay.id not in chosen]
    rows = {row.number: (row, key) for row, key in zip(roster.students, keys, strict=True) if key}
    matching = Matching(column, {}, [], defaultdict(list))
    if several_markers:
        first: dict[str, int] = {}
        for number, (row, key) in list(rows.items()):
            if first.setdefault(key, number) != number:
                matching.further[first[key]].append(row)
                del rows[number]
    _take_chosen(collection, roster, chosen, matching)
    for row in matching.rows.values():
        rows.pop(row.number, None)

    def ids(essay: Essay) -> list[str]:
        is_namesake = essay.aliases[:1] == (essay.id,) and "file" not in essay.cells
        return [] if collection.numbered or is_namesake else [essay.id]

    def all_names(essay: Essay) -> list[str]:
        emails = [cell for header, cell in essay.cells.items() if names.is_email(header)]
        return [*ids(essay), *essay.aliases, names.person_in(essay.cells), *emails]

    def by_name(
        names_of: Callable[[Essay], list[str]], forms: Callable[[str], Iterable[str]]
    ) -> Iterator[tuple[Essay, list[Row]]]:
        by_form = defaultdict(list)
        for row, key in rows.values():
            for form in forms(key):
                by_form[form].append(row)
        for essay in essays:
            own = {form for name in names_of(essay) for form in forms(name.strip()) if form}
            # Two rows are enough to make a clash, and keep the work linear.
            yield essay, [row for form in own for row in by_form.get(form, [])[:2]]

    def by_path() -> Iterator[tuple[Essay, list[Row]]]:
        """Among every student and every file, so that a taken name is not read as a shorter one."""
        if own_download:
            return
        files = [essay for essay in collection.essays if "file" in essay.cells and essay.aliases]
        paths = [essay.aliases[0] if essay.lms else _path(essay) for essay in files]
        unpaired = {essay.id for essay in essays}
        for essay, places in zip(files, find_students(keys, paths), strict=True):
            found = [roster.students[place] for place in sorted(places)]
            if essay.id in unpaired and (free := [row for row in found if row.number in rows]):
                matching.by_path.add(essay.id)
                yield essay, free

    own_download = (
        roster.lms in {essay.lms for essay in essays} - {""} and column == roster.identifier
    )
    passes = (
        by_name(ids, _exact),
        by_name(all_names, _exact),
        by_name(all_names, spellings),
        by_path(),
    )
    for claims in passes:
        if not rows or not essays:
            break
        for rivals, their_rows in _groups(list(claims)):
            if len(rivals) > 1 or len(their_rows) > 1:
                matching.clashes.append((rivals, their_rows))
            elif _is_same_student(rivals[0], their_rows[0], roster):
                matching.rows[rivals[0].id] = their_rows[0]
            for row in their_rows:
                rows.pop(row.number, None)
        settled = {essay.id for rivals, _ in matching.clashes for essay in rivals}
        essays = [e for e in essays if e.id not in settled and e.id not in matching.rows]
    return matching


def _take_chosen(collection: Collection, roster: Roster, chosen: Pairs, matching: Matching) -> None:
    free = {row.number: row for row in roster.students}
    for essay in collection.essays:
        if (number := chosen.get(essay.id)) is not None:
            if number not in free:
                raise AnchormarkError(
                    f"Row {number} of {roster.table.name} is no student's, or was chosen for two "
                    f"essays. Choose another for {quoted(label(essay))}."
                )
            matching.rows[essay.id] = free.pop(number)


def _path(essay: Essay) -> str:
    return essay.cells["file"].partition("; ")[0].rpartition(".")[0]


def _groups(claims: list[tuple[Essay, list[Row]]]) -> Iterator[tuple[list[Essay], list[Row]]]:
    """Each essay that has rows, alone or with a rival for them."""
    claimants = defaultdict(list)
    for essay, rows in claims:
        for number in {row.number for row in rows}:
            claimants[number].append(essay)
    for essay, rows in claims:
        distinct = {row.number: row for row in rows}
        rivals = [e for number in distinct for e in claimants[number][:2] if e is not essay]
        if rows:
            yield [essay, *rivals[:1]], [distinct[number] for number in sorted(distinct)]


def _exact(name: str) -> list[str]:
    return [name]


def _is_same_student(essay: Essay, row: Row, roster: Roster) -> bool:
    """A Moodle team's files carry the team's number, which may be some student's number too."""
    if essay.lms != "Moodle" or roster.worksheet is None:
        return True
    about = plain(" ".join(cell for cell in row.cells if len(cell) < _LONGEST_NAME))
    words = set(re.findall(r"[^\d ]+", about)) | set(about.split())
    # A download of one group's work may have `Group-` before each name.
    pieces = essay.aliases[0].split("-")
    return any(
        all(
            word in (about.replace(" ", "") if len(word) > 2 else words)
            for word in plain(" ".join(pieces[start:])).split()
        )
        for start in range(len(pieces))
    )
