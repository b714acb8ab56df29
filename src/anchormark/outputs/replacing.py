"""Guards an earlier output that a run is about to replace, and counts the marks that differ."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from anchormark.assignment.assessment import Batch
from anchormark.errors import AnchormarkError
from anchormark.essays.earlier_output import CHECK, output_columns, row_check
from anchormark.essays.header_names import KNOWN
from anchormark.essays.scale import read_number, tidy_mark
from anchormark.files.scratch import Scratch, as_blob
from anchormark.files.tables import read_table

_ROWS_SAMPLED = 1000


class EarlierOutput:
    """Refuses a file that someone has edited. Its marks wait on the disk, so memory stays flat."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._marks = Scratch("marks (id BLOB PRIMARY KEY, marks TEXT) WITHOUT ROWID")
        self._rows = self._marks.insert("marks VALUES (?, ?)", _unedited_marks(path))
        self._differing = 0

    def comparing(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for collection, results in batches:
            for essay, *own in zip(collection.essays, *results.values(), strict=True):
                query = "SELECT marks FROM marks WHERE id = ?"
                for (before,) in self._marks.select(query, as_blob(essay.id)) if self._rows else ():
                    pairs = zip(before.split("\n"), own, strict=False)
                    self._differing += sum(mark != _plain(result.mark) for mark, result in pairs)
            yield collection, results

    def lines(self) -> Iterator[str]:
        if self._rows:
            count = self._differing
            marks = f"{count:,} marks differ" if count > 1 else f"{count or 'No'} mark differs"
            yield f"{marks} from the earlier {self._path.name}, which this replaces."


def _unedited_marks(path: Path) -> Iterator[tuple[bytes, str]]:
    try:
        table = read_table(path, KNOWN)
        sample = list(islice(table.rows, _ROWS_SAMPLED))
    except AnchormarkError:  # It is no table, so there are no marks in it to lose.
        return
    traits, id_, check = output_columns(table, sample), table.find("id"), table.find(CHECK)
    if not traits or id_ is None:
        if sample and any(header.casefold().endswith("mark") for header in table.headers):
            raise _edited(path, table.name)
        return
    for row in chain(sample, table.rows):
        marks = [columns.read(row) for columns in traits.values()]
        if check is None:  # The first release wrote none, so only an edited mark can be told.
            edited = any(mark.edited for mark in marks)
        else:
            others = (cell for at, cell in enumerate(row.cells) if at != check)
            edited = not row.cells[check].endswith(row_check(others))
        if edited:
            raise _edited(path, table.where(row))
        yield as_blob(row.cells[id_]), "\n".join(_plain(mark.now) for mark in marks)


def _plain(mark: object) -> str:
    number = read_number(text := tidy_mark(mark))
    return repr(number[0]) if number else text


def _edited(path: Path, where: str) -> AnchormarkError:
    return AnchormarkError(
        f"{where} has been edited, so the file is left as it is. Give the output another name, and "
        "keep this one's marks and corrections in it.",
        "keep",
        str(path),
    )
