"""A certified mechanism, and the release and the report that are made with one.

`Release` is here because it holds a Mechanism, and a Mechanism makes a Release.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from leakbound import _core
from leakbound._base._values import PathLike, path_text, refuse
from leakbound._base._waiting import waiting_for
from leakbound._calls._options import ApplyOptions, ReportOptions
from leakbound._calls._request import Memory, or_memory, require_known
from leakbound._calls._run import Notice, issue_warnings, read_fields, run
from leakbound._calls._types import TableLike
from leakbound._help import with_keywords
from leakbound._results._classes import HoldsMechanism, Report, Summarised, TableResult
from leakbound._results._fields import Measured, Optimality, ReleaseFields, Searched
from leakbound._results._kernel import Kernel, KernelRow
from leakbound._results._record import declared_fields

if TYPE_CHECKING:
    import pyarrow as pa


class Mechanism(Summarised, Optimality, Measured, HoldsMechanism):
    """A random replacement for the useful columns, with a certified bound on what it reveals.

    It comes from `design`, `load` or `from_json`, and cannot be changed. Two are equal when their
    files would be. Like its file, it discloses P(S|y): keep it, and any pickle of it, private.

    Attributes
    ----------
    secret, useful, keep, given, target : list of str
        The columns, by their role.
    criterion : Criterion
        The bound, with its `name` and `epsilon`.
    information_bits, raw_information_bits : float
        The information that is kept, and what the columns hold as they stand.
    leakage : dict
        What an output reveals, under every criterion.
    beliefs : list of Belief
        For each secret value, its `prior` and its `lowest` and `highest` chance afterwards.
    status, upper_bound_bits
        Whether it is proven "optimal", and the most that any mechanism could keep. A file does not
        hold these, so they are None for a mechanism that was loaded.

    ``mechanism["name"]`` and `to_dict` have every field of the JSON of ``leakbound design``,
    those about the call that made it too.
    """

    __module__ = "leakbound"

    def __init__(
        self,
        native: _core.Mechanism,
        fields: dict[str, Any] | None = None,
        summary: str | None = None,
    ) -> None:
        """Not for direct use: see `design`, `load` and `from_json`."""
        if not isinstance(native, _core.Mechanism):
            raise TypeError("a Mechanism comes from design(), load() or Mechanism.from_json()")
        vars(self)["_native"] = native
        if fields is None or summary is None:
            text, certified_summary = waiting_for(native.describe)
            given = fields or {}
            searched = {name: given[name] for name in declared_fields(Searched) if name in given}
            fields = {**read_fields(text), **searched, "warnings": []}
            summary = certified_summary
        super().__init__(fields, summary)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """As `leakbound.load`, from the text of the file."""
        if not isinstance(text, str | bytes):
            raise refuse("text", text, "the text of a mechanism file")
        return cls(waiting_for(lambda: _core.Mechanism.from_text(text)))

    def save(self, path: PathLike) -> None:
        """Write the mechanism file, whole or not at all. Only its owner can read it.

        It replaces an existing file, but never one that the mechanism was made from.
        """
        self._native.save(self._inputs.output_path("path", path))

    def to_json(self) -> str:
        """The text that `save` writes."""
        return self._text

    @overload
    def release(
        self, table: TableLike, *, output: None = None, **options: Unpack[ApplyOptions]
    ) -> Any: ...

    @overload
    def release(
        self, table: TableLike, *, output: PathLike, **options: Unpack[ApplyOptions]
    ) -> "Release": ...

    @with_keywords("release")
    def release(
        self, table: TableLike, *, output: PathLike | None = None, **options: Unpack[ApplyOptions]
    ) -> Any:
        """Draw an output for each row, and return the kept and the released columns.

        If the table has the secret, the bound is checked on it first. For the figures of that check
        beside the frame, call ``leakbound.release(table, mechanism=mechanism)``.

        Parameters
        ----------
        table
            A frame, or a path.
        output
            A path to write the rows to, in place of returning them.

        Returns
        -------
        A frame of the kind that went in, or a `pyarrow.Table` for a path. With `output`, the
        `Release`.

        Raises
        ------
        BoundError
            If the bound does not hold on this table, unless `accept_excess`.
        """
        require_known("release", options, ["output", *ApplyOptions.__annotations__])
        result = release_rows(table, self, output, dict(options))
        return result.table if output is None else result

    @with_keywords("report")
    def report(
        self,
        table: TableLike = None,
        *,
        output: PathLike | None = None,
        **options: Unpack[ReportOptions],
    ) -> Report:
        """A page for whoever signs off a release, as `leakbound.report` makes it.

        Parameters
        ----------
        table
            A frame, or a path, to check the mechanism on. By default, the counts that it stores.
        output
            A path to save the page to as well.
        """
        return make_report(table, mechanism=self, output=output, **options)

    def codebook(self) -> "pa.Table":
        """P(Y|U) and P(U|Y) for each output and true value, which `estimate` can take.

        It discloses P(S|y) as the mechanism does.
        """
        import pyarrow as pa

        from leakbound._tables._small_tables import batch_of

        return pa.Table.from_batches([batch_of(waiting_for(self._native.codebook))])

    @property
    def reads(self) -> list[str]:
        """The columns that an input has a cell for."""
        return list(self._kernel.reads)

    @property
    def columns(self) -> list[str]:
        """The columns that an output has a cell for. They are released beside the kept ones."""
        return list(self._kernel.columns)

    @property
    def outputs(self) -> tuple[tuple[str, ...], ...]:
        """The cells of each output, exactly as they are released."""
        return self._kernel.outputs

    @property
    def kernel(self) -> tuple[KernelRow, ...]:
        """For each input, the outputs that it can become and their chances."""
        return self._kernel.rows

    @cached_property
    def _text(self) -> str:
        return self._native.text()

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self._text)

    def _attributes(self) -> set[str]:
        return set(declared_fields(Mechanism))

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Mechanism) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __repr__(self) -> str:
        return (
            f"<leakbound.Mechanism: secret={self.secret}, useful={self.useful}, "
            f"{self.criterion.name} within {self.criterion.epsilon:g}, "
            f"{self.information_bits:.4g} of {self.raw_information_bits:.4g} bits kept>"
        )

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    # Stored pickles must keep opening, so the state is only plain data and the versioned file.
    def __getstate__(self) -> dict[str, Any]:
        return {"file": self._text, "fields": self._fields, "summary": self._summary}

    def __setstate__(self, state: dict[str, Any]) -> None:
        certified = Mechanism.from_json(state["file"])
        fields = {**state["fields"], **certified._fields, "warnings": state["fields"]["warnings"]}
        vars(self).update(_native=certified._native, _fields=fields, _summary=state["summary"])


class Release(TableResult, ReleaseFields):
    """The released rows, as `table`, and the figures of that release."""

    __module__ = "leakbound"

    _mechanism: Mechanism

    def __init__(
        self, fields: dict[str, Any], summary: str, table: Any, mechanism: Mechanism
    ) -> None:
        super().__init__(fields, summary, table)
        vars(self)["_mechanism"] = mechanism

    @property
    def mechanism(self) -> Mechanism:
        """The mechanism that was applied."""
        return self._mechanism


def load(path: PathLike) -> Mechanism:
    """Read a mechanism file, and certify it again on the counts that it stores.

    Raises BoundError if it breaks its bound, and InputError if it is malformed.
    """
    name = path_text("path", path)
    return Mechanism(waiting_for(lambda: _core.Mechanism.load(name)))


def release_rows(
    table: TableLike,
    mechanism: Mechanism | PathLike | None,
    output: PathLike | None,
    options: dict[str, object],
    *,
    warn: Callable[[list[Notice]], None] = issue_warnings,
) -> Release:
    """The work of `leakbound.release`. `warn` is given the warnings."""
    given = {"table": table, "mechanism": mechanism, "output": or_memory(output)}
    outcome = run("release", {**given, **options}, warn=warn)
    if not isinstance(mechanism, Mechanism):
        assert outcome.mechanism is not None
        mechanism = Mechanism(outcome.mechanism, outcome.fields)._made_from(outcome.inputs)
    return Release(outcome.fields, outcome.summary, outcome.outputs.get("output"), mechanism)


def make_report(
    table: TableLike, mechanism: Mechanism | PathLike, output: PathLike | None, **options: object
) -> Report:
    """The work of `leakbound.report`, once it is known which argument is the mechanism."""
    path = None if output is None else path_text("output", output)
    outcome = run(
        "report", {"table": table, "mechanism": mechanism, "output": Memory(".html"), **options}
    )
    made = Report({**outcome.fields, "output": path}, outcome.summary, outcome.outputs["output"])
    made._made_from(outcome.inputs)
    if path is not None:
        made.save(path)
    return made
