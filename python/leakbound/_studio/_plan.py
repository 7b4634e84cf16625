"""Works out, from the choices for a table and the answers so far, which tasks are needed."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from leakbound._studio._choices import Choices
from leakbound._studio._worker import Answer, Task
from leakbound._studio.work._record import Override
from leakbound._studio.work._settings import (
    Setting,
    coding_of,
    declaration_of,
    is_override,
    reading_of,
)

# The points of the curve, besides the one that the user types.
_EPSILONS = {
    "publish": [0.02, 0.05, 0.1, 0.2, 0.5, 1.0],
    "features": [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5],
}


def _overrides_among(settings: list[Setting]) -> list[Override]:
    """A sentence for each setting that lets through what would be refused."""
    options = [declaration_of(each["name"]) for each in settings if is_override(each["name"])]
    return [
        {
            "text": f"The setting {option.name} was used. {option.help.replace('`', '')}.",
            "confidential": "",
        }
        for option in options
    ]


def features_of(
    rows: Path, mechanism: Path, choices: Choices, inherited: list[Override]
) -> dict[str, Any]:
    """The arguments of the task that applies a mechanism. `inherited` are those of its design."""
    options = {"table": rows.name, "mechanism": mechanism.name, "shuffle": choices.later_shuffle}
    of_design: list[Override] = [
        {**each, "text": f"When the mechanism was learned: {each['text']}"} for each in inherited
    ]
    return {
        "command": "release",
        "options": options,
        "settings": choices.later_settings,
        "ending": choices.ending,
        "overrides": of_design + _overrides_among(choices.later_settings),
    }


class Plan:
    """The tasks for one table. Each is None until the answers that it needs have come."""

    def __init__(self, table: Path, choices: Choices, answers: Mapping[Task, Answer]) -> None:
        self._table = table
        self._choices = choices
        self._answers = answers
        reading = reading_of(choices.settings)
        self._sample = hashlib.sha256(json.dumps(reading).encode()).hexdigest() + ".sample"
        self.opening = self._task("open", table=table.name, settings=reading, sample=self._sample)

        columns = self._result(self.opening).get("columns", [])
        names = [column["name"] for column in columns]
        self._edges = {each["name"]: each["edges"] for each in columns if each["is_binned"]}
        self.secret = [name for name in names if name in choices.secret]
        self.ranking = self._rank(names) if self.secret else None

        self._omitted = dict(self._result(self.ranking).get("omitted", []))
        self.roles = {name: self._role_of(name) for name in names if name not in self.secret}
        is_for_features = choices.purpose == "features"
        self.target = choices.target if is_for_features and choices.target in self.roles else None
        can_learn = self.target is not None and bool(self.having("release"))
        self.is_ready = bool(self._result(self.ranking)) and (
            choices.purpose == "publish" or can_learn
        )
        self.epsilons = sorted({*_EPSILONS.get(choices.purpose or "", []), float(choices.epsilon)})

    def previews(self) -> dict[float, Task]:
        """By epsilon, the task that previews it."""
        if not self.is_ready:
            return {}
        settings = self._settings()
        if self.target is not None:
            curve = self._task(
                "curve",
                table=self._table.name,
                problem=self._problem(),
                settings=settings,
                epsilons=self.epsilons,
            )
            return dict.fromkeys(self.epsilons, curve)
        return {
            epsilon: self._task(
                "trial",
                sample=self._sample,
                problem={**self._problem(), "epsilon": epsilon},
                settings=settings,
                edges=self._edges,
            )
            for epsilon in self.epsilons
        }

    def wanted(self) -> list[Task]:
        """The tasks that the current step shows, the most urgent first."""
        tasks = [self.opening, *([self.ranking] if self.ranking else [])]
        if self._choices.step == 3 and (previews := self.previews()):
            tasks += [previews[self._choices.epsilon], *previews.values()]
        return tasks

    def release(self) -> dict[str, Any]:
        """The arguments of the task that makes the real release."""
        choices = self._choices
        settings = self._settings()
        options = {
            "table": self._table.name,
            **self._problem(),
            "epsilon": float(choices.epsilon),
        }
        overrides: list[Override] = [
            {
                "text": f"The column '{name}' was chosen, though leakbound had left it out.",
                "confidential": f"It was left out since {self._omitted[name]}.",
            }
            for name in self._brought_back()
        ]
        is_learned = self.target is not None
        return {
            "command": "design" if is_learned else "protect",
            "options": options if is_learned else {**options, "shuffle": choices.shuffle},
            "columns": self.having("release"),
            "settings": settings,
            "ending": ".json" if is_learned else choices.ending,
            "overrides": overrides + _overrides_among(settings),
        }

    def having(self, *roles: str) -> list[str]:
        """The columns with one of `roles`, but for the target and the id of a learned mechanism."""
        apart = [] if self.target is None else [self.target, self._choices.person]
        return [name for name, role in self.roles.items() if role in roles and name not in apart]

    def _task(self, kind: str, **arguments: object) -> Task:
        return Task.of(kind, self._table.parent, **arguments)

    def _result(self, task: Task | None) -> dict[str, Any]:
        result: dict[str, Any] = self._answers.get(task, {}).get("result", {}) if task else {}
        return result

    def _rank(self, names: list[str]) -> Task:
        settings = reading_of(self._choices.settings) + coding_of(self._choices.settings, names)
        return self._task(
            "rank", sample=self._sample, secret=self.secret, settings=settings, edges=self._edges
        )

    def _role_of(self, name: str) -> str:
        choices = self._choices
        if name in choices.leave or (name in self._omitted and name not in choices.brought_back):
            return "leave"
        return "keep" if name in choices.keep else "release"

    def _brought_back(self) -> list[str]:
        return [name for name in self.having("release", "keep") if name in self._omitted]

    def _settings(self) -> list[Setting]:
        """All settings, but for those that code a column which has no part in the release."""
        used = self.secret + self.having("release", "keep")
        if self.target is not None:
            used.append(self.target)
        return reading_of(self._choices.settings) + coding_of(self._choices.settings, used)

    def _problem(self) -> dict[str, Any]:
        choices = self._choices
        problem: dict[str, Any] = {
            "secret": self.secret,
            "keep": self.having("keep"),
            "criterion": choices.criterion,
        }
        if choices.criterion == "alpha-lift":
            problem["alpha"] = float(choices.alpha)
        if self.target is not None:
            person = choices.person if choices.person in self.roles else None
            learning = {"learn": True, "target": [self.target], "id": person}
            return {**problem, "useful": self.having("release"), **learning}
        # When it is told what to drop, `protect` looks for ids again, and now in the whole table.
        # An empty list of useful columns would mean all of them, so it is never given.
        useful = self.having("release")
        if useful and (self._brought_back() or self._result(self.opening)["has_skipped_columns"]):
            return {**problem, "useful": useful}
        return {**problem, "drop": self.having("leave")}
