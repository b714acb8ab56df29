"""Fetches an encoder once, checks it, and keeps it prepared for ONNX Runtime."""

import hashlib
import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open

from anchormark.errors import AnchormarkError
from anchormark.progress import announce
from anchormark.representations.encoder_spec import ENGLISH, EncoderSpec

_GRAPH_VERSION = 4
_FILES = _CONFIG, _TOKENIZER, _WEIGHTS = ("config.json", "tokenizer.json", "model.safetensors")
_PREPARED_FILES = ("graph.onnx", "weights", _TOKENIZER)
_SEAL = "checksum"


def prepared_folder(spec: EncoderSpec) -> Path:
    """A folder with `graph.onnx` and `tokenizer.json`. While it is intact, no network is used."""
    identity = repr((_GRAPH_VERSION, spec.repository, spec.revision, spec.layers, spec.pools_early))
    folder = _kept("encoders") / hashlib.sha256(identity.encode()).hexdigest()[:16]
    if not _is_sealed(folder):
        from anchormark.representations.encoder_graph import build_graph

        with _writing(folder):
            if not _is_sealed(folder):  # Another process may just have done the same work.
                if (folder / _SEAL).exists():
                    announce(f"The encoder's copy in {folder} is damaged, so it is being rebuilt.")
                source = checked_folder(spec)
                shutil.rmtree(folder)
                folder.mkdir()
                build_graph(source, spec, folder / "graph.onnx")
                shutil.copyfile(source / _TOKENIZER, folder / _TOKENIZER)
                (folder / _SEAL).write_bytes(_seal_of(folder))
    return folder


def _is_sealed(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == _seal_of(folder)
    except OSError:
        return False


def _seal_of(folder: Path) -> bytes:
    """A CRC, as it is checked at every start and guards only against accidents."""
    checksum = 0
    for name in _PREPARED_FILES:
        with (folder / name).open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    return b"%08x" % checksum


def checked_folder(spec: EncoderSpec) -> Path:
    """The encoder's own files, once its weights are known to be the recorded ones."""
    if _is_local(spec.repository):
        if not _is_intact(folder := _local(spec.repository), spec.sha256):
            raise AnchormarkError(
                f"The encoder in {folder} is cut off, damaged or changed. Restore its "
                f"{', '.join(_FILES)}."
            )
        return folder
    for folder in _copies(spec.repository, spec.revision):
        if _is_intact(folder, spec.sha256):
            return folder
    return _downloaded(spec.repository, spec.revision, spec.megabytes, spec.sha256)


def spec_of(name: str) -> EncoderSpec:
    """A user's own encoder, read at its middle layer and pinned to the weights found now."""
    local = _is_local(name)
    folder = (
        _local(name) if local else next(_copies(name), None) or _downloaded(name, *_latest(name))
    )
    if not _is_intact(folder):
        raise AnchormarkError(f"The encoder in {folder} is cut off or damaged. Fetch it again.")
    config = json.loads((folder / _CONFIG).read_bytes())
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
        -(-(folder / _WEIGHTS).stat().st_size // 10**6),
        checksum,
        int8=has_graph,
        whole_sentences=True,
    )


def _checksum(folder: Path) -> str:
    with (folder / _WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_complete(folder: Path) -> bool:
    return all((folder / file).is_file() for file in _FILES)


def _is_intact(folder: Path, sha256: str = "") -> bool:
    try:
        for file in (_CONFIG, _TOKENIZER):
            json.loads((folder / file).read_bytes())
        safe_open(folder / _WEIGHTS, "np")
    except (OSError, ValueError, SafetensorError):
        return False
    return not sha256 or _checksum(folder) == sha256


def _is_local(name: str) -> bool:
    return Path(name).is_dir() or Path(name).is_absolute()


def _local(name: str) -> Path:
    if not _is_complete(Path(name)):
        raise AnchormarkError(f"The encoder's folder {name} must hold {', '.join(_FILES)}.")
    return Path(name)


def _copies(repository: str, revision: str | None = None) -> Iterator[Path]:
    """Earlier downloads, whether ours or another program's. Each is named after its revision."""
    import huggingface_hub as hub

    try:
        shared = hub.try_to_load_from_cache(repository, _WEIGHTS, revision=revision)
    except ValueError as error:
        raise AnchormarkError(
            f"The encoder {repository} is neither a folder nor a name on huggingface.co."
        ) from error
    own = sorted(_downloads(repository).glob(revision or "*"))
    return filter(_is_complete, [*own, Path(shared).parent] if isinstance(shared, str) else own)


def _latest(repository: str) -> tuple[str, int]:
    from anchormark.representations.download import latest

    try:
        revision, size = latest(repository, _WEIGHTS)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise AnchormarkError(
            f"Cannot find the encoder {repository} on huggingface.co ({type(error).__name__}). "
            f"Check its name and the connection, or name a folder that holds {', '.join(_FILES)}."
        ) from error
    return revision, -(-size // 10**6)


def _downloaded(repository: str, revision: str, megabytes: int, sha256: str = "") -> Path:
    from anchormark.representations.download import download

    folder = _downloads(repository) / revision

    def failure(what: str) -> AnchormarkError:
        return AnchormarkError(
            f"The download of the encoder {repository} {what} If this network blocks "
            f"huggingface.co, open https://huggingface.co/{repository}/tree/{revision} on another "
            f"computer, save {', '.join(_FILES)} to a memory stick, and copy them into {folder}. "
            "The fast preset needs no download.",
            "preset",
            "fast",
        )

    def discarded_as_damaged() -> bool:
        if damaged := _is_complete(folder) and not _is_intact(folder, sha256):
            for file in _FILES:
                (folder / file).unlink()
        return damaged

    with _writing(folder):
        if discarded_as_damaged():
            announce(f"The encoder in {folder} was cut off or damaged, and has been removed.")
        if missing := [file for file in _FILES if not (folder / file).exists()]:
            announce(
                f"Downloading the encoder {repository} ({megabytes} MB) from huggingface.co. This "
                "happens once, and no essay is sent."
            )
        try:
            for file in missing:
                download(
                    repository, revision, folder / file, megabytes * 10**6 * (file == _WEIGHTS)
                )
        except Exception as error:
            raise failure(
                f"stopped: {error}. Check the connection and try again: it will go on from where "
                "it stopped."
            ) from error
        if discarded_as_damaged():
            raise failure("arrived damaged, and has been removed. Try again.")
    return folder


def _downloads(repository: str) -> Path:
    return _kept("downloads") / repository.replace("/", "--")


def _kept(kind: str) -> Path:
    return user_cache_path("anchormark") / kind


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    """One process at a time."""
    try:
        user_cache_path("anchormark").mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            yield
    except OSError as error:
        raise AnchormarkError(
            f"Cannot keep the encoder in {folder}: {error}. Free some space there, or choose the "
            "fast preset, which needs no encoder.",
            "preset",
            "fast",
        ) from error
