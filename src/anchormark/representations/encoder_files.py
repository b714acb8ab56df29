"""Fetches an encoder once, checks it, and keeps it prepared for ONNX Runtime."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from anchormark.errors import AnchormarkError
from anchormark.progress import announce
from anchormark.representations.encoder_spec import EncoderSpec

GRAPH_VERSION = 1
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def prepared_folder(spec: EncoderSpec) -> Path:
    """A folder with `graph.onnx` and `tokenizer.json`. Once it exists, no network is used."""
    identity = repr((GRAPH_VERSION, spec.repository, spec.revision, spec.layers))
    name = hashlib.sha256(identity.encode()).hexdigest()[:16]
    folder = user_cache_path("anchormark") / "encoders" / name
    if not folder.exists():
        source = downloaded_folder(spec)
        try:
            _prepare(spec, source, folder)
        except OSError as error:
            raise AnchormarkError(
                f"Cannot prepare the encoder in {folder.parent}: {error}. Free some space there, "
                "or use --preset fast, which needs no encoder."
            ) from error
    return folder


def _prepare(spec: EncoderSpec, source: Path, folder: Path) -> None:
    from anchormark.representations.encoder_graph import build_graph

    folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.mkdir()
        build_graph(source, spec.layers, draft / "graph.onnx")
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another process has just done the same work.
                raise


def downloaded_folder(spec: EncoderSpec) -> Path:
    """The encoder's own files in the hub's cache, with the weights checked."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(spec.repository, f, revision=spec.revision) for f in _FILES]
    paths = [path for path in cached if isinstance(path, str)]
    if len(paths) < len(_FILES):
        announce(
            f"Downloading the encoder {spec.repository} ({spec.megabytes} MB) from huggingface.co. "
            "This happens once, and no essay is sent."
        )
        try:
            paths = [hf_hub_download(spec.repository, f, revision=spec.revision) for f in _FILES]
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            raise AnchormarkError(
                f"The download of {spec.repository} failed ({type(error).__name__}). Check the "
                "connection and run the command again, or use --preset fast, which downloads "
                "nothing."
            ) from error
    weights = Path(paths[-1])
    with weights.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != spec.sha256:
            raise AnchormarkError(
                f"The download of {spec.repository} is cut off or damaged. Delete "
                f"{weights.resolve()} and run the command again."
            )
    return weights.parent
