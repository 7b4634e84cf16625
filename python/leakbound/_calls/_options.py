"""The type of each keyword. The keywords are the commands' flags, and None is their default."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from leakbound._base._values import PathLike

TableLike: TypeAlias = Any
"""A path, or a frame: pandas, Polars, pyarrow, DuckDB, or whatever gives an Arrow stream."""
MatrixLike: TypeAlias = Any
"""A path, nested lists, a NumPy array, or a pandas frame with its labels."""
Column: TypeAlias = str | int
Columns: TypeAlias = Column | Sequence[Column]
"""One name or several. A string is always one name, commas and all."""
Cell: TypeAlias = Any
"""A value of a column: a text, a number, a truth value, a date, or None for the empty cell."""
ByColumn: TypeAlias = Mapping[Any, int]
CriterionName: TypeAlias = Literal[
    "lift",
    "max-lift",
    "alpha-lift",
    "chi2",
    "l1",
    "weighted-l1",
    "ldp",
    "mi",
    "t-closeness",
    "beta-likeness",
]
MethodName: TypeAlias = Literal[
    "optimal",
    "singular-vector",
    "linear-program",
    "watchdog",
    "subset-merging",
    "frl",
    "sfrl",
    "efrl",
    "esfrl",
]


class TableOptions(TypedDict, total=False):
    """How a table is read."""

    weight: Column | None
    no_header: bool
    sep: str | None
    encoding: str | None
    sheet: str | int | None
    skip: int | None
    skip_after_header: int | None
    skip_last: int | None
    empty_rows: Literal["skip", "keep"] | None
    rename: Mapping[int, str] | None
    spellings: Literal["merge", "keep"] | None
    numbers: Literal["merge", "keep"] | None
    exact_text: bool
    weight_decimal: Literal["point", "comma"] | None
    threads: int | None


class CodingOptions(TypedDict, total=False):
    """Bins, missing values and rare values."""

    bins: Mapping[Any, Sequence[Cell]] | None
    bin_width: Mapping[Any, float | str] | None
    quantiles: ByColumn | None
    missing: str | float | Sequence[Cell] | Mapping[Any, Cell] | None
    pool_below: int | ByColumn | None
    decimal_mark: Literal["point", "comma"] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None


class BoundedOptions(CodingOptions, total=False):
    """What to protect, what to keep, and how to search."""

    secret: Columns | None
    useful: Columns | None
    epsilon: float | None
    criterion: CriterionName | None
    epsilon_lower: float | None
    epsilon_upper: float | None
    alpha: float | None
    max_outputs: int | None
    access: Literal["hidden", "observed"] | None
    utility: Literal["information", "accuracy"] | None
    keep: Columns | None
    priority: Columns | None
    survey_weight: Column | None
    confidence: float | None
    target: Columns | None
    as_values: bool
    loss: Literal["changed", "distance"] | None
    order: Mapping[Any, Sequence[Cell]] | None
    costs: Mapping[tuple[Cell, Cell], float] | TableLike | None
    keep_distribution: bool
    method: MethodName | None
    reverse_channel: Sequence[Sequence[float]] | MatrixLike | None
    effort: float | None
    time_limit: float | None


class ProblemOptions(BoundedOptions, total=False):
    """Those, and the goals that can take the place of a bound."""

    min_information: float | None
    min_unchanged: float | None
    max_loss: float | None


class DistributionOptions(TableOptions, total=False):
    """A table, or a joint distribution in its place."""

    matrix: MatrixLike | None


class BoundsOptions(ProblemOptions, DistributionOptions, total=False):
    """The keywords of `bounds`."""


class ReportFileOptions(TypedDict, total=False):
    """The reports that `design` and `release` can write."""

    report: PathLike | None
    public_report: PathLike | None
    curve_points: int | None


class DesignOptions(BoundsOptions, ReportFileOptions, total=False):
    """The keywords of `design`."""


class InspectOptions(CodingOptions, DistributionOptions, total=False):
    """The keywords of `inspect`."""

    secret: Columns | None
    useful: Columns | None
    alpha: float | None
    keep: Columns | None


class CountOptions(CodingOptions, TableOptions, total=False):
    """The keywords of `count`."""

    partition_by: Columns | None


class ApplyOptions(TableOptions, ReportFileOptions, total=False):
    """The keywords of `Mechanism.release`."""

    save_mechanism: PathLike | None
    codebook: PathLike | None
    partition_by: Columns | None
    shuffle: bool
    key: PathLike | None
    id: Column | None
    publish_id: bool
    unseen: Literal["stop", "blank", "random"] | None
    accept_excess: bool
    allow_small_values: bool
    allow_revealing: bool


class ReleaseOptions(ProblemOptions, ApplyOptions, total=False):
    """The keywords of `release`."""


class AuditOptions(CodingOptions, DistributionOptions, total=False):
    """The keywords of `audit`."""

    secret: Columns | None
    epsilon: float | None
    criterion: CriterionName | None
    alpha: float | None
    skip_unseen: bool
    released: TableLike | None
    columns: Columns | None
    keep: Columns | None
    confidence: float | None
    strict: bool
    released_sep: str | None
    released_no_header: bool


class ReportOptions(DistributionOptions, total=False):
    """The keywords of `report`."""

    public: bool
    curve_points: int | None
    time_limit: float | None
    skip_unseen: bool


class EstimateOptions(TableOptions, total=False):
    """The keywords of `estimate`."""

    codebook: TableLike | None
    columns: Columns | None
    confidence: float | None
    any_table: bool
    skip_unseen: bool


class CurveOptions(BoundedOptions, DistributionOptions, total=False):
    """The keywords of `curve`."""

    points: int | None
    max_epsilon: float | None
    epsilons: Sequence[float] | None
    show_methods: bool
    show_bounds: bool
    save_mechanism: PathLike | None
