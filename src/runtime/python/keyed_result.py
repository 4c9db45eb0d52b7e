import re
from collections.abc import Iterator, Mapping
from dataclasses import Field
from typing import Any, ClassVar


class KeyedResult(Mapping[str, Any]):
    """A dataclass that is also a read-only mapping: `task["id"]` and `dict(task)` work, and a piece can hold it."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __getitem__(self, key: str) -> Any:
        """A key may also be spelt as in the files and in TypeScript."""
        name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key) if isinstance(key, str) else ""
        for field in (name, f"{name}_"):
            if field in self.__dataclass_fields__:
                return getattr(self, field)
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (name.removesuffix("_") for name in self.__dataclass_fields__)

    def __len__(self) -> int:
        return len(self.__dataclass_fields__)
