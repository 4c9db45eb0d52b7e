"""A chat model that needs no key. It makes two mistakes on purpose, so that the log has something to show."""

import json
import time
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage

ANSWERS = {
    "What causes tides?": "The Moon's pull, helped by the Sun's, raises two bulges in the oceans.",
    "How often do they come?": "Most coasts have two high tides in a little under 25 hours.",
    "What is a spring tide?": "A spring tide is the larger one that comes when Sun and Moon are in line.",
}


class ScriptedModel(SimpleChatModel):
    seconds: float = 0.2

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _call(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> str:
        time.sleep(self.seconds)
        request, *lines = messages[-1].text.splitlines()
        if request.startswith("Plan"):
            return json.dumps({"questions": list(ANSWERS) if lines else []})
        if request.startswith("Answer"):
            return ANSWERS[request.partition(": ")[2]]
        if request.startswith("Write"):
            notes = [line for line in lines if not line.startswith("Critic:")]
            title = "# Tides\n\n" if notes != lines else ""
            return f"{title}{' '.join(notes)}\n"
        return "APPROVE" if lines[0].startswith("#") else "Give it a title."
