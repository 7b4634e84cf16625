"""The type of each keyword.

scripts/declare_python.py writes this file from the declarations in src/app.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from leakbound._base._values import PathLike
from leakbound._calls._types import Cell, Column, Columns, MatrixLike, Mechanisms, TableLike

CriterionName: TypeAlias = Literal[
    "lift",
    "max-lift",
    "alpha-lift",
    "chi2",
    "l1",
    "weighted-l1",
    "ldp",
    "mi",
    "parity",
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
    "poisson",
]


class TableOptions(TypedDict, total=False):
    weight: Column | None
    no_header: bool
    sep: str | None
    encoding: str | None
    sheet: Column | None
    skip: int | None
    skip_after_header: int | None
    skip_last: int | None
    empty_rows: Literal["skip", "keep"] | None
    row_names: Literal["yes", "no"] | None
    quote: Literal["doubled", "backslash", "none"] | None
    allow_rows_in_cells: bool
    rename: Mapping[int, str] | None
    spellings: Literal["merge", "keep"] | None
    numbers: Literal["merge", "keep"] | None
    exact_text: bool
    weight_decimal: Literal["point", "comma"] | None
    threads: int | None


class CodingOptions(TypedDict, total=False):
    bins: Mapping[Any, Sequence[Cell]] | None
    bin_width: Mapping[Any, float | str] | None
    quantiles: Mapping[Any, int] | None
    missing: str | float | Sequence[Cell] | Mapping[Any, Cell] | None
    pool_below: int | Mapping[Any, int] | None
    decimal_mark: Literal["point", "comma"] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None


class BoundedOptions(CodingOptions, total=False):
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
    given: Columns | None
    separately: bool
    epsilon_of: Mapping[Any, float] | None
    after: Mechanisms | None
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
    min_information: float | None
    min_unchanged: float | None
    max_loss: float | None


class ApplyOptions(TableOptions, total=False):
    save_mechanism: PathLike | None
    codebook: PathLike | None
    partition_by: Columns | None
    shuffle: bool
    draw: Literal["independent", "exact"] | None
    key: PathLike | None
    id: Column | None
    publish_id: bool
    unseen: Literal["stop", "blank", "random"] | None
    accept_excess: bool
    allow_small_values: bool
    allow_revealing: bool
    report: PathLike | None
    public_report: PathLike | None
    curve_points: int | None


class ProtectOptions(CodingOptions, TableOptions, total=False):
    secret: Columns | None
    useful: Columns | None
    drop: Columns | None
    epsilon: float | None
    shuffle: bool
    report: PathLike | None
    public_report: PathLike | None
    criterion: CriterionName | None
    alpha: float | None
    keep: Columns | None


class InspectOptions(CodingOptions, TableOptions, total=False):
    secret: Columns | None
    useful: Columns | None
    alpha: float | None
    keep: Columns | None
    matrix: MatrixLike | None


class CountOptions(CodingOptions, TableOptions, total=False):
    partition_by: Columns | None


class DesignOptions(ProblemOptions, TableOptions, total=False):
    learn: bool
    id: Column | None
    report: PathLike | None
    public_report: PathLike | None
    curve_points: int | None
    matrix: MatrixLike | None


class ReleaseOptions(ApplyOptions, ProblemOptions, total=False):
    drop: Columns | None
    together: Sequence[Column] | Sequence[Sequence[Column]] | None
    as_ranges: bool
    save_groups: PathLike | None


class AuditOptions(CodingOptions, TableOptions, total=False):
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
    matrix: MatrixLike | None


class EvaluateOptions(TableOptions, total=False):
    secret: Columns | None
    known: Columns | None
    target: Column | None
    useful: Columns | None
    released_sep: str | None


class ReportOptions(TableOptions, total=False):
    public: bool
    curve_points: int | None
    time_limit: float | None
    skip_unseen: bool
    matrix: MatrixLike | None


class EstimateOptions(TableOptions, total=False):
    codebook: TableLike | None
    columns: Columns | None
    confidence: float | None
    any_table: bool
    skip_unseen: bool


class CurveOptions(BoundedOptions, TableOptions, total=False):
    points: int | None
    max_epsilon: float | None
    epsilons: Sequence[float] | None
    show_methods: bool
    show_bounds: bool
    save_mechanism: PathLike | None
    learn: bool
    id: Column | None
    matrix: MatrixLike | None


class BoundsOptions(ProblemOptions, TableOptions, total=False):
    show_all: bool
    matrix: MatrixLike | None
