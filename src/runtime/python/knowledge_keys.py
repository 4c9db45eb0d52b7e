"""The keys of the index. Equal values have one key in both languages, and others seldom share it."""

import struct
from zlib import crc32

from .knowledge_graph import PARTS, Pattern

# Values that differ only below this depth share a key.
_HASHED_DEPTH = 8
_SLOT = len(PARTS)


def keys_for(parts: Pattern) -> list[int]:
    """Of a line or a pattern."""
    keys = [_hash_of(parts[part], seed) for seed, part in enumerate(PARTS) if part in parts]
    return [slot_key(parts), *keys] if "subject" in parts and "predicate" in parts else keys


def key_for(part: str, value: object) -> int:
    return _hash_of(value, PARTS.index(part))


def slot_key(parts: Pattern) -> int:
    return _hash_of(parts["predicate"], _hash_of(parts["subject"], _SLOT))


def _hash_of(value: object, seed: int, depth: int = _HASHED_DEPTH) -> int:
    """It hashes values and not their JSON, which the two languages spell differently."""
    if isinstance(value, str):
        return crc32(('"' + value).encode("utf-16-le", "surrogatepass"), seed)
    if value is None or isinstance(value, bool):
        return crc32(b"n" if value is None else b"t" if value else b"f", seed)
    if isinstance(value, int | float):
        # By way of its digits, an integer that is too large becomes infinity, as in JavaScript.
        return crc32(struct.pack(">d", float(str(value)) or 0.0), seed)
    if depth and isinstance(value, list):
        seed = crc32(b"[", seed)
        for item in value:
            seed = _hash_of(item, seed, depth - 1)
    elif depth and isinstance(value, dict):
        members = (_hash_of(item, _hash_of(key, seed), depth - 1) for key, item in value.items())
        return sum(members, crc32(b"{", seed)) & 0xFFFFFFFF
    return seed
