"""The methods by name. Each is imported only when chosen, since some need PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from anchormark.errors import AnchormarkError

if TYPE_CHECKING:
    from anchormark.methods.protocol import Method

METHODS = {
    "referee": "referee",
    "refnet": "refnet",
    "cnn": "cnn",
    "blrr": "ease.blrr",
    "svr": "ease.svr",
    "ml-rho": "ease.ml_rho",
    "length": "length",
}


def method_named(name: str) -> "Method":
    if name not in METHODS:
        raise AnchormarkError(f"There is no method '{name}'. Choose from {', '.join(METHODS)}.")
    return cast("Method", import_module(f"anchormark.methods.{METHODS[name]}"))
