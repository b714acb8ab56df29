"""What an assignment stores keeps its names. A new field or kind of step is added to the list."""

import json
from pathlib import Path

import msgspec

from anchormark.assignment.observations import Step


def stored_fields():
    schemas = msgspec.json.schema(Step)["$defs"]
    return {
        f"{own['properties'].get('kind', {}).get('enum', [name])[0]}.{field}"
        for name, own in schemas.items()
        for field in own.get("properties", ())
    }


def test_no_stored_field_is_renamed_or_dropped():
    pinned = json.loads(Path(__file__).with_name("step_fields.json").read_text(encoding="utf-8"))
    assert set(pinned) - stored_fields() == set()
