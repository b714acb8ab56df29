"""Pairs essays with a roster's rows by id, file name or student name. It never guesses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from anchormark.errors import AnchormarkError
from anchormark.essays import header_names as names
from anchormark.essays.collection import Collection, Essay
from anchormark.essays.columns import UnclearColumnError
from anchormark.essays.header_names import label
from anchormark.essays.roster import Roster
from anchormark.files.rows import Row, listed, plain, quoted

_MOST_WORDS_IN_A_NAME = 6


@dataclass(frozen=True)
class Matching:
    column: int
    rows: dict[str, Row]
    """By essay id."""
    clashes: list[tuple[list[Essay], list[Row]]]
    """Essays and rows that go by one name, with no telling which is whose."""
    further: dict[int, list[Row]]
    """Other markers' rows, by the number of the essay's first row."""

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
) -> Matching:
    """Join on the named column, or on the one that pairs the most. `setting` names it."""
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
    found = [_match_on(collection, roster, *key, several_markers) for key in keys]
    best = max(found, key=lambda matching: (len(matching.rows), bool(matching.clashes)))
    if not best.rows and not best.clashes:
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
    if roster.lms == "Moodle" and (named is None or roster.table.find(named) == 0):
        yield 0, [re.sub(r"\D", "", row.cells[0]) for row in roster.students]
    places = {"Moodle": [1], "Canvas": [roster.table.find("ID") or 0]}.get(roster.lms, [])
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
    collection: Collection, roster: Roster, column: int, keys: list[str], several_markers: bool
) -> Matching:
    """Exact ids pair first, then exact names, then names that are only written differently."""
    essays = list(collection.essays)
    rows = {row.number: (row, key) for row, key in zip(roster.students, keys, strict=True) if key}
    matching = Matching(column, {}, [], defaultdict(list))
    if several_markers:
        first: dict[str, int] = {}
        for number, (row, key) in list(rows.items()):
            if first.setdefault(key, number) != number:
                matching.further[first[key]].append(row)
                del rows[number]

    def ids(essay: Essay) -> list[str]:
        return [] if collection.numbered else [essay.id]

    def all_names(essay: Essay) -> list[str]:
        emails = [cell for header, cell in essay.cells.items() if names.is_email(header)]
        return [*ids(essay), *essay.aliases, names.person_in(essay.cells), *emails]

    for names_of, forms in ((ids, _exact), (all_names, _exact), (all_names, _spellings)):
        if not rows:
            break
        for rivals, their_rows in _groups(essays, list(rows.values()), names_of, forms):
            if len(rivals) > 1 or len(their_rows) > 1:
                matching.clashes.append((rivals, their_rows))
            elif _is_same_student(rivals[0], their_rows[0], roster):
                matching.rows[rivals[0].id] = their_rows[0]
            for row in their_rows:
                rows.pop(row.number, None)
        settled = {essay.id for rivals, _ in matching.clashes for essay in rivals}
        essays = [e for e in essays if e.id not in settled and e.id not in matching.rows]
    return matching


def _groups(
    essays: list[Essay],
    rows: list[tuple[Row, str]],
    names_of: Callable[[Essay], list[str]],
    forms: Callable[[str], Iterable[str]],
) -> Iterator[tuple[list[Essay], list[Row]]]:
    """Each essay that has rows, alone or with the rivals for them."""
    by_form = defaultdict(list)
    for row, key in rows:
        for form in forms(key):
            by_form[form].append(row)
    claims, claimants = [], defaultdict(list)
    for essay in essays:
        own = {form for name in names_of(essay) for form in forms(name.strip()) if form}
        # Two rows are enough to make a clash, and keep the work linear.
        claimed = {row.number: row for form in own for row in by_form.get(form, [])[:2]}
        claims.append((essay, [claimed[number] for number in sorted(claimed)]))
        for number in claimed:
            claimants[number].append(essay)
    for essay, claimed_rows in claims:
        rivals = [e for row in claimed_rows for e in claimants[row.number][:2] if e is not essay]
        if claimed_rows:
            yield [essay, *rivals[:1]], claimed_rows


def _exact(name: str) -> Sequence[str]:
    return [name]


def _spellings(name: str) -> set[str]:
    """`Doe, Jane`, `jane_doe`, `doejane` and `jane.doe@school.example` share a spelling."""
    if not any(map(str.isalpha, name)):
        return {name}
    words = plain(name.partition("@")[0]).split()
    if len(words) > _MOST_WORDS_IN_A_NAME or not "".join(words).isalpha():
        return {re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))}
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _is_same_student(essay: Essay, row: Row, roster: Roster) -> bool:
    """A Moodle team's files carry the team's number, which may be some student's number too."""
    if essay.lms != "Moodle" or roster.moodle_grade is None:
        return True
    about = plain(" ".join(row.cells[: roster.moodle_grade]))
    words = set(re.findall(r"[^\d ]+", about))
    return all(
        word in (about.replace(" ", "") if len(word) > 2 else words | set(about.split()))
        for word in plain(essay.aliases[0]).split()
    )
