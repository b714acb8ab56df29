"""What the base install leaves out, and how to add it."""

from importlib import import_module

from anchormark.errors import AnchormarkError


def require(extra: str, needed_by: str, *modules: str) -> None:
    """Import an extra's modules, or name the command that installs them."""
    try:
        for module in modules:
            import_module(module)
    except ModuleNotFoundError as error:
        raise AnchormarkError(
            f"{needed_by} needs the package {module}, which is not installed. In Anchormark's "
            f'folder, run: pip install ".[{extra}]" (or, with uv: uv tool install ".[{extra}]")'
        ) from error
