"""Performs an effect at most once, through Constancia. It needs only the standard library."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Json = dict[str, Any]


class Refused(Exception):
    """Constancia said not to act. `retryable` says whether asking again can help."""

    def __init__(self, problem: Json) -> None:
        super().__init__(
            problem.get("detail", "this key arrived before with other data")
        )
        self.code: str = problem.get("code", "conflict")
        self.retryable: bool = problem.get("retryable", False)


@dataclass(frozen=True)
class Guard:
    url: str
    workflow: str
    secret: str = field(repr=False)
    token: str = field(repr=False)

    def once(self, event: Json, stage: str, act: Callable[[Json], str]) -> str:
        """Calls `act` with the stage's content, unless that was done before. Returns the id of what it made."""
        _, stored = self._post(f"/hooks/{self.workflow}", self.secret, event)
        operation = stored["operation"]["id"]
        status, reserved = self._post(
            f"/api/v1/operations/{operation}/stages/{stage}/reserve", self.token, {}
        )
        if status == 200:
            return str(reserved["external_id"])
        report = f"/api/v1/attempts/{reserved['attempt']}/report"
        try:
            external_id = act(reserved["content"])
        except Exception as error:
            # An exception does not prove that nothing happened.
            self._post(
                report, self.token, {"outcome": "unknown", "detail": repr(error)}
            )
            raise
        self._post(
            report, self.token, {"outcome": "confirmed", "external_id": external_id}
        )
        return external_id

    def _post(self, path: str, bearer: str, body: Json) -> tuple[int, Json]:
        headers = {
            "Authorization": f"Bearer {bearer}",
            "Content-Type": "application/json",
        }
        try:
            with urlopen(
                Request(self.url + path, json.dumps(body).encode(), headers), timeout=30
            ) as answer:
                return answer.status, json.load(answer)
        except HTTPError as error:
            if error.headers.get_content_subtype().endswith("json"):
                raise Refused(json.load(error)) from None
            raise
