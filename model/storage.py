"""A trained model's file: a NumPy `.npz` of arrays and JSON. Loading it runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sorigeul.model import contexts, hmms, neural, settings
from sorigeul.model.errors import ModelError
from sorigeul.model.files import write_whole
from sorigeul.model.hmms import Model
from sorigeul.model.soundness import check_sound

FORMAT_VERSION = 2
"""An earlier format only lacks fields, whose defaults mean what it meant."""
_FORMAT_NAME = "sorigeul-model"
_MOST_UNPACKED_BYTES = 1 << 30
_PARTS: dict[str, Any] = {
    name: part
    for module in (contexts, hmms, neural, settings)
    for name, part in vars(module).items()
    if is_dataclass(part)
}
"""The only classes that a file can name."""


def save_model(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}
    metadata = {"format": _FORMAT_NAME, "version": FORMAT_VERSION}
    text = json.dumps({**metadata, "model": _encode(model, "model", arrays)}, ensure_ascii=False)
    packed = io.BytesIO()
    np.savez_compressed(packed, metadata=np.frombuffer(text.encode(), np.uint8), **arrays)
    write_whole(path, packed.getvalue())


def load_model(path: Path) -> Model:
    if path.stat().st_size > _MOST_UNPACKED_BYTES:
        raise ModelError(f"{path}: larger than the limit of 1 GB")
    data = path.read_bytes()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
        if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
            raise ModelError(f"{path}: larger than the limit of 1 GB once decompressed")
        # With other methods, zipfile does not stop at the size that a member states.
        if {m.compress_type for m in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ValueError("it is not compressed as NumPy does")
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            metadata = json.loads(arrays["metadata"].tobytes())
            known = range(1, FORMAT_VERSION + 1)
            if metadata["format"] != _FORMAT_NAME or metadata["version"] not in known:
                raise ModelError(
                    f"{path}: model format {metadata['version']!r}, "
                    f"but this release reads formats up to {FORMAT_VERSION}"
                )
            return check_sound(_decode(metadata["model"], arrays))
    except ModelError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        LookupError,
        MemoryError,  # an array states a shape that it has no bytes for
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelError(f"{path}: damaged, or not a Sorigeul model ({error})") from error


def _encode(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    """Each JSON object has one key: `array`, `mapping`, or the name of a part."""
    if isinstance(value, np.ndarray):
        arrays[name] = value.astype(np.float32 if value.dtype.kind == "f" else np.int32)
        return {"array": name}
    if isinstance(value, tuple | list):
        return [_encode(item, f"{name}.{index}", arrays) for index, item in enumerate(value)]
    if isinstance(value, Mapping):
        return {"mapping": value}
    if is_dataclass(value):
        keys = [field.name for field in fields(value)]
        parts = {key: _encode(getattr(value, key), f"{name}.{key}", arrays) for key in keys}
        return {type(value).__name__: parts}
    return value


def _decode(value: Any, arrays: Any) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, arrays) for item in value)
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        array = arrays[content]
        return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)
    parts = {key: _decode(item, arrays) for key, item in content.items()}
    return parts if kind == "mapping" else _PARTS[kind](**parts)
