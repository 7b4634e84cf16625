"""The fields of each result.

scripts/declare_python.py writes this file from the declarations in src/app.
"""

from typing import Any, Literal

from leakbound._results._record import Record

# The fields that hold text, in which "inf" is no number.
TEXT_FIELDS = {
    "about",
    "bound_source",
    "chart",
    "codebook",
    "column",
    "command",
    "compression",
    "criterion_name",
    "encoding",
    "file",
    "first",
    "groups_file",
    "mechanism",
    "method",
    "name",
    "output",
    "page",
    "paper",
    "path",
    "place",
    "public_report_file",
    "reason",
    "report_file",
    "second",
    "separator",
    "survey_weight",
    "title",
    "unit",
    "value",
    "verdict",
    "weight",
}


class Detected(Record):
    """What was guessed about a file's layout."""

    path: str
    separator: str
    encoding: str
    compression: str
    skipped_lines: int
    empty_rows: int
    notes: list[str]


class TablesRead(Record):
    """How the tables were read."""

    detected: list[Detected] | None


class Warned(Record):
    """What may have been misread, or may undo the guarantee."""

    warnings: list[str]


class Realised(Record):
    """What the groups of one release show, as drawn."""

    leakage: dict[str, float]
    groups: int
    smallest_group_rows: int


class ReleasedRows(Record):
    """What became of the rows."""

    rows: int
    unseen_rows: int
    repeated_id_rows: int
    unique_records: int
    """The rows whose kept and useful cells no other row has."""
    republished_records: int
    """How many of those records stand whole in the release."""
    left_out: list[str]
    lacking: list[str]
    grouped_by: list[str]
    partitioned_by: list[str]
    release_notes: list[str]
    checked_on_table: bool
    holds: bool | None
    """Whether the bound holds on these rows; None when they lack the secret."""
    within_sampling_noise: bool | None
    realised: Realised | None


class Omission(Record):
    """A column that was left out without being named, and why."""

    column: str
    reason: str


class Attacked(Record):
    """What models found in a release. An attack is a floor, and no proof."""

    raw_auc: float | None
    """How well the secret is guessed from the true row."""
    linked_auc: float | None
    """The same from the person's own released row."""
    known_auc: float | None
    """The same from the known columns alone."""
    lookup_auc: float | None
    """The same with a released row that is looked up by them."""
    raw_target_auc: float | None
    target_auc: float | None
    raw_target_accuracy: float | None
    target_accuracy: float | None
    raw_target_r_squared: float | None
    target_r_squared: float | None
    raw_parity_gap: float | None
    parity_gap: float | None
    intervals: dict[str, list[float]]
    """By name, the 95% interval of each figure above."""
    sampled_rows: int
    unchanged: float | None
    """The share of the cells, with numbers compared by decile."""
    margin_error: float | None
    pair_error: float | None
    verbatim: float | None
    """The share of the unique records that appear whole."""


class ReaderVerdict(Record):
    """What the bound is worth against one reader."""

    bound: Literal["proven", "measured", "not given"]
    reason: str
    """How far a proof reaches, or why there is none."""


class ReaderVerdicts(Record):
    """For each reader: whether the bound is proven, measured or not given."""

    row: ReaderVerdict
    """Has one person's released row."""
    file: ReaderVerdict
    """Has every row, and perhaps the counts and the mechanism."""
    informed: ReaderVerdict
    """Knows some of the person's true values."""
    repeated: ReaderVerdict
    """Has two releases about the same people."""


class ProtectFields(ReleasedRows):
    """What was chosen. The other fields are those of the release."""

    way: Literal["kernel", "groups"]
    omitted: list[Omission]
    command: str
    """The release command that does the same."""
    secret: list[str]
    useful: list[str]
    evaluation: Attacked | None
    """A quick attack on a sample of the rows."""
    readers: ReaderVerdicts


class Belief(Record):
    """The chance of one secret value beforehand, and its range over what can be seen."""

    secret: list[str]
    prior: float
    lowest: float
    highest: float
    given: list[str] | None


class Disclosure(Record):
    """What something reveals about the secret."""

    leakage: dict[str, float]
    """By criterion, each on the scale of its epsilon."""
    beliefs: list[Belief]


class Exposure(Disclosure):
    """What columns reveal as they stand."""

    useful_values: int
    useful_bits: float
    secret_bits: float


class Together(Exposure):
    """What the useful columns reveal together."""

    useful: list[str]
    keep: list[str]


class ValueRisk(Record):
    """What one useful value reveals."""

    value: list[str]
    probability: float
    leakage: dict[str, float]
    raised_secret: list[str]
    posterior: float


