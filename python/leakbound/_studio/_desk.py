"""Holds the open tables, with the choices and the releases of each. The page holds nothing."""

import dataclasses
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from leakbound._base._errors import InputError
from leakbound._studio._choices import ENDINGS, Choices
from leakbound._studio._folder import is_same_file, new_folder
from leakbound._studio._plan import Plan, features_of
from leakbound._studio._queue import Queue
from leakbound._studio._worker import Answer, Task
from leakbound._studio.work._settings import is_override


@dataclass(frozen=True)
class Order:
    """A release that the user has asked for. It has a folder of its own, and so one draw."""

    task: Task
    folder: Path
    table: Path
    arguments: dict[str, Any]
    """What `Plan.release` or `features_of` gave. Equal arguments ask for the same."""


@dataclass
class Table:
    """A table that has been opened."""

    path: Path
    choices: Choices
    orders: list[Order] = field(default_factory=list)
    later: Path | None = None
    """The last table of later rows that was given."""


class Desk:
    """All that the page can do. Any thread may call any method."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._tables: list[Table] = []
        self._current: Table | None = None
        self._queue = Queue(folder, self._wanted)

    def close(self) -> None:
        """End all work."""
        with self._queue.lock:
            self._queue.close()

    def open(self, path: Path) -> None:
        """Turn to the table at `path`, which has a folder of its own.

        A file that is open already keeps its choices, and its record of releases.
        """
        same = [table for table in list(self._tables) if is_same_file(table.path, path)]
        with self._queue.lock:
            self._require_no_release()
            if same:
                shutil.rmtree(path.parent)
            else:
                ending = path.suffix.lower() if path.suffix.lower() in ENDINGS else ENDINGS[0]
                self._tables.append(Table(path, Choices(ending=ending)))
            self._current = same[0] if same else self._tables[-1]
            self._queue.go_on()

    def turn_to(self, number: int) -> None:
        """Go back to a table that was opened before."""
        with self._queue.lock:
            self._require_no_release()
            if number >= len(self._tables):
                raise InputError("No such table is open.")
            self._current = self._tables[number]
            self._queue.go_on()

    def choose(self, changes: object) -> None:
        """Change some of the choices for the current table."""
        with self._queue.lock:
            table = self._table()
            choices = table.choices.changed(changes)
            if dataclasses.replace(choices, step=table.choices.step) != table.choices:
                self._require_no_release()
                # A refusal was about the choices as they were.
                self._drop_unmade(table)
            table.choices = choices
            self._queue.go_on()

    def release(self, again: bool) -> None:
        """Make the release that the choices describe, unless it has been made.

        A further release of the same table needs `again`, and its reports say so.
        """
        with self._queue.lock:
            table = self._table()
            self._require_no_release()
            plan = self._plan(table)
            if not plan.is_ready:
                raise InputError("Choose a secret and a purpose first.")
            arguments = plan.release()
            earlier = self._made(table, "protect", "design")
            if any(order.arguments == arguments for order in earlier):
                return
            if earlier and not again:
                raise InputError("This table has been released already. Confirm another release.")
            sentence = (
                f"This is release {len(earlier) + 1} of this table in one run of the studio. Its "
                "bound does not cover the releases together, or choosing the best of them."
            )
            self._order(table, table.path, arguments, [sentence] if earlier else [])

    def apply(self, later: Path | None) -> None:
        """Make features of later rows with the newest mechanism. None tries the last rows again."""
        with self._queue.lock:
            table = self._table()
            self._require_no_release()
            designs = self._made(table, "design")
            rows = later or table.later
            if not designs or rows is None:
                raise InputError("Learn a mechanism, and then choose a table of later rows.")
            if later:
                # An override was confirmed for the last rows, and not for these.
                settings = table.choices.later_settings
                usual = [setting for setting in settings if not is_override(setting["name"])]
                table.choices = dataclasses.replace(table.choices, later_settings=usual)
            design = self._result(designs[-1])
            mechanism = designs[-1].folder / design["files"]["output"]
            arguments = features_of(rows, mechanism, table.choices, design["overrides"])
            earlier = [
                order for order in self._made(table, "release") if is_same_file(order.table, rows)
            ]
            # A warning may ask for the same rows in a random order, so that is let through.
            if any(
                (order.folder / mechanism.name).resolve() == mechanism
                and order.arguments["options"]["shuffle"] == table.choices.later_shuffle
                for order in earlier
            ):
                raise InputError(
                    "These rows have their features already, below. Two draws together can reveal "
                    "more than the bound allows."
                )
            sentence = "Features were made of these rows before. The bound does not cover both."
            table.later = rows
            self._order(table, rows, arguments, [sentence] if earlier else [], mechanism)

    def cancel(self) -> None:
        """Stop the work. A release that is stopped leaves nothing."""
        with self._queue.lock:
            self._queue.pause()
            if self._current:
                self._drop_unmade(self._current)

    def resume(self) -> None:
        """Go on after `cancel`, and try again whatever was refused."""
        with self._queue.lock:
            for task in self._plan(self._table()).wanted():
                if "refusal" in self._queue.answers.get(task, {}):
                    del self._queue.answers[task]
            self._queue.go_on()

    def file(self, number: int, kind: str) -> Path | None:
        """A file of one of the current table's releases, if there is such a file."""
        with self._queue.lock:
            orders = self._current.orders if self._current else []
            if number >= len(orders):
                return None
            name = self._result(orders[number]).get("files", {}).get(kind)
            return orders[number].folder / name if name else None

    def view(self) -> dict[str, Any]:
        """All that the page shows."""
        with self._queue.lock:
            table = self._current
            view: dict[str, Any] = {
                "tables": [
                    {"name": each.path.name, "is_current": each is table} for each in self._tables
                ],
                "progress": self._queue.progress(),
                "is_stopped": self._queue.is_paused and bool(self._queue.waiting()),
            }
            if table is None:
                return view
            plan = self._plan(table)
            previews = plan.previews()
            arguments = plan.release() if plan.is_ready else None
            return view | {
                "choices": dataclasses.asdict(table.choices),
                "opening": self._answer(plan.opening),
                "secret": plan.secret,
                "ranking": self._answer(plan.ranking),
                "roles": list(plan.roles.items()),
                "is_ready": plan.is_ready,
                "points": [self._point(epsilon, task) for epsilon, task in previews.items()],
                "preview": self._answer(previews.get(table.choices.epsilon)),
                "columns": {role: plan.having(role) for role in ("release", "keep", "leave")},
                "request": arguments,
                "orders": [
                    {
                        "command": order.arguments["command"],
                        "options": order.arguments["options"],
                        "is_as_chosen": order.arguments == arguments,
                        **self._answer(order.task),
                    }
                    for order in table.orders
                ],
            }

    def _point(self, epsilon: float, task: Task) -> dict[str, Any]:
        result = self._answer(task).get("result", {})
        return {"epsilon": epsilon, "kept": result.get("kept"), "way": result.get("way")}

    def _table(self) -> Table:
        if self._current is None:
            raise InputError("Open a table first.")
        return self._current

    def _plan(self, table: Table) -> Plan:
        return Plan(table.path, table.choices, self._queue.answers)

    def _answer(self, task: Task | None) -> Answer:
        return self._queue.answers.get(task, {}) if task else {}

    def _result(self, order: Order) -> dict[str, Any]:
        result: dict[str, Any] = self._answer(order.task).get("result", {})
        return result

    def _made(self, table: Table, *commands: str) -> list[Order]:
        made = filter(self._result, table.orders)
        return [order for order in made if order.arguments["command"] in commands]

    def _wanted(self) -> list[Task]:
        if self._current is None:
            return []
        return [order.task for order in self._current.orders] + self._plan(self._current).wanted()

    def _require_no_release(self) -> None:
        if any(task.kind == "release" for task in self._queue.waiting()):
            raise InputError("A release is being made. Wait for it, or cancel it.")

    def _drop_unmade(self, table: Table) -> None:
        """Only the last order can be unmade, so the others keep their numbers."""
        if table.orders and not self._result(table.orders[-1]):
            shutil.rmtree(table.orders.pop().folder)

    def _order(
        self, table: Table, rows: Path, arguments: dict[str, Any], repeats: list[str], *more: Path
    ) -> None:
        """Ask for a release of `rows`. `repeats` are further overrides, and `more` its inputs."""
        self._drop_unmade(table)
        folder = new_folder(self.folder)
        for path in (rows, *more):
            (folder / path.name).symlink_to(path)
        repeated = [{"text": text, "confidential": ""} for text in repeats]
        recorded = {**arguments, "overrides": arguments["overrides"] + repeated}
        table.orders.append(Order(Task.of("release", folder, **recorded), folder, rows, arguments))
        self._queue.go_on()
