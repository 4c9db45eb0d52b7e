"""What the blocking and the asyncio handles share: the root, the run, and how an invocation begins."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from .errors import NewerFormatError, OwnershipError, UsageError
from .event import Author
from .event_types import EventTypes
from .file_store import FileStore
from .journal import Journal
from .layer import Layer, LayerContext, LayerFleet
from .live_invocation import LiveInvocation
from .manifest import MANIFEST_FORMAT, RECORD_FILE, Manifest, Origin, is_implied
from .path_template import require_segment
from .piece_reader import Address
from .piece_type import PieceType
from .run_reset import DEFAULT_RUN, begin_run, new_run_id
from .run_results import RunSummary
from .run_view import RunView
from .schema_validator import SchemaCompiler
from .steps import Steps
from .store import Store
from .summary import summary_of
from .typed_values import Shape, TypedValues

StateT = TypeVar("StateT")
EventsT = TypeVar("EventsT")
InvocationT = TypeVar("InvocationT")
StartedT = TypeVar("StartedT")
RootPath: TypeAlias = str | os.PathLike[str]


class PieceNames(NamedTuple):
    """What a piece is called in generated code."""

    attribute: str
    # The shape of what a read gives.
    shape: str


_PLAIN = PieceNames("", "")


class Blueprint:
    """What the generator knows of a fleet. It outlives handles, so that each schema is compiled once a process."""

    def __init__(
        self,
        manifest: Manifest,
        origin: Origin,
        folder: str,
        names: Mapping[str, PieceNames],
        shapes: Mapping[str, Shape],
        layers: Mapping[str, type[Layer]] | None = None,
        section_shapes: Mapping[str, str] | None = None,
    ) -> None:
        if manifest["format"] > MANIFEST_FORMAT:
            raise NewerFormatError("The manifest", manifest["format"])
        schemas = SchemaCompiler(manifest["$defs"])
        values = TypedValues(shapes, schemas)
        self.manifest = manifest
        self.events = EventTypes(manifest["events"], schemas)
        self.layers = layers or {}
        self.all_pieces = {
            spec["name"]: PieceType(
                spec, manifest, schemas, partial(values.dress, names.get(spec["name"], _PLAIN).shape)
            )
            for spec in manifest["pieces"]
        }
        self.pieces = {name: piece for name, piece in self.all_pieces.items() if not is_implied(name)}
        self.pieces_by_attribute = {names[name].attribute: piece for name, piece in self.pieces.items()}
        self._values = values
        self._section_shapes = section_shapes or {}
        self._origin = origin
        self._folder = Path(folder).resolve()

    def dress(self, schema: str, value: object) -> Any:
        return self._values.dress(self._section_shapes.get(schema, _PLAIN.shape), value)

    def spec_folder(self) -> str | None:
        """A build's output is deeper in the project than its source was, so the folders above count too."""
        sources = (project / self._origin["out"] for project in (self._folder, *self._folder.parents))
        for folder in (self._folder, *(source for source in sources if os.path.exists(source / RECORD_FILE))):
            spec = os.path.normpath(folder / self._origin["spec"])
            if os.path.exists(spec):
                return os.path.dirname(spec)
        return None

    def default_root(self) -> str:
        if (folder := self.spec_folder()) is not None:
            return os.path.join(folder, self.manifest["root"])
        raise UsageError(
            f"Cannot tell where the state of {self.manifest['name']} is, because its spec is not at "
            f"{os.path.normpath(self._folder / self._origin['spec'])}. "
            "Set FLEET_ROOT to the state folder, or pass root to open_fleet."
        )


class Role(NamedTuple):
    blueprint: Blueprint
    # Takes `must_end`, and logs `started`.
    begin: Callable[[bool], LiveInvocation]
    context_of: Callable[[LiveInvocation], LayerContext]


