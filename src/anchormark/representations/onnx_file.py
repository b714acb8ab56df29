"""Writes an ONNX model. The field numbers are onnx.proto's.

The `onnx` package would add 24 MB to every install for these few messages.
"""

import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

TYPES = {"float32": 1, "int8": 3, "int64": 7, "float16": 10}
_IR_VERSION = 9
_WEIGHTS = "weights"
_ALIGNMENT = 64


class Node(NamedTuple):
    domain: str
    operator: str
    inputs: Sequence[str]
    output: str
    attributes: Mapping[str, int | float]


class Value(NamedTuple):
    name: str
    dtype: str
    shape: Sequence[int | str] | None = None
    """Each size, or its name if it varies."""


def write_model(
    path: Path,
    nodes: Sequence[Node],
    constants: Mapping[str, NDArray[Any]],
    inputs: Sequence[Value],
    outputs: Sequence[Value],
    versions: Mapping[str, int],
) -> None:
    """The constants go to the file `weights` beside it. `versions` are each domain's."""
    tensors = []
    with path.with_name(_WEIGHTS).open("wb") as weights:
        for name, array in constants.items():
            weights.write(bytes(-weights.tell() % _ALIGNMENT))
            place = {"location": _WEIGHTS, "offset": weights.tell(), "length": array.nbytes}
            weights.write(array.tobytes())
            external = [{1: key, 2: str(value)} for key, value in place.items()]
            dtype = TYPES[array.dtype.name]
            tensors.append({1: list(array.shape), 2: dtype, 8: name, 13: external, 14: 1})
    graph = {
        1: [_node(node) for node in nodes],
        2: "encoder",
        5: tensors,
        11: [_value(value) for value in inputs],
        12: [_value(value) for value in outputs],
    }
    operator_sets = [{1: domain, 2: version} for domain, version in versions.items()]
    path.write_bytes(_message({1: _IR_VERSION, 7: graph, 8: operator_sets}))


def _node(node: Node) -> dict[int, object]:
    attributes = [
        {1: name, 2: value, 20: 1} if isinstance(value, float) else {1: name, 3: value, 20: 2}
        for name, value in node.attributes.items()
    ]
    return {1: list(node.inputs), 2: node.output, 4: node.operator, 5: attributes, 7: node.domain}


def _value(value: Value) -> dict[int, object]:
    sizes = [{1 if isinstance(size, int) else 2: size} for size in value.shape or ()]
    shape = {} if value.shape is None else {2: {1: sizes}}
    return {1: value.name, 2: {1: {1: TYPES[value.dtype], **shape}}}


def _message(fields: Mapping[int, Any]) -> bytes:
    """Protocol Buffers' wire format. A list is a repeated field, and a dict is a message."""
    parts = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value % 2**64)]
            elif isinstance(value, float):
                parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
            else:
                data = value.encode() if isinstance(value, str) else _message(value)
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
