"""What people and LMSs write where a mark would go, when there is none."""

from collections.abc import Collection

from anchormark.essays.header_names import plain_names
from anchormark.files.rows import plain

_ABSENT = plain_names(
    "abs,absent,absence,away,ill,sick,ex,exc,excused,exempt,exempted,missing,not submitted,"
    "no submission,not handed in,did not submit,did not sit,dns,dnw,nhi,withdrawn,abwesend,"
    "entschuldigt,fehlt,gefehlt,krank,absente,dispensé,dispensée,excusé,excusée,non rendu,ausente,"
    "no presentado,faltou,assente,afwezig,nieobecny,nieobecna,缺考"
)
_NOT_YET = plain_names(
    "n/a,not yet graded,not yet marked,not graded,not marked,ungraded,unmarked,needs grading,"
    "needs marking,requires grading,in progress,pending,no grade,no mark,tbc,tbd,to do,"
    "bisher nicht bewertet,noch nicht bewertet,nicht bewertet,bewertung notwendig,"
    "pas encore évalué,non évalué,nécessite évaluation,sin calificar,sin calificar aún,"
    "requiere calificación,ainda não avaliado,non ancora valutato,nog niet beoordeeld"
)
_PLACEHOLDERS = frozenset(["-", "--", "–", "—", "?"])
_LONGEST = 30


def read_mark(cell: str, labels: Collection[str] = ()) -> tuple[str, bool]:
    """The mark, blank if there is none, and whether the student is absent or excused.

    `labels` are a stated scale's, which are marks whatever they say.
    """
    if not cell or cell[0].isdigit() or len(cell) > _LONGEST:
        return cell, False
    if any(cell.casefold() == label.casefold() for label in labels):
        return cell, False
    words = plain(cell)
    absent = words in _ABSENT
    return "" if absent or words in _NOT_YET or cell in _PLACEHOLDERS else cell, absent
