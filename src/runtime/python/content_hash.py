import hashlib
import re

_HASH = re.compile("[0-9a-f]{64}")


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_hash(content: bytes | None) -> str | None:
    """An absent file's hash is None."""
    return None if content is None else content_hash(content)


def is_content_hash(text: object) -> bool:
    """Hashes name blobs, so one that was read from a log is checked before it becomes part of a path."""
    return isinstance(text, str) and _HASH.fullmatch(text) is not None
