"""Reads pairwise judgements from a table, one on each row."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Collection, Essay
from anchormark.files.rows import Table, listed, plain, quoted
from anchormark.files.tables import read_table

_BETTER = ("better", "winner", "won", "chosen", "preferred", "candidate chosen")
_WORSE = ("worse", "loser", "lost", "not chosen", "notchosen", "candidate not chosen")
_FIRST = ("first", "left", "a", "1")
_SECOND = ("second", "right", "b", "2")
_KNOWN = frozenset((*_BETTER, *_WORSE, *_FIRST, *_SECOND))
_FILLER = ("id", "essay", "script", "item")


def read_judgements(path: Path, essays: Collection | None = None) -> list[tuple[str, ...]]:
    """Ids, the better first. Given the essays, it checks each row, and takes file names too.

    The columns are `better` and `worse`, or `first`, `second` and the `winner` of the two.
    Where a column `trait` has a name, that follows the ids.
    """
    table = read_table(path, _KNOWN)
    better, worse, first, second = (_column(table, n) for n in (_BETTER, _WORSE, _FIRST, _SECOND))
    sides = [worse] if worse is not None else [at for at in (first, second) if at is not None]
    if better is None or (worse is None and len(sides) < 2):
        raise AnchormarkError(
            f"{table.name} does not say which essay won: its columns are "
            f"{listed(table.headers, most=30)}. Start it with the header better,worse, then give "
            "two essays' ids on each row."
        )
    names = _Names(essays) if essays else None
    trait = _column(table, ("trait", "criterion"))
    judgements: list[tuple[str, ...]] = []
    for row in table.rows:
        where = table.where(row)
        winner, *others = (row.cells[at].strip() for at in (better, *sides))
        if len(others) == 2:
            winner, *others = _winner_first(where, winner, others)
        pair = winner, others[0]
        if not all(pair) or pair[0] == pair[1]:
            raise AnchormarkError(
                f"{where}: {quoted(pair[0])} and {quoted(pair[1])} are not two different essays. "
                "Give both ids, or remove the row."
            )
        on = "" if trait is None else row.cells[trait].strip()
        judgements.append((*(names.ids(where, pair) if names else pair), *filter(None, [on])))
    if not judgements:
        raise AnchormarkError(f"{table.name} has a header but no rows. Add one per judgement.")
    return judgements


def _column(table: Table, names: Sequence[str]) -> int | None:
    """`Winner`, `winner_id` and `winner essay` are all the same header."""
    bare = (" ".join(w for w in plain(h).split() if w not in _FILLER) for h in table.headers)
    found = [at for at, header in enumerate(bare) if header in names]
    if len(found) > 1:
        raise AnchormarkError(
            f"{table.name}: the columns {listed([table.headers[at] for at in found])} seem to say "
            "the same thing. Keep one of them."
        )
    return found[0] if found else None


def _winner_first(where: str, winner: str, pair: list[str]) -> list[str]:
    if winner in pair:
        return pair if winner == pair[0] else pair[::-1]
    if not winner.isdigit() and plain(winner) in (*_FIRST, *_SECOND):
        return pair if plain(winner) in _FIRST else pair[::-1]
    raise AnchormarkError(
        f"{where}: the winner {quoted(winner)} is neither {listed(pair, 'nor')}. Give the better "
        "essay's id, or remove the row if it was a tie."
    )


class _Names:
    def __init__(self, collection: Collection) -> None:
        self._source = collection.name
        self._by_id = {essay.id: essay for essay in collection.essays}
        self._by_alias: defaultdict[str, list[Essay]] = defaultdict(list)
        for essay in collection.essays:
            for name in {name.casefold() for name in (essay.id, *essay.aliases)}:
                self._by_alias[name].append(essay)

    def ids(self, where: str, pair: tuple[str, str]) -> tuple[str, str]:
        better, worse = (self._essay(where, name) for name in pair)
        if better is worse or better.prompt != worse.prompt:
            raise AnchormarkError(
                f"{where}: {listed(pair)} are not two essays on the same prompt. Remove the row."
            )
        return better.id, worse.id

    def _essay(self, where: str, name: str) -> Essay:
        found = [self._by_id[name]] if name in self._by_id else self._by_alias[name.casefold()]
        if len(found) != 1:
            raise AnchormarkError(
                f"{where}: {self._source} has {'several essays' if found else 'no essay'} called "
                f"{quoted(name)}. Give its id as it stands there, such as "
                f"{quoted(next(iter(self._by_id)))}."
            )
        if not found[0].text.strip():
            raise AnchormarkError(
                f"{where}: the essay {quoted(name)} has no text to judge. Remove the row."
            )
        return found[0]
