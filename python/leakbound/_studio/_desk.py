"""Holds the open tables, with the choices and the releases of each. The page holds nothing."""

import dataclasses
import itertools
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
from leakbound._studio.work._releases import stem_of
from leakbound._studio.work._settings import is_override

_COMMANDS = ("protect", "design", "release")


@dataclass(frozen=True)
class Order:
    """A release that the user has asked for. It has a folder of its own, and so one draw."""

    task: Task
    folder: Path
    stem: str
    """What the names of its files begin with."""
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
    is_later_held_back: bool = False
    """Whether those rows were released before, and wait for the user to confirm another draw."""

    @property
    def version(self) -> str:
        """Differs for another table, or other choices."""
        return str(hash((self.path, repr(dataclasses.replace(self.choices, step=1)))))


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
            if any(order.arguments == arguments for order in self._made(table, *_COMMANDS)):
                return
            earlier = self._made_of(table.path, *_COMMANDS)
            if earlier and not again:
                raise InputError("This table has been released already. Confirm another release.")
            sentence = (
                f"This is release {len(earlier) + 1} of this table in one run of the studio. Its "
                "bound does not cover the releases together, or choosing the best of them."
            )
            self._order(table, table.path, arguments, [sentence] if earlier else [])

    def apply(self, later: Path | None, again: bool = False) -> None:
        """Make features of later rows, by the mechanism that is shown. None means the last rows.

        Rows that have been released before wait for `again`, and their reports then say so.
        """
        with self._queue.lock:
            table = self._table()
            self._require_no_release()
            design = self._shown(table)
            rows = later or table.later
            if design is None or design.arguments["command"] != "design" or rows is None:
                raise InputError("Learn a mechanism, and then choose a table of later rows.")
            learned = self._result(design)
            mechanism = design.folder / learned["files"]["output"]
            if rows.name == mechanism.name:
                raise InputError("That is the mechanism. Choose a table of later rows.")
            if later:
                # An override was confirmed for the last rows, and not for these.
                settings = table.choices.later_settings
                usual = [setting for setting in settings if not is_override(setting["name"])]
                table.choices = dataclasses.replace(table.choices, later_settings=usual)
            self._drop_unmade(table)
            earlier = self._made_of(rows, "protect", "release")
            table.later, table.is_later_held_back = rows, bool(earlier) and not again
            if table.is_later_held_back:
                return
            arguments = features_of(rows, mechanism, table.choices, learned["overrides"])
            sentence = "These rows were released before. The bound does not cover both releases."
            self._order(table, rows, arguments, [sentence] if earlier else [], mechanism)

    def require_seen(self, version: str) -> None:
        """Refuse a page whose `version` of the choices has been changed in another window."""
        with self._queue.lock:
            if version != self._table().version:
                raise InputError("The choices were changed in another window. Check them first.")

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
            shown = self._shown(table)
            return view | {
                "version": table.version,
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
                "was_released": bool(self._made_of(table.path, *_COMMANDS)),
                "held_back": table.later.name if table.later and table.is_later_held_back else None,
                "orders": [
                    {
                        "command": order.arguments["command"],
                        "options": order.arguments["options"],
                        "is_as_chosen": order.arguments == arguments,
                        "is_shown": order is shown,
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

    def _made_of(self, rows: Path, *commands: str) -> list[Order]:
        """What has been made of a file, whether it was opened as a table or given as later rows."""
        made = [order for table in self._tables for order in self._made(table, *commands)]
        return [order for order in made if is_same_file(order.table, rows)]

    def _shown(self, table: Table) -> Order | None:
        """The release that the page puts first: the one for these choices, or else the newest."""
        plan = self._plan(table)
        chosen = plan.release() if plan.is_ready else None
        made = self._made(table, "protect", "design")
        return next((each for each in made if each.arguments == chosen), made[-1] if made else None)

    def _new_stem(self, rows: Path, command: str) -> str:
        """No two releases share a name, or one's report and command could pass for the other's."""
        taken = {order.stem for table in self._tables for order in table.orders}
        first = stem_of(rows.name, command)
        numbered = (f"{first}-{number}" for number in itertools.count(2))
        return next(stem for stem in itertools.chain([first], numbered) if stem not in taken)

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
        stem = self._new_stem(rows, arguments["command"])
        task = Task.of("release", folder, stem=stem, **recorded)
        table.orders.append(Order(task, folder, stem, rows, arguments))
        self._queue.go_on()
