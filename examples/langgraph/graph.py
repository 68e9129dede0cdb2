"""A graph whose node makes a task and then waits for a person. On resume, LangGraph runs that node from its top."""

import argparse
import json
import os
from collections.abc import Callable
from typing import TypedDict
from urllib.request import Request, urlopen

from guard import Guard, Json, Refused
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt


class State(TypedDict, total=False):
    request_id: str
    task_id: str
    answer: str


def create_task(task: Json) -> str:
    url = os.environ.get("CRM_URL", "http://127.0.0.1:8081") + "/tasks"
    with urlopen(
        Request(url, json.dumps(task).encode(), {"Content-Type": "application/json"}),
        timeout=30,
    ) as answer:
        return str(json.load(answer)["id"])


def unguarded(request_id: str) -> str:
    return create_task({"subject": f"Follow up on {request_id}"})


def guarded(request_id: str) -> str:
    url = os.environ.get("CONSTANCIA_URL", "http://127.0.0.1:8080")
    guard = Guard(
        url,
        "follow-up",
        secret=os.environ["WORKFLOW_SECRET"],
        token=os.environ["CONSTANCIA_TOKEN"],
    )
    return guard.once({"request_id": request_id}, "task", create_task)


def run(request_id: str, make_task: Callable[[str], str]) -> None:
    def follow_up(state: State) -> State:
        task_id = make_task(state["request_id"])
        print(f"the node has task {task_id}")
        return {"task_id": task_id, "answer": interrupt(f"Is task {task_id} right?")}

    graph = (
        StateGraph(State)
        .add_node(follow_up)
        .add_edge(START, "follow_up")
        .compile(checkpointer=InMemorySaver())
    )
    thread: RunnableConfig = {"configurable": {"thread_id": request_id}}
    graph.invoke(State(request_id=request_id), thread)
    print("interrupted; resuming")
    finished = graph.invoke(Command(resume="yes"), thread)
    print(f"finished with task {finished['task_id']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("request_id")
    parser.add_argument(
        "--unguarded",
        action="store_true",
        help="call the CRM without asking Constancia",
    )
    arguments = parser.parse_args()
    try:
        run(arguments.request_id, unguarded if arguments.unguarded else guarded)
    except Refused as refusal:
        raise SystemExit(f"Constancia said no ({refusal.code}): {refusal}") from None
