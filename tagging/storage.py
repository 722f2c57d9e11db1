"""Model files: arrays in safetensors and the rest in JSON. Never a pickle."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from tagging.errors import InputError

State = dict[str, Any]

FORMAT_VERSION = 1
MAX_JSON_BYTES = 500_000_000
_JSON = "json"
_ARRAY = "\0array"  # No user's text can be this key: NUL is refused on the way in.


def pack(state: Mapping[str, Any], kind: str) -> bytes:
    """Serialize JSON values with numpy arrays anywhere among them."""
    arrays: dict[str, np.ndarray] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = np.ascontiguousarray(array)
        return {_ARRAY: name}

    body = {"kind": kind, "format": FORMAT_VERSION, "state": state}
    text = json.dumps(body, default=set_aside, ensure_ascii=False, separators=(",", ":"))
    arrays[_JSON] = np.frombuffer(zlib.compress(text.encode(), 3), np.uint8)
    return safetensors.numpy.save(arrays)


def unpack(data: bytes, kind: str) -> State:
    try:
        arrays = safetensors.numpy.load(data)
        text = zlib.decompressobj().decompress(arrays[_JSON].tobytes(), MAX_JSON_BYTES)
        body = json.loads(text, object_hook=lambda d: arrays[d[_ARRAY]] if _ARRAY in d else d)
        found, version, state = body["kind"], body["format"], body["state"]
    except (SafetensorError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise InputError(f"this is not a {kind} file, or it is damaged") from error
    if found != kind:
        raise InputError(f"this is not a {kind} file")
    if version != FORMAT_VERSION:
        raise InputError(f"this {kind} was made by another version of Glossator")
    return dict(state)
