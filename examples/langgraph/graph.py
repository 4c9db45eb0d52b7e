"""The graph. LangGraph's state only routes; what the nodes share goes through the accessors."""

import json
import time
from typing import Literal, TypedDict

from langchain_core.language_models import BaseChatModel
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Send

from generated.fleet_py import Events, Fleet

MAX_REVIEWS = 3


class Subject(TypedDict):
    subject: str


def build_graph(fleet: Fleet, model: BaseChatModel) -> CompiledStateGraph[Subject]:
    def ask(events: Events, prompt: str) -> str:
        began = time.monotonic()
        reply = model.invoke(prompt).text
        seconds = round(time.monotonic() - began, 3)
        events.emit("model_called", {"seconds": seconds}, attach={"prompt": prompt, "reply": reply})
        return reply

    def planner(state: Subject) -> Command[Literal["researcher"]]:
        with fleet.agent("planner").run() as me:
            prompt = f'Plan a report on {state["subject"]}. Reply with JSON: {{"questions": [...]}}.'
            # A plan that breaks the schema is never stored. The model is told what was wrong, and tries again.
            plan = me.state.plan.write_with_retry(
                lambda feedback, _attempt: json.loads(ask(me.events, f"{prompt}\n{feedback or ''}"))
            )
        return Command(goto=[Send("researcher", Subject(subject=question)) for question in plan.value.questions])

    def researcher(state: Subject) -> None:
        with fleet.agent("researcher").run() as me:
            question = state["subject"]
            answer = ask(me.events, f"Answer in one sentence: {question}")
            me.state.answers.update(lambda answers: {**answers, question: answer})

    def writer(state: Subject) -> None:
        with fleet.agent("writer").run() as me:
            answers = me.state.answers.read()
            notes = [answers[question] for question in me.state.plan.read().questions]
            notes += [f"Critic: {review.comment}" for review in me.state.reviews.read()]
            me.state.report.write(ask(me.events, "\n".join([f"Write a report on {state['subject']}.", *notes])))

    def critic(state: Subject) -> Command[Literal["writer", "__end__"]]:
        with fleet.agent("critic").run() as me:
            verdict = ask(
                me.events, f"Review this report. Reply APPROVE, or say what to change.\n{me.state.report.read()}"
            )
            approved = verdict.strip() == "APPROVE"
            me.state.reviews.append({"approved": approved, "comment": verdict})
            done = approved or len(me.state.reviews.read()) >= MAX_REVIEWS
        return Command(goto="__end__" if done else "writer")

    graph = StateGraph(Subject)
    graph.add_node(planner).add_node(researcher).add_node(writer).add_node(critic)
    graph.add_edge(START, "planner").add_edge("researcher", "writer").add_edge("writer", "critic")
    return graph.compile()
