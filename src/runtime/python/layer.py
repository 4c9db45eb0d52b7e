"""The calls of each section of the spec are a layer, built from the pieces that the section implies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .journal import Journal
from .live_invocation import BeforeEnd, LiveInvocation
from .manifest import Manifest
from .path_template import require_segment
from .piece_reader import Address
from .piece_type import PieceType
from .restorer import Restorer
from .run_view import RunView
from .steps import Steps
from .store import Store


class LayerFleet(NamedTuple):
    manifest: Manifest
    root: str
    store: Store
    journal: Journal
    piece: Callable[[str], PieceType]
    # Turns a plain value into the generated type of one of the section's schemas, such as "TaskResult".
    dress: Callable[[str, object], Any]
    # The spec's folder, if it can be found.
    spec_folder: Callable[[], str | None]


class Layer(ABC):
    """There is one for each fleet handle whose spec has the section."""

    def __init__(self, settings: Any, fleet: LayerFleet) -> None:
        self.settings = settings
        self.fleet = fleet

    @abstractmethod
    def enter(self, context: "LayerContext") -> Any:
        """The core for one invocation: the logic that the blocking and the asyncio members share."""

    @abstractmethod
    def members(self, core: Any, /) -> Mapping[str, object]:
        """What it adds to `me`. Every agent gets all of it, so that a call which the types forbid gets its reason."""

    @abstractmethod
    def async_members(self, core: Any, /) -> Mapping[str, object]: ...

    def restorer(self) -> Restorer | None:
        return None

    def summary(self, run: str) -> Steps[dict[str, Any] | None]:
        """What it adds to the run's summary. Its `text` is added to the summary's own."""
        yield from ()
        return None


class LayerContext:
    """One invocation, as the layers see it."""

    def __init__(
        self, invocation: LiveInvocation, view: RunView, layers: Mapping[str, Layer], fleet: LayerFleet
    ) -> None:
        self.invocation = invocation
        self.run = view.run
        # The pieces that the spec declares.
        self.view = view
        self._layers = layers
        self._fleet = fleet
        self._cores: dict[str, Any] = {}

    def address(self, piece: str, name: str | None = None) -> Address:
        member = None if name is None else require_segment(f"A name in {piece}", name)
        return Address(self.invocation, self._fleet.piece(piece), self.run, member)

    def before_end(self, hook: BeforeEnd) -> None:
        self.invocation.before_end(hook)

    def peer(self, section: str) -> Any:
        """A layer's core, or None if the spec lacks its section."""
        if section in self._layers and section not in self._cores:
            self._cores[section] = self._layers[section].enter(self)
        return self._cores.get(section)

    def members(self, *, is_async: bool) -> dict[str, object]:
        members: dict[str, object] = {}
        for section, layer in self._layers.items():
            members |= (layer.async_members if is_async else layer.members)(self.peer(section))
        return members
