from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from .store import Announcement

ROLLBACK_NOTE = "Rolled back."


class Restorer(ABC):
    """How a section's piece is rolled back: not byte for byte, since the section must make sense afterwards."""

    piece: str

    @abstractmethod
    def restored(self, then: Any, now: Any) -> Any:
        """What the file is to hold. `ABSENT` stands for no file."""

    @abstractmethod
    def announcement(self, now: Any, following: Any) -> Announcement:
        """The event that any such move has."""

    def has_obstacle(self, run: str, values: Mapping[str | None, Any]) -> bool:
        """Whether the section would make no sense with these values, which are by the names of their files."""
        return False

    def before_commit(self, path: str, name: str | None) -> None:
        """Called inside the file's lock."""
        return
