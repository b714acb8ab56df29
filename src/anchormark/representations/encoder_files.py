"""Fetches an encoder once, checks it, and keeps it prepared for ONNX Runtime."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from anchormark.errors import AnchormarkError
from anchormark.progress import announce
from anchormark.representations.encoder_spec import ENGLISH, EncoderSpec

_GRAPH_VERSION = 4
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def prepared_folder(spec: EncoderSpec) -> Path:
    """A folder with `graph.onnx` and `tokenizer.json`. Once it exists, no network is used."""
    identity = repr((_GRAPH_VERSION, spec.repository, spec.revision, spec.layers, spec.pools_early))
    name = hashlib.sha256(identity.encode()).hexdigest()[:16]
    folder = user_cache_path("anchormark") / "encoders" / name
    if not folder.exists():
        source = checked_folder(spec)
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
        build_graph(source, spec, draft / "graph.onnx")
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another process has just done the same work.
                raise


def checked_folder(spec: EncoderSpec) -> Path:
    """The encoder's own files, once its weights are known to be the recorded ones."""
    folder = _folder(spec.repository, spec.revision, spec.megabytes)
    if _checksum(folder) != spec.sha256:
        raise AnchormarkError(
            f"The weights of {spec.repository} are cut off, damaged or changed. Delete "
            f"{(folder / _FILES[-1]).resolve()} to download them again, or restore that file."
        )
    return folder


def spec_of(name: str) -> EncoderSpec:
    """A user's own encoder, read at its middle layer and pinned to the weights found now."""
    folder, local = _folder(name, None, None), Path(name).is_dir()
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except ValueError as error:
        raise AnchormarkError(f"The config.json of {name} is damaged. Fetch it again.") from error
    depth = config.get("num_hidden_layers") or config.get("n_layers")
    if not depth or config.get("is_encoder_decoder"):
        raise AnchormarkError(f"{name} is not a text encoder. Choose one like roberta-base.")
    has_graph = (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )
    checksum = _checksum(folder)
    return EncoderSpec(
        str(folder.resolve()) if local else name,
        checksum if local else folder.name,
        (-(-depth // 2),),
        min(ENGLISH.window, config.get("max_position_embeddings", 512) - 2),
        -(-(folder / _FILES[-1]).stat().st_size // 10**6),
        checksum,
        int8=has_graph,
        whole_sentences=True,
    )


def _checksum(folder: Path) -> str:
    with (folder / _FILES[-1]).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _folder(name: str, revision: str | None, megabytes: int | None) -> Path:
    if Path(name).is_dir() or Path(name).is_absolute():
        if not all((Path(name) / file).is_file() for file in _FILES):
            raise AnchormarkError(f"The encoder's folder {name} must hold {', '.join(_FILES)}.")
        return Path(name)
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
        paths = [path for path in cached if isinstance(path, str)]
        if len(paths) < len(_FILES):
            if megabytes is None:
                size = hub.get_hf_file_metadata(hub.hf_hub_url(name, _FILES[-1])).size
                megabytes = (size or 0) // 10**6
            announce(
                f"Downloading the encoder {name} ({megabytes} MB) from huggingface.co. This "
                "happens once, and no essay is sent."
            )
            paths = [hub.hf_hub_download(name, file, revision=revision) for file in _FILES]
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise AnchormarkError(
            f"The download of {name} failed ({type(error).__name__}). Check the connection, and "
            f"that it has {', '.join(_FILES)}, then run the command again. --preset fast "
            "downloads nothing."
        ) from error
    return Path(paths[-1]).parent
