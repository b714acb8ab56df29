"""The fields in which she says whose an essay is, among a class list's or a gradebook's rows."""

from collections.abc import Mapping

from anchormark.web.posted import Posted


def chosen_pairs(before: Mapping[str, int | None], posted: Posted) -> dict[str, int | None]:
    """Each essay's row, or None for nobody's. A later choice takes a row from an earlier one."""
    pairs = dict(before)
    for essay, row in zip(posted.texts("pair-essay"), posted.texts("pair-row"), strict=False):
        if essay and row:
            number = int(row) if row.isdecimal() and len(row) < 12 else None
            pairs = {id: own for id, own in pairs.items() if own is None or own != number}
            pairs[essay] = number
    return pairs
