"""Fits a packet to its budget. The caller's functions may be asynchronous, so calls to them are yielded, not made."""

import math
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

from .errors import UsageError
from .handoffs_errors import HandoffRefusedError
from .handoffs_results import Plain
from .handoffs_text import packet_text
from .json_value import shown
from .note import shortened

T = TypeVar("T")
Asks: TypeAlias = Generator[Callable[[], object], object, T]

_NAMED_LENGTH = 80
_LISTS = ("blockers", "state", "paths")


class Fitting:
    """Fills a budget in order of worth. Only a text that has been counted is kept, so any counter will do."""

    def __init__(
        self,
        whole: Plain,
        budget: int,
        count_tokens: Callable[[str], object] | None,
        summarize: Callable[[str, int], object] | None,
    ) -> None:
        self.budget = budget
        self.tokens: float = 0
        self._whole = whole
        self._count_tokens = count_tokens
        self._summarize = summarize
        # How much of each part is in: lists keep their first items. `admits` is whether the text says what is not.
        self._choice: dict[str, Any] = dict.fromkeys(_LISTS, 0)
        self._choice |= {"values": (), "memories": (), "summary": "", "is_summarized": False, "admits": False}

    @property
    def room(self) -> int:
        """The tokens that are still free."""
        return math.floor(self.budget - self.tokens)

    def fitted(self) -> tuple[Plain, str]:
        return self._packed(self._choice)

    def fit(self) -> Asks[None]:
        values = [at for at, reference in enumerate(self._whole["state"]) if "value" in reference]
        lists = {name: len(self._whole[name]) for name in _LISTS}
        if (yield from self._try_with(**lists, values=values, summary=self._whole["summary"])):
            return
        self.tokens = yield from self._count(self.fitted()[1])
        if self.tokens > self.budget:
            raise HandoffRefusedError(
                "budget",
                f"The directive alone takes {shown(self.tokens)} tokens with its heading, and the budget is "
                f"{self.budget}. Shorten it, or raise token_budget.",
            )
        yield from self._try_with(admits=True)
        for name, length in lists.items():
            yield from self._most(length, name, int)
        for at in values:
            yield from self._try_with(values=[*self._choice["values"], at])
        yield from self._fit_summary(self._whole["summary"])

    def fill(self, memories: Sequence[Plain]) -> Asks[None]:
        yield from self._most(len(memories), "memories", lambda count: memories[:count])

    def _fit_summary(self, whole: str) -> Asks[None]:
        if not whole or (yield from self._try_with(summary=whole)) or not (yield from self._try_with(summary="…")):
            return
        summary = (yield partial(self._summarize, whole, max(1, self.room))) if self._summarize else whole
        if not isinstance(summary, str):
            raise UsageError("summarize must give a string.")
        if not self._summarize or not (yield from self._try_with(summary=summary, is_summarized=True)):
            yield from self._most(len(summary) - 1, "summary", lambda count: f"{summary[:count]}…")

    def _most(self, limit: int, part: str, taking: Callable[[int], object]) -> Asks[None]:
        """Takes the largest count, up to `limit`, with which a part fits."""
        low, high, count = 0, limit, limit
        while low < high:
            fits = yield from self._try_with(**{part: taking(count)})
            low, high = (count, high) if fits else (low, count - 1)
            count = (low + high + 1) // 2

    def _try_with(self, **change: object) -> Asks[bool]:
        choice = self._choice | change
        tokens = yield from self._count(self._packed(choice)[1])
        if tokens <= self.budget:
            self._choice, self.tokens = choice, tokens
        return tokens <= self.budget

    def _count(self, text: str) -> Asks[float]:
        if self._count_tokens is None:
            return math.ceil(len(text.encode(errors="surrogatepass")) / 4)
        tokens = yield partial(self._count_tokens, text)
        if isinstance(tokens, int | float) and not isinstance(tokens, bool) and tokens >= 0:
            return tokens
        raise UsageError("count_tokens must give a number, 0 or more.")

    def _packed(self, choice: dict[str, Any]) -> tuple[Plain, str]:
        whole, state = self._whole, self._whole["state"]
        values = [at for at in choice["values"] if at < choice["state"]]
        dropped = {
            "blocker": list(map(_start_of, whole["blockers"][choice["blockers"] :])),
            "state": list(map(_name_of, state[choice["state"] :])),
            "path": whole["paths"][choice["paths"] :],
            "value": [_name_of(each) for at, each in enumerate(state) if "value" in each and at not in values],
        }
        left_out = [{"kind": kind, "name": name, "how": "dropped"} for kind, names in dropped.items() for name in names]
        if choice["summary"] != whole["summary"]:
            how = "dropped" if not choice["summary"] else "summarized" if choice["is_summarized"] else "cut"
            left_out.append({"kind": "summary", "name": _start_of(whole["summary"]), "how": how})
        contents = whole | {name: whole[name][: choice[name]] for name in _LISTS}
        contents["state"] = [
            {key: item for key, item in each.items() if key != "value" or at in values}
            for at, each in enumerate(contents["state"])
        ]
        contents |= {"summary": choice["summary"], "memories": list(choice["memories"]), "leftOut": left_out}
        return contents, packet_text(contents, left_out if choice["admits"] else [])


def next_ask(asks: Asks[None], answer: object) -> Callable[[], object] | None:
    """Hands back the answer to the last call, and gives the next, if there is one."""
    try:
        return asks.send(answer)
    except StopIteration:
        return None


def _name_of(reference: Plain) -> str:
    return "/".join(filter(None, (reference["piece"], reference["name"])))


def _start_of(text: str) -> str:
    return shortened(text, _NAMED_LENGTH)
