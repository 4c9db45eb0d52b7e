"""How a piece's value stands in its file."""

import json
from typing import Any, NamedTuple

from .errors import CorruptStateError, StateValidationError
from .json_members import join_members, split_members
from .json_patch import Patch, make_patch, pointer_to
from .json_scanner import TextFaultError, offset_of_path, parse_sound
from .json_value import ABSENT, SURROGATE, json_bytes
from .limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_JSON_BYTES
from .manifest import PieceManifest
from .plain_json import plain_copy, too_large
from .problem import Problem
from .scalar_rules import wrong_type
from .schema_validator import Validator, valid_copy
from .text_encoding import decode_text, encode_text, place_of


class Encoded(NamedTuple):
    """A value that passed validation: a plain copy, and the bytes of its whole file or of its key's value."""

    value: Any
    saved: bytes


def encode_value(piece: PieceManifest, value: object, validate: Validator) -> Encoded:
    name = piece["name"]
    if piece["format"] == "binary":
        content = require_bytes(name, value)
        return Encoded(content, content)
    if piece["format"] == "text":
        text = require_text(name, value)
        if problems := validate(text):
            raise StateValidationError(name, problems)
        return Encoded(text, require_bytes(name, encode_text(text)))

    plain = valid_copy(name, value, validate, MAX_JSON_BYTES)
    saved = json_bytes(plain, indent=2)
    saved = saved.replace(b"\n", b"\n  ") if "key" in piece else saved + b"\n"
    if len(saved) > MAX_JSON_BYTES:
        raise StateValidationError(name, [too_large(MAX_JSON_BYTES)])
    return Encoded(plain, saved)


def require_text(subject: str, value: object) -> str:
    if not isinstance(value, str):
        problem = Problem((), wrong_type(["string"], plain_copy(subject, value)))
    elif len(value) > MAX_FILE_BYTES:
        problem = too_large(MAX_FILE_BYTES)
    elif not value.isascii() and (half := SURROGATE.search(value)):
        problem = Problem((), f"has half of a surrogate pair at {half.start()}, which UTF-8 cannot hold")
    else:
        return str.__str__(value)
    raise StateValidationError(subject, [problem])


def require_bytes(subject: str, value: object) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise StateValidationError(subject, [Problem((), "must be bytes, a bytearray or a memoryview")])
    if memoryview(value).nbytes > MAX_FILE_BYTES:
        raise StateValidationError(subject, [too_large(MAX_FILE_BYTES)])
    return bytes(value)


def open_slot(piece: PieceManifest, file: str, content: bytes | None, *, is_sound: bool = False) -> "Slot":
    """Raises `CorruptStateError` if the content does not parse. `is_sound` vouches that it does."""
    if "key" in piece:
        text = "{}" if content is None else content.decode() if is_sound else sound_object(content, file)
        return _KeySlot(piece, file, text, file_exists=content is not None)
    if content is None or piece["format"] == "binary":
        return Slot(piece, file, ABSENT if content is None else content)
    if piece["format"] == "text":
        return Slot(piece, file, decode_text(content, file))
    return _JsonSlot(piece, file, content.decode() if is_sound else sound_json(content, file, MAX_DEPTH))


class Slot:
    """One piece inside one content of its file. This one is a whole file that is text, binary or absent."""

    def __init__(self, piece: PieceManifest, file: str, held: Any) -> None:
        self.is_present = held is not ABSENT
        self._piece = piece
        self._file = file
        self._held = held

    def value(self) -> Any:
        """A fresh copy each time. `ABSENT` if the piece is not present."""
        return self._held

    def replaced_by(self, encoded: Encoded | None) -> bytes | None:
        """The whole file with this value for the piece, or without the piece."""
        return encoded.saved if encoded else None

    def patch_to(self, _value: object) -> Patch | None:
        """Only JSON has patches."""
        return None

    def misfit(self, problem: Problem) -> CorruptStateError:
        """The error for a value that breaks the schema, placed in the file."""
        return self._misfit_at("", 0, problem)

    def _misfit_at(self, text: str, offset: int, problem: Problem) -> CorruptStateError:
        return CorruptStateError(self._file, place_of(text, offset), misfit_reason(self._piece, problem))


class _JsonSlot(Slot):
    def value(self) -> Any:
        return json.loads(self._held) if self.is_present else ABSENT

    def patch_to(self, value: object) -> Patch | None:
        return make_patch(self.value(), value)

    def misfit(self, problem: Problem) -> CorruptStateError:
        return self._misfit_at(self._held, offset_of_path(self._held, problem.path), problem)


class _KeySlot(_JsonSlot):
    def __init__(self, piece: PieceManifest, file: str, text: str, *, file_exists: bool) -> None:
        self._key = piece["key"]
        self._text = text
        self._members = split_members(text)
        self._file_exists = file_exists
        super().__init__(piece, file, self._members.get(self._key, ABSENT))

    def replaced_by(self, encoded: Encoded | None) -> bytes | None:
        if encoded:
            content = join_members({**self._members, self._key: encoded.saved.decode()})
        elif self._file_exists:
            content = join_members({key: text for key, text in self._members.items() if key != self._key})
        else:
            return None
        return require_bytes(self._file, content)

    def patch_to(self, value: object) -> Patch | None:
        return make_patch(self.value(), value, pointer_to("", self._key))

    def misfit(self, problem: Problem) -> CorruptStateError:
        return self._misfit_at(self._text, offset_of_path(self._text, (self._key, *problem.path)), problem)


def sound_json(content: bytes, file: str, max_depth: int) -> str:
    """The text of a JSON file that anybody may have saved, with plain newlines."""
    text = decode_text(content, file).replace("\r\n", "\n")
    try:
        parse_sound(text, max_depth)
    except TextFaultError as fault:
        raise CorruptStateError(file, place_of(text, fault.offset), fault.reason) from None
    return text


def sound_object(content: bytes, file: str) -> str:
    text = sound_json(content, file, MAX_DEPTH + 1)
    start = len(text) - len(text.lstrip())
    if text[start] != "{":
        raise CorruptStateError(file, place_of(text, start), "It must hold an object, since pieces are its keys")
    return text


def misfit_reason(piece: PieceManifest, problem: Problem) -> str:
    return f"It does not fit the schema of {piece['name']}: {problem}"
