"""What each function returns. docs/commands.md says what each field means."""

from typing import Any

from leakbound._mechanism import Mechanism
from leakbound._records import (
    Compared,
    Exposure,
    Figure,
    Frequency,
    MechanismAudit,
    PaperBound,
    RankedColumn,
    Realised,
    Searched,
    ValueRisk,
)
from leakbound._result import Result


class Inspection(Result, Exposure):
    """What columns reveal as they stand.

    With `useful` it has their figures. Without, it has only `secret`, `alpha` and `columns`.
    """

    __module__ = "leakbound"

    secret: list[str]
    useful: list[str]
    keep: list[str]
    alpha: float
    columns: list[RankedColumn]
    """Each column on its own, the most revealing first."""
    value_risks: list[ValueRisk]
    sibson_bits: float
    max_sibson_bits: float


class TableResult(Result):
    """A result that comes with a table."""

    _table: Any

    output: str | None
    """The path that was written, if any."""

    def __init__(self, fields: dict[str, Any], summary: str, table: Any) -> None:
        super().__init__(fields, summary)
        vars(self)["_table"] = table

    @property
    def table(self) -> Any:
        """A frame of the kind that went in, or a `pyarrow.Table` for a path.

        None when it was written to `output`.
        """
        return self._table


class Count(TableResult):
    """How often each combination of some columns occurs, as `table`."""

    __module__ = "leakbound"

    columns: list[str]
    weight: str
    """The name of the column of counts."""
    combinations: int
    total: float
    edges: dict[str, list[str]]


class Release(TableResult, Searched, Compared):
    """The released rows, as `table`, and the figures of that release."""

    __module__ = "leakbound"

    _mechanism: Mechanism

    rows: int
    unseen_rows: int
    repeated_id_rows: int
    outputs: int
    checked_on_table: bool
    holds: bool | None
    """Whether the bound holds on these rows; None when they lack the secret."""
    within_sampling_noise: bool | None
    realised: Realised | None
    left_out: list[str]
    lacking: list[str]
    grouped_by: list[str]
    partitioned_by: list[str]
    release_notes: list[str]
    codebook: str | None
    report_file: str | None
    public_report_file: str | None

    def __init__(
        self, fields: dict[str, Any], summary: str, table: Any, mechanism: Mechanism
    ) -> None:
        super().__init__(fields, summary, table)
        vars(self)["_mechanism"] = mechanism

    @property
    def mechanism(self) -> Mechanism:
        """The mechanism that was applied."""
        return self._mechanism


class Audit(Result, Compared):
    """What one mechanism, several together, or a released table leak.

    It is true when `holds` is. A field that does not apply to the kind of audit is None.
    """

    __module__ = "leakbound"

    holds: bool | None
    """Whether every bound holds; None for a released table that was given no bound."""
    within_sampling_noise: bool | None
    uncertified_confidence: float | None
    """The confidence that the file claims, when that cannot be certified."""
    failing_outputs: int | None
    outputs: int | None
    unseen_rows: float
    alpha: float | None
    mechanisms: list[MechanismAudit] | None
    joint_holds: bool | None
    leakage_lower_limits: dict[str, float] | None
    strict: bool | None
    rows: int | None
    groups: int | None
    empty_cells: int | None
    rows_in_small_groups: int | None
    mismatched_rows: int | None
    columns: list[str] | None
    left_out: list[str] | None
    copied_secret: list[str] | None

    def __bool__(self) -> bool:
        # Otherwise `assert leakbound.audit(...)` would pass whatever was found.
        return bool(self.holds)


class Estimate(TableResult):
    """The true values' frequencies, recovered from a release. `table` has them too."""

    __module__ = "leakbound"

    columns: list[str]
    rows: int
    unseen_rows: int
    confidence: float
    identified: bool
    depends_on_table: bool
    inputs: int
    rank: int
    fits: bool
    frequencies: list[Frequency]


class Bounds(Result, Searched, Compared):
    """What a design achieves, and the papers' results beside it."""

    __module__ = "leakbound"

    holds: bool
    outputs: int
    bounds: list[PaperBound]


class Key(Result):
    """Where a new key was written."""

    __module__ = "leakbound"

    output: str


class Figures(Result):
    """The papers' figures that were written."""

    __module__ = "leakbound"

    output: str
    page: str
    figures: list[Figure]
