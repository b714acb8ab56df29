"""Adds to an error where, in the app, its setting is given."""

from anchormark.errors import AnchormarkError

_WHERE = {
    "gradebook_column": "Choose the assignment below.",
    "gradebook_id": "The column that identifies students is set below.",
    "grade_map": "Give each mark's grade below.",
    "marker": "Name them under Markers, or choose their column in the set-up.",
    "scale": "The scale is in the set-up, worst mark first.",
    "shorter_is_better": "If you reward concision, tick that in the set-up.",
    "points": "The mark scheme goes in the set-up.",
    "preset": "You can also choose Quick in the set-up, which downloads nothing.",
    "prompt": "Add each prompt's essays as an assignment of their own.",
    **dict.fromkeys(
        ("id", "text", "mark", "marks", "sheet", "zeros", "no_header"), "Choose it under Columns."
    ),
}


def with_remedy(error: AnchormarkError) -> str:
    where = (_WHERE.get(setting) for setting in (error.setting, error.or_setting))
    return " ".join([str(error), *filter(None, where)])