class ValueRisks(Record):
    """What each useful value reveals."""

    sibson_bits: float
    max_sibson_bits: float
    value_risks: list[ValueRisk]


class RankedColumn(Exposure):
    """One column on its own. One with too many values has only the first two fields."""

    column: str
    identifies_rows: bool


class Survey(Record):
    """What each column reveals on its own."""

    columns: list[RankedColumn]
    """The most revealing first."""


class InspectFields(Together, ValueRisks, Survey):
    """What columns reveal as they stand."""

    secret: list[str]
    alpha: float


class CountFields(Record):
    """How often each combination of some columns occurs."""

    columns: list[str]
    weight: str
    """The name of the column of counts."""
    combinations: int
    total: Any
    edges: dict[str, list[str]]
    output: str | None


class Optimality(Record):
    """How good a search's result is. Each field is None where there was no search."""

    status: Literal["optimal", "feasible"] | None
    upper_bound_bits: float | None
    """No mechanism within the bound keeps more."""
    bound_source: str | None
    loss: float | None
    loss_lower_bound: float | None
    epsilon_lower_bound: float | None
    notes: list[str] | None


class Searched(Optimality):
    """How good a search's result is, and how the search went."""

    cut_short: bool | None
    details: dict[str, Any] | None


class Criterion(Record):
    """A bound: how leakage is measured, and the most that is allowed."""

    name: str
    epsilon: float
    epsilon_lower: float | None
    epsilon_upper: float | None
    alpha: float | None
    max_outputs: int | None
    epsilon_of: dict[str, float]


class Priority(Record):
    """What is revealed about the more private part of the secret, and about the rest."""

    columns: list[str]
    priority_bits: float
    other_bits: float
    holds: bool


class Measured(Disclosure):
    """A mechanism's problem, what it keeps, and what it reveals."""

    secret: list[str]
    useful: list[str]
    target: list[str]
    access: Literal["hidden", "observed"]
    criterion: Criterion
    information_bits: float
    """I(Y;U), or I(T;U) with a target."""
    raw_information_bits: float
    """The same for the columns as they stand."""
    extra_leakage_given_useful_bits: float
    target_parity: float | None
    """The parity of the target itself, which whoever trains a model has too."""
    unchanged: float | None
    """When real values are released: the expected share of rows that do not change."""
    keep: list[str]
    given: list[str]
    separately: bool
    earlier_releases: int
    """How many earlier releases the bound covers together with this one."""
    leakage_of: dict[str, float]
    """For secret columns that are bounded separately: each one's leakage under the criterion."""
    method: str
    guarantee: Literal["table", "population"]
    confidence: float | None
    readers: ReaderVerdicts
    exposed_rows: int | None
    """The design's people whose value few rows hold; None when weights count no people."""
    whole_row: Disclosure | None
    weighted: Disclosure | None
    priority: Priority | None


class Compared(Measured):
    """A mechanism's figures, beside what the useful columns reveal as they stand."""

    outputs: int
    before: Exposure | None


class WrittenReports(Record):
    """The reports that were written to files."""

    report_file: str | None
    public_report_file: str | None


class DesignFields(Searched, Compared, WrittenReports):
    """A mechanism that was designed and certified."""

    output: str | None
    holds: bool


class ReleaseFields(ReleasedRows, Compared, Searched, WrittenReports):
    """The figures of a release."""

    output: str | None
    draw: Literal["independent", "exact"]
    equals_table_without_secret: bool
    """Whether the release is the true useful columns, in another order."""
    codebook: str | None


class Grouping(Disclosure):
    """The columns, the groups and their certificate."""

    secret: list[str]
    useful: list[str]
    keep: list[str]
    criterion: Criterion
    readers: ReaderVerdicts
    group_size: int
    groups: int
    smallest_group_rows: int
    largest_group_rows: int
    together: list[list[str]]
    """The sets of columns that were permuted as one."""
    as_ranges: bool
    cut_short: bool
    survey_weight: str | None


class ColumnChange(Record):
    """How much of one column stayed."""

    name: str
    unchanged: float
    near: float | None
    """The share that moved past at most a tenth of the rows."""


class AssociationChange(Record):
    """Cramer's V between two columns."""

    first: str
    second: str
    before: float
    after: float


class WeightedShareChange(Record):
    """The value of a column whose weighted share moved most."""

    column: str
    value: str
    before: float
    after: float


class SecretChange(Record):
    """The share of the cells that changed, for one secret value."""

    secret: list[str]
    rows: int
    changed: float