class OpenedFleet:
    def __init__(self, blueprint: Blueprint, root: RootPath | None, run_id: str | None) -> None:
        if root == "":
            raise UsageError("root is empty. Name a folder, or leave it out.")
        manifest = blueprint.manifest
        self._blueprint = blueprint
        self._root = os.path.abspath(root or os.environ.get("FLEET_ROOT") or blueprint.default_root())
        self._store: Store = FileStore(self._root, manifest["events"]["file"], manifest["locks"])
        self._journal = Journal(self._root, manifest["events"]["file"])
        if run_id is None:
            run_id = os.environ.get("FLEET_RUN_ID") or self._store.current_run() or DEFAULT_RUN
        self._run = require_segment("A run's id", run_id)
        self._for_layers = LayerFleet(
            manifest,
            self._root,
            self._store,
            self._journal,
            blueprint.all_pieces.__getitem__,
            blueprint.dress,
            blueprint.spec_folder,
        )
        self._layers = {
            section: layer(manifest["sections"][section], self._for_layers)
            for section, layer in blueprint.layers.items()
        }

    @property
    def root(self) -> str:
        return self._root

    @property
    def run_id(self) -> str:
        return self._run

    @property
    def env(self) -> dict[str, str]:
        """The variables that put a child process in this root and run."""
        return {"FLEET_ROOT": self._root, "FLEET_RUN_ID": self._run}

    def _start_run(self, run: str | None) -> Steps[str]:
        self._run = run = require_segment("A run's id", new_run_id() if run is None else run)
        yield from begin_run(self._store, self._blueprint.all_pieces.values(), run)
        return run

    def _summary(self) -> Steps[RunSummary]:
        summary = yield from summary_of(self._view_of(self._run))
        sections = {}
        for section, layer in self._layers.items():
            if part := (yield from layer.summary(summary.run_id)):
                sections[section] = part
        text = "\n".join([summary.text, *(part["text"] for part in sections.values())])
        return replace(summary, text=text, sections=sections)

    def _context_of(self, invocation: LiveInvocation) -> LayerContext:
        return LayerContext(invocation, self._view_of(invocation.author.run), self._layers, self._for_layers)

    def _view_of(self, run: str) -> RunView:
        blueprint = self._blueprint
        agents, declared = blueprint.manifest["agents"], list(blueprint.pieces.values())
        implied = [piece for name, piece in blueprint.all_pieces.items() if is_implied(name)]
        restorers = {each.piece: each for layer in self._layers.values() if (each := layer.restorer())}
        return RunView(self._store, self._journal, agents, declared, run, implied, restorers)

    def _role(self, agent: str, fields: Mapping[str, object] | None) -> Role:
        blueprint = self._blueprint
        agents = blueprint.manifest["agents"]
        if agent not in agents:
            raise OwnershipError(f'The spec has no agent "{agent}". It has: {", ".join(agents) or "none"}.')

        def begin(must_end: bool) -> LiveInvocation:
            author = Author(str.__str__(agent), self._run, fields=blueprint.events.checked_fields(fields))
            return LiveInvocation(self._store, author, blueprint.manifest["locks"]["leaseMs"], must_end=must_end)

        return Role(blueprint, begin, self._context_of)


class State:
    """An agent's pieces: as attributes, or by their names in the spec, as in `state["my-piece"]`."""

    def __init__(
        self, blueprint: Blueprint, invocation: LiveInvocation, accessor_at: Callable[[Address], object]
    ) -> None:
        self.__blueprint = blueprint
        self.__open: Callable[[PieceType], object] = lambda piece: accessor_at(
            Address(invocation, piece, invocation.author.run)
        )

    def __getitem__(self, name: str) -> Any:
        return self.__open(self.__blueprint.pieces[name])

    # Hidden from type checkers, to which a piece that the agent may not read must not exist.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            if name.startswith("_State__"):
                raise AttributeError(name)
            known = self.__blueprint.pieces_by_attribute
            piece = known.get(name) or self.__blueprint.pieces.get(name)
            if piece is None:
                raise AttributeError(f"The spec has no piece {name!r}. It has: {', '.join(known) or 'none'}.")
            return self.__dict__.setdefault(name, self.__open(piece))


class OpenedInvocation(Generic[StateT, EventsT]):
    """What the blocking and the asyncio handles on one execution of an agent share."""

    _IS_ASYNC = False

    def __init__(self, invocation: LiveInvocation, role: Role, state: StateT, events: EventsT) -> None:
        self.agent = invocation.author.agent
        self.run_id = invocation.author.run
        self.invocation_id = invocation.id
        self.state = state
        self.events = events
        self._invocation = invocation
        context = role.context_of(invocation)
        self._view = context.view
        vars(self).update(context.members(is_async=self._IS_ASYNC))
