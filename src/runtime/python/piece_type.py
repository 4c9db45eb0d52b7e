from collections.abc import Callable
from functools import partial
from typing import Any

from .errors import CorruptStateError
from .json_members import split_members
from .manifest import Manifest, PieceManifest
from .path_template import expand_template, name_in
from .piece_format import sound_object
from .schema_validator import Problems, SchemaCompiler, Validator
from .store import StateFile, Store


class PieceType:
    """A piece of the spec, before a run and a name make it one file."""

    def __init__(
        self, spec: PieceManifest, manifest: Manifest, schemas: SchemaCompiler, dress: Callable[[object], Any]
    ) -> None:
        self.spec = spec
        self.name = spec["name"]
        # Turns a plain value that fits the schema into what the generated types promise.
        self.dress = dress
        self.is_collection = "{name}" in spec["file"]
        self.has_run_in_path = "{run}" in spec["file"]
        # Whether all runs use one file, which each new run takes over.
        self.is_reset = spec["lifetime"] == "run" and not self.has_run_in_path
        self._manifest = manifest
        self._schemas = schemas
        self._validator: Validator | None = None

    def validate(self, value: object) -> Problems:
        self._validator = self._validator or self._schemas.validator(self.spec.get("schema", True))
        return self._validator(value)

    def file_of(self, run: str, name: str | None) -> StateFile:
        spec = self.spec
        path = expand_template(spec["file"], run, name)
        piece = None if "key" in spec else self.name
        return StateFile(path, piece, spec["format"], spec["history"] == "full", partial(self._pieces_in, path))

    def names_in(self, store: Store, run: str, *, include_locked: bool = False) -> list[str]:
        """The names that may be members in a run, sorted."""
        segments = self.spec["file"].split("/")
        at = next(index for index, segment in enumerate(segments) if "{name}" in segment)
        entries = store.names_in(expand_template("/".join(segments[:at]), run))
        files = (entry.removesuffix(".lock") if include_locked else entry for entry in entries)
        return sorted({name for file in files if (name := name_in(segments[at], file, run))})

    def _pieces_in(self, path: str, content: bytes) -> list[str]:
        if "key" not in self.spec:
            return [self.name]
        try:
            members = split_members(sound_object(content, path))
        except CorruptStateError:
            return []
        sharing = (piece for piece in self._manifest["pieces"] if piece["file"] == self.spec["file"])
        return [piece["name"] for piece in sharing if piece.get("key") in members]