class Changes(Record):
    """What a grouped release changed."""

    unchanged: float
    """The share of the useful cells that stayed as they were."""
    columns: list[ColumnChange]
    weakened: list[AssociationChange]
    weighted_shares: list[WeightedShareChange]
    changed_by_secret: list[SecretChange]


class GroupedReleaseFields(ReleasedRows, Grouping, Changes, WrittenReports):
    """The figures of a release in groups."""

    output: str | None
    groups_file: str | None


class Verdict(Compared):
    """Whether one mechanism meets its own bound."""

    holds: bool
    """Whether every bound holds; None for a released table that was given no bound."""
    within_sampling_noise: bool
    failing_outputs: int
    uncertified_confidence: float | None
    """The confidence that the file claims, when that cannot be certified."""


class MechanismAudit(Verdict):
    """One of several mechanisms, on its own."""

    file: str


class AuditFields(Compared):
    """What one mechanism, several together, or a released table leak."""

    holds: bool | None
    """Whether every bound holds; None for a released table that was given no bound."""
    within_sampling_noise: bool | None
    failing_outputs: int | None
    uncertified_confidence: float | None
    """The confidence that the file claims, when that cannot be certified."""
    unseen_rows: float
    alpha: float | None
    joint_holds: bool | None
    mechanisms: list[MechanismAudit] | None
    strict: bool | None
    columns: list[str] | None
    left_out: list[str] | None
    rows: int | None
    copied_secret: list[str] | None
    groups: int | None
    empty_cells: int | None
    rows_in_small_groups: int | None
    mismatched_rows: int | None
    leakage_lower_limits: dict[str, float] | None


class EvaluateFields(Attacked):
    """What an attacker and a recipient find in a released file."""

    secret: list[str]
    useful: list[str]
    """The true columns that the release is compared with."""
    columns: list[str]
    """The released columns that were measured."""
    rows: int


class ReportFields(Record):
    """The verdict of a report."""

    output: str | None
    verdict: str
    """The page's headline."""
    passes: bool
    """False when the bound fails, or its confidence is not certified."""
    cautions: list[str]
    """The page's sentences that qualify the verdict, and may void it."""
    readers: ReaderVerdicts
    public: bool


class Frequency(Record):
    """The estimated share of one value."""

    value: list[str]
    share: float
    lower: float
    upper: float
    identified: bool
    range_lowest: float
    range_highest: float


class EstimateFields(Record):
    """The true values' frequencies, recovered from a release."""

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
    output: str | None


class KeyFields(Record):
    """Where a new key was written."""

    output: str


class CurvePoint(Record):
    """What a certified mechanism achieves at one epsilon."""

    epsilon: float
    status: Literal["optimal", "feasible", "none"]
    information_bits: float | None
    upper_bound_bits: float | None
    reason: str | None
    """Why there is no mechanism, when the status is none. The figures are then None."""
    loss: float | None
    loss_lower_bound: float | None
    unchanged: float | None
    outputs: int | None
    leakage: dict[str, float] | None
    """By criterion, each on the scale of its epsilon."""
    beliefs: list[Belief] | None


class Overlay(Record):
    """A published method, or one of the papers' bounds, at each point."""

    name: str
    kind: Literal["method", "lower", "upper", "approximation"]
    bits: list[float | None]
    reason: str | None
    """Why it has no value, at the first point where it has none."""


class CurveFields(Record):
    """Utility against epsilon."""

    secret: list[str]
    useful: list[str]
    target: list[str]
    keep: list[str]
    access: Literal["hidden", "observed"]
    method: str
    criterion_name: str
    raw_information_bits: float
    raw_epsilon: float | None
    """Where the useful columns pass as they stand, if they were found to."""
    marked_epsilon: float | None
    points: list[CurvePoint]
    overlays: list[Overlay]
    is_estimate: bool
    """For a learned mechanism: no point is certified."""
    cut_short: bool
    notes: list[str]
    files: list[str]


class PaperBound(Record):
    """One result of the papers, on this problem."""

    name: str
    paper: str
    place: str
    kind: Literal["lower", "upper", "approximation", "quantity", "condition"]
    about: str
    unit: str
    about_optimum: bool
    about_problem: bool
    """Whether it bears on this problem, and so is in the summary."""
    value: float | None
    reason: str | None
    """Why there is no value."""


class BoundsFields(Searched, Compared):
    """What a design achieves, and the papers' results beside it."""

    holds: bool
    bounds: list[PaperBound]


class Figure(Record):
    """One figure of the papers."""

    file: str
    chart: str
    title: str
    columns: list[str]


class FiguresFields(Record):
    """The papers' figures that were written."""

    output: str
    page: str
    figures: list[Figure]
