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
    """The file that was read."""
    separator: str
    """The character between its cells."""
    encoding: str
    """Its character encoding, such as UTF-8."""
    compression: str
    """Its compression: gzip, zstd or none."""
    skipped_lines: int
    """How many lines above the table were skipped."""
    empty_rows: int
    """How many rows of nothing but separators were skipped."""
    notes: list[str]
    """Each guess that was made, with the option that overrules it."""


class TablesRead(Record):
    """How the tables were read."""

    detected: list[Detected] | None
    """The files whose layout had to be guessed; absent if there were none."""


class Warned(Record):
    """What may have been misread, or may undo the guarantee."""

    warnings: list[str]
    """Each warning as a sentence; the command prints them to standard error too."""


class Realised(Record):
    """What the groups of one release show, as drawn."""

    leakage: dict[str, float]
    """By criterion, the leakage if the file's shares were the chances; no bound covers it."""
    groups: int
    """How many combinations of kept cells and outputs were drawn."""
    smallest_group_rows: int
    """How many rows the smallest of those groups has."""


class ReleasedRows(Record):
    """What became of the rows."""

    rows: int
    """How many rows were released; for a table of counts, their sum."""
    unseen_rows: int
    """How many of the rows had values new to the mechanism, and are outside the guarantee."""
    repeated_id_rows: int
    """How many rows have the id of an earlier row; 0 without an id column."""
    unique_records: int
    """How many rows have kept and useful cells that no other has; 0 for a learned mechanism."""
    republished_records: int
    """How many of the unique records stand whole in the release."""
    left_out: list[str]
    """The table's columns that were not released."""
    lacking: list[str]
    """The mechanism's columns that the table lacks, such as the secret or the survey weight."""
    grouped_by: list[str]
    """The secret and useful columns that the order of the rows was found to follow."""
    partitioned_by: list[str]
    """The secret and useful columns that the table's partitions or files were found to follow."""
    release_notes: list[str]
    """Sentences on what was special about this release."""
    checked_on_table: bool
    """Whether the bound could be checked on these rows; if not, the figures are the design's."""
    holds: bool | None
    """Whether the bound holds on these rows; None when it could not be checked on them."""
    within_sampling_noise: bool | None
    """Whether a population's bound fails here only by what chance explains; None if unchecked."""
    realised: Realised | None
    """What the groups show as drawn; None for balanced groups, or rows that were not checked."""


class Omission(Record):
    """A column that was left out without being named, and why."""

    column: str
    """The column's name."""
    reason: str
    """Why it was left out."""


class Attacked(Record):
    """What models found in a release. An attack is a floor, and no proof."""

    raw_auc: float | None
    """The AUC of a model that guesses the secret from a person's true row."""
    linked_auc: float | None
    """The AUC of a model that guesses the secret from the person's own released row."""
    known_auc: float | None
    """The AUC for the secret from the known columns alone; None without any."""
    lookup_auc: float | None
    """The AUC from the known columns and a released row looked up by them, if one can be."""
    raw_target_auc: float | None
    """For a target of classes: the AUC of predicting it from the true row."""
    target_auc: float | None
    """For a target of classes: the AUC of predicting it from the released row."""
    raw_target_accuracy: float | None
    """For a target of classes: the share predicted correctly from the true row."""
    target_accuracy: float | None
    """For a target of classes: the share predicted correctly from the released row."""
    raw_target_r_squared: float | None
    """For a numeric target: the R squared of predicting it from the true row."""
    target_r_squared: float | None
    """For a numeric target: the R squared of predicting it from the released row."""
    raw_parity_gap: float | None
    """With a target: the most that two secret values differ in predictions from true rows."""
    parity_gap: float | None
    """With a target: the most that two secret values differ in predictions from the release."""
    intervals: dict[str, list[float]]
    """By name, the two ends of the 95% interval of each model's figure."""
    sampled_rows: int
    """How many rows the models were trained and judged on."""
    unchanged: float | None
    """The share of unchanged cells, with numbers by decile; None if no column is shared."""
    margin_error: float | None
    """The total variation, from 0 to 1, of the column whose distribution changed most."""
    pair_error: float | None
    """The mean total variation of the two-way tables; None without two shared columns."""
    verbatim: float | None
    """The share of the unique records that appear whole; None if none could be compared."""


class ReaderVerdict(Record):
    """What the bound is worth against one reader."""

    bound: Literal["proven", "measured", "not given"]
    """Whether the bound is proven against this reader, only measured, or not given."""
    reason: str
    """How far a proof reaches, or why there is none."""


class ReaderVerdicts(Record):
    """For each reader: whether the bound is proven, measured or not given."""

    row: ReaderVerdict
    """For a reader who has one person's released row."""
    file: ReaderVerdict
    """For a reader who has every row, and perhaps the counts and the mechanism."""
    informed: ReaderVerdict
    """For a reader who knows some of the person's true values."""
    repeated: ReaderVerdict
    """For a reader who has two releases about the same people."""


class ProtectFields(ReleasedRows):
    """What was chosen. The other fields are those of the release."""

    way: Literal["kernel", "groups"]
    """It is kernel if a mechanism was designed and applied, and groups for balanced groups."""
    omitted: list[Omission]
    """The columns that were left out without being named, each with the reason."""
    command: str
    """The release command that does the same."""
    secret: list[str]
    """The columns to protect."""
    useful: list[str]
    """The columns that are released in a changed form."""
    evaluation: Attacked | None
    """A quick attack on a sample of the rows; absent for a table of counts."""
    readers: ReaderVerdicts
    """What the bound is worth against each of four kinds of reader."""


class Belief(Record):
    """The chance of one secret value beforehand, and its range over what can be seen."""

    secret: list[str]
    """The secret value, with a cell for each secret column."""
    prior: float
    """Its chance, from 0 to 1, before the row is seen."""
    lowest: float
    """Its lowest chance after a row is seen."""
    highest: float
    """Its highest chance after a row is seen."""
    given: list[str] | None
    """The cells that the reader already knows, kept ones first; absent if there are none."""


class Disclosure(Record):
    """What something reveals about the secret."""

    leakage: dict[str, float]
    """The leakage under each criterion, on the scale of its epsilon; it may be infinite."""
    beliefs: list[Belief]
    """For each secret value, how far seeing a row can move its chance."""


class Exposure(Disclosure):
    """What columns reveal as they stand."""

    useful_values: int
    """How many different values the useful columns have."""
    useful_bits: float
    """The entropy of the useful columns, in bits."""
    secret_bits: float
    """The entropy of the secret, in bits."""


class Together(Exposure):
    """What the useful columns reveal together."""

    useful: list[str]
    """The columns that were measured together; absent if none were named."""
    keep: list[str]
    """With useful columns: those that a reader has too, so the leakage is what is added."""


class ValueRisk(Record):
    """What one useful value reveals."""

    value: list[str]
    """The value, with a cell for each useful column."""
    probability: float
    """The share of the rows that hold it."""
    leakage: dict[str, float]
    """Its leakage under alpha-lift, max-lift and lift, each a natural logarithm."""
    raised_secret: list[str]
    """The secret value whose chance it multiplies most."""
    posterior: float
    """The chance of that secret value among the rows that hold this value."""


class ValueRisks(Record):
    """What each useful value reveals."""

    sibson_bits: float
    """The Sibson information of order alpha, in bits; only with useful and no kept columns."""
    max_sibson_bits: float
    """The maximum Sibson information, in bits; only with useful and no kept columns."""
    value_risks: list[ValueRisk]
    """The useful values, the greatest alpha-lift first; only with useful and no kept columns."""


class RankedColumn(Exposure):
    """One column on its own. One with too many values has only the first two fields."""

    column: str
    """The column's name."""
    identifies_rows: bool
    """Whether it has so many values that they single rows out, as an id does."""


class Survey(Record):
    """What each column reveals on its own."""

    columns: list[RankedColumn]
    """Without useful columns: each column on its own, the most revealing first and ids last."""


class InspectFields(Together, ValueRisks, Survey):
    """What columns reveal as they stand."""

    secret: list[str]
    """The columns to protect."""
    alpha: float
    """The order at which alpha-lift was measured."""


class CountFields(Record):
    """How often each combination of some columns occurs."""

    columns: list[str]
    """The columns that were counted."""
    weight: str
    """The name of the column of counts."""
    combinations: int
    """How many different combinations occur, each of which is a row of the output."""
    total: Any
    """The sum of the counts: the number of rows, or their total weight."""
    edges: dict[str, list[str]]
    """For each binned column, the values at which its bins are cut."""
    output: str | None
    """The path that the rows were written to; None if they stayed in memory."""


class Optimality(Record):
    """How good a search's result is. Each field is None where there was no search."""

    status: Literal["optimal", "feasible"] | None
    """It is optimal when a proven limit is within 1e-6 of the utility, and otherwise feasible."""
    upper_bound_bits: float | None
    """No mechanism within the bound keeps more bits than this."""
    bound_source: str | None
    """Where the proven limit on the utility came from, as a short phrase."""
    loss: float | None
    """With accuracy utility: the expected loss, by default the share of cells that change."""
    loss_lower_bound: float | None
    """With accuracy utility: no mechanism within the bound has a smaller expected loss."""
    epsilon_lower_bound: float | None
    """With a goal: no smaller epsilon, under the mechanism's criterion, reaches it."""
    notes: list[str] | None
    """Sentences on what was special about the problem."""


class Searched(Optimality):
    """How good a search's result is, and how the search went."""

    cut_short: bool | None
    """Whether Ctrl-C or the time limit ended the search early."""
    details: dict[str, Any] | None
    """The figures that the method reports, by name."""


class Criterion(Record):
    """A bound: how leakage is measured, and the most that is allowed."""

    name: str
    """How leakage is measured, such as lift or mi."""
    epsilon: float
    """The most leakage that is allowed, on the criterion's scale, which for mi is bits."""
    epsilon_lower: float | None
    """Under lift, if it was set apart: how far the logarithm of a lift may fall below 0."""
    epsilon_upper: float | None
    """Under lift, if it was set apart: how far the logarithm of a lift may rise above 0."""
    alpha: float | None
    """Under alpha-lift: its order, which is above 1."""
    max_outputs: int | None
    """The most outputs that the mechanism may have; absent without such a cap."""
    epsilon_of: dict[str, float]
    """For secret columns that are bounded separately: any tighter bounds, by column."""


class Priority(Record):
    """What is revealed about the more private part of the secret, and about the rest."""

    columns: list[str]
    """The secret columns that are the more private part."""
    priority_bits: float
    """The bits that the output reveals about those columns."""
    other_bits: float
    """The bits that the output reveals about the rest of the secret."""
    holds: bool
    """Whether the output reveals no more about those columns than about the rest."""


class Measured(Disclosure):
    """A mechanism's problem, what it keeps, and what it reveals."""

    secret: list[str]
    """The columns to protect."""
    useful: list[str]
    """The columns that are released in a changed form."""
    target: list[str]
    """The columns that the release should still predict; empty if there are none."""
    access: Literal["hidden", "observed"]
    """It is observed if the mechanism reads the secret too, and hidden if it does not."""
    criterion: Criterion
    """The bound: how leakage is measured, and the most that is allowed."""
    information_bits: float
    """The bits that the output and any kept columns hold of the useful columns, or the target."""
    raw_information_bits: float
    """The bits that publishing the useful columns unchanged would keep."""
    extra_leakage_given_useful_bits: float
    """The bits about the secret that the output adds for someone who knows the useful values."""
    target_parity: float | None
    """With a target: its own parity, which whoever trains a model has too."""
    unchanged: float | None
    """When real values are released: the expected share of rows that do not change."""
    keep: list[str]
    """The columns that are published unchanged; the leakage is what the rest adds to them."""
    given: list[str]
    """The columns that a reader is assumed to know already, which are not published."""
    separately: bool
    """Whether each secret column is bounded on its own, leaving combinations unprotected."""
    earlier_releases: int
    """How many earlier releases the bound covers together with this one."""
    leakage_of: dict[str, float]
    """For secret columns that are bounded separately: each one's leakage under the criterion."""
    method: str
    """The name of the method of design, such as optimal or watchdog."""
    guarantee: Literal["table", "population"]
    """Whether the bound is for the table, or for the population that it was sampled from."""
    confidence: float | None
    """For a population: the chance, over random samples, that the design meets its bound."""
    readers: ReaderVerdicts
    """What the bound is worth against each of four kinds of reader."""
    exposed_rows: int | None
    """How many people are exposed by a rare value; None when the weights count no people."""
    whole_row: Disclosure | None
    """With kept or given columns, or separate secrets: what the whole released row reveals."""
    weighted: Disclosure | None
    """With survey weights: what is revealed in the weighted population."""
    priority: Priority | None
    """With a more private part of the secret: what is revealed about it, and about the rest."""


class Compared(Measured):
    """A mechanism's figures, beside what the useful columns reveal as they stand."""

    outputs: int
    """How many outputs can occur, counted apart for each value of any kept columns."""
    before: Exposure | None
    """What the true values reveal; absent in a joint audit, or a saved mechanism's release."""


class WrittenReports(Record):
    """The reports that were written to files."""

    report_file: str | None
    """The path of the confidential report; absent if none was written to a file."""
    public_report_file: str | None
    """The path of the report's public form; absent if none was written to a file."""


class DesignFields(Searched, Compared, WrittenReports):
    """A mechanism that was designed and certified."""

    output: str | None
    """The path that the mechanism was written to; None if it stayed in memory."""
    holds: bool
    """Whether the mechanism meets its bound, by a check that is separate from the search."""


class ReleaseFields(ReleasedRows, Compared, Searched, WrittenReports):
    """The figures of a release."""

    output: str | None
    """The path that the rows were written to; None if they stayed in memory."""
    draw: Literal["independent", "exact"]
    """Whether each row was drawn by itself, or the rows of each output were counted out first."""
    equals_table_without_secret: bool
    """Whether the release is the true useful columns, in another order."""
    codebook: str | None
    """The path that the codebook was written to; absent if none was asked for."""


class Grouping(Disclosure):
    """The columns, the groups and their certificate."""

    secret: list[str]
    """The columns to protect."""
    useful: list[str]
    """The columns that are released in a changed form."""
    keep: list[str]
    """The columns that are published unchanged; the leakage is what the rest adds to them."""
    criterion: Criterion
    """The bound: how leakage is measured, and the most that is allowed."""
    readers: ReaderVerdicts
    """What the bound is worth against each of four kinds of reader."""
    group_size: int
    """The fewest rows that a group was allowed to have."""
    groups: int
    """How many groups the rows were divided into."""
    smallest_group_rows: int
    """How many rows the smallest group has."""
    largest_group_rows: int
    """How many rows the largest group has."""
    together: list[list[str]]
    """The sets of columns that were permuted as one."""
    as_ranges: bool
    """Whether each cell is its group's range or set of values, in place of a shuffled value."""
    cut_short: bool
    """Whether Ctrl-C or the time limit ended the search, so a rerun may form other groups."""
    survey_weight: str | None
    """The column of weights for the weighted shares, if any; the bound is not weighted."""


class ColumnChange(Record):
    """How much of one column stayed."""

    name: str
    """The column's name."""
    unchanged: float
    """The share of its cells that stayed as they were."""
    near: float | None
    """For shuffled numbers and dates: the share that moved past at most a tenth of the rows."""


class AssociationChange(Record):
    """Cramer's V between two columns."""

    first: str
    """The name of one column of the pair."""
    second: str
    """The name of the other column."""
    before: float
    """Their association in the table, from 0 for none to 1."""
    after: float
    """Their association in the release, from 0 for none to 1."""


class WeightedShareChange(Record):
    """The value of a column whose weighted share moved most."""

    column: str
    """The column's name."""
    value: str
    """The value, or for numbers and dates which tenth of them."""
    before: float
    """Its share of the survey weight in the table."""
    after: float
    """Its share of the survey weight in the release."""


class SecretChange(Record):
    """The share of the cells that changed, for one secret value."""

    secret: list[str]
    """The secret value, with a cell for each secret column."""
    rows: int
    """How many rows hold it."""
    changed: float
    """The share of the useful cells of those rows that changed."""


class Changes(Record):
    """What a grouped release changed."""

    unchanged: float
    """The share of the useful cells that stayed as they were."""
    columns: list[ColumnChange]
    """For each useful column, how much of it stayed."""
    weakened: list[AssociationChange]
    """Up to 10 pairs of columns whose association fell most, worst first; empty for ranges."""
    weighted_shares: list[WeightedShareChange]
    """With a survey weight, and no ranges: each column's weighted share that moved most."""
    changed_by_secret: list[SecretChange]
    """For each secret value, how much its rows changed, which shows who bears the cost."""


class GroupedReleaseFields(ReleasedRows, Grouping, Changes, WrittenReports):
    """The figures of a release in groups."""

    output: str | None
    """The path that the rows were written to; None if they stayed in memory."""
    groups_file: str | None
    """The path of the confidential file of each row's group; absent if none was asked for."""


class Verdict(Compared):
    """Whether one mechanism meets its own bound."""

    holds: bool
    """Whether every bound holds; None for a released table that was given no bound."""
    within_sampling_noise: bool
    """Whether the bound fails only by what chance explains, which does not prove it holds."""
    failing_outputs: int
    """For one mechanism: how many outputs break a bound that applies to each output."""
    uncertified_confidence: float | None
    """The confidence that the file claims, when that cannot be certified."""


class MechanismAudit(Verdict):
    """One of several mechanisms, on its own."""

    file: str
    """The path of the mechanism's file."""


class AuditFields(Compared):
    """What one mechanism, several together, or a released table leak."""

    holds: bool | None
    """Whether every bound holds; None for a released table that was given no bound."""
    within_sampling_noise: bool | None
    """Whether the bound fails only by what chance explains, which does not prove it holds."""
    failing_outputs: int | None
    """For one mechanism: how many outputs break a bound that applies to each output."""
    uncertified_confidence: float | None
    """The confidence that the file claims, when that cannot be certified."""
    unseen_rows: float
    """How many rows were left out because a mechanism has no rule for their values."""
    alpha: float | None
    """The order at which alpha-lift was measured."""
    joint_holds: bool | None
    """Whether the bound on the mechanisms together holds; absent if none was given."""
    mechanisms: list[MechanismAudit] | None
    """In a joint audit: each mechanism's own audit, while the outer figures are joint."""
    strict: bool | None
    """For a released file with a bound: whether nothing was allowed for sampling noise."""
    columns: list[str] | None
    """For a released file: the columns that were measured."""
    left_out: list[str] | None
    """For a released file: its columns that no figure includes."""
    rows: int | None
    """For a released file: how many rows were measured."""
    copied_secret: list[str] | None
    """For a released file: the secret columns that a measured column repeats row for row."""
    groups: int | None
    """For a released file: how many combinations of kept and released cells it has."""
    empty_cells: int | None
    """For a released file: how many secret values its groups lack, summed over the groups."""
    rows_in_small_groups: int | None
    """For a released file: how many rows are in groups of fewer than 10."""
    mismatched_rows: int | None
    """For a released file: how many rows cannot have come from the table's row in that place."""
    leakage_lower_limits: dict[str, float] | None
    """For a released file: lower confidence limits on the leakage of whatever drew it."""


class EvaluateFields(Attacked):
    """What an attacker and a recipient find in a released file."""

    secret: list[str]
    """The columns that the attacks try to guess."""
    useful: list[str]
    """The true columns that the release is compared with."""
    columns: list[str]
    """The released columns that were measured."""
    rows: int
    """How many rows the table has, and so the released file too."""


class ReportFields(Record):
    """The verdict of a report."""

    output: str | None
    """The path that the page was written to; None if it stayed in memory."""
    verdict: str
    """The page's headline."""
    passes: bool
    """False when the bound fails beyond any allowed noise, or its confidence is not certified."""
    cautions: list[str]
    """The page's sentences that qualify the verdict, and may void it."""
    readers: ReaderVerdicts
    """What the bound is worth against each of four kinds of reader."""
    public: bool
    """Whether this is the public form, which leaves out all that is confidential."""


class Frequency(Record):
    """The estimated share of one value."""

    value: list[str]
    """The true value, with a cell for each counted column."""
    share: float
    """Its estimated share of the rows; if it is not identified, just one point of its range."""
    lower: float
    """The lower end of the share's confidence interval."""
    upper: float
    """The upper end of the share's confidence interval."""
    identified: bool
    """Whether the frequencies of the outputs determine this share."""
    range_lowest: float
    """The least share that fits the outputs as well as any; if identified, the estimate."""
    range_highest: float
    """The greatest share that fits the outputs as well as any; if identified, the estimate."""


class EstimateFields(Record):
    """The true values' frequencies, recovered from a release."""

    columns: list[str]
    """The columns whose true values were counted."""
    rows: int
    """How many released rows the estimate rests on."""
    unseen_rows: int
    """How many rows were left out because the codebook lacks their output."""
    confidence: float
    """The chance with which each interval is meant to cover its true share."""
    identified: bool
    """Whether the release alone determines every share, apart from sampling noise."""
    depends_on_table: bool
    """Whether the figures assume that each value's mix of secrets is as in the design's table."""
    inputs: int
    """How many of the mechanism's inputs are tied to some released row."""
    rank: int
    """The rank of the kernel on those inputs; if it is less, different tables look alike."""
    fits: bool
    """False when no table is likely to give these outputs, as with a wrong codebook."""
    frequencies: list[Frequency]
    """The estimate for each true value, in byte order of the values."""
    output: str | None
    """The path that the frequencies were written to, if they were written to a file."""


class KeyFields(Record):
    """Where a new key was written."""

    output: str
    """The path that the key was written to."""


class CurvePoint(Record):
    """What a mechanism achieves at one epsilon."""

    epsilon: float
    """The bound at this point, on the criterion's scale."""
    status: Literal["optimal", "feasible", "none"]
    """It is optimal if proven so to 1e-6, feasible if not, and none without a mechanism."""
    information_bits: float | None
    """The bits that the output and any kept columns hold of the useful columns, or the target."""
    upper_bound_bits: float | None
    """No mechanism within this point's bound keeps more bits than this."""
    reason: str | None
    """Why there is no mechanism, when the status is none. The figures are then None."""
    loss: float | None
    """With accuracy utility: the expected loss, by default the share of cells that change."""
    loss_lower_bound: float | None
    """With accuracy utility: no mechanism within the bound has a smaller expected loss."""
    unchanged: float | None
    """When real values are released: the expected share of rows that do not change."""
    outputs: int | None
    """How many outputs can occur, counted apart for each value of any kept columns."""
    leakage: dict[str, float] | None
    """The leakage under each criterion, on the scale of its epsilon; it may be infinite."""
    beliefs: list[Belief] | None
    """For each secret value, how far seeing a row can move its chance."""


class Overlay(Record):
    """A published method, or one of the papers' bounds, at each point."""

    name: str
    """The name of the method, or of the paper's result."""
    kind: Literal["method", "lower", "upper", "approximation"]
    """Whether it is a method, a lower or an upper bound, or an approximation."""
    bits: list[float | None]
    """Its bits at each point of the curve, or None where it does not apply."""
    reason: str | None
    """Why it has no value, at the first point where it has none."""


class CurveFields(Record):
    """Utility against epsilon."""

    secret: list[str]
    """The columns to protect."""
    useful: list[str]
    """The columns that are released in a changed form."""
    target: list[str]
    """The columns that the release should still predict; empty if there are none."""
    keep: list[str]
    """The columns that are published unchanged; the leakage is what the rest adds to them."""
    access: Literal["hidden", "observed"]
    """It is observed if the mechanism reads the secret too, and hidden if it does not."""
    method: str
    """The name of the method of design, such as optimal or watchdog."""
    criterion_name: str
    """The criterion that each epsilon bounds, such as lift."""
    raw_information_bits: float
    """The bits that publishing the useful columns unchanged would keep."""
    raw_epsilon: float | None
    """An epsilon, near the least, that the unchanged columns meet; None if none was found."""
    marked_epsilon: float | None
    """The epsilon that was given as one more point, and is marked; None without one."""
    points: list[CurvePoint]
    """The points of the curve, by rising epsilon."""
    overlays: list[Overlay]
    """The published methods and the papers' bounds, if they were asked for."""
    is_estimate: bool
    """Whether the curve is for a learned mechanism, so that no point is certified."""
    cut_short: bool
    """Whether Ctrl-C or the time limit ended a search; points never reached are left out."""
    notes: list[str]
    """Sentences on what was special about the problem or the curve."""
    files: list[str]
    """The paths that the curve was written to."""


class PaperBound(Record):
    """One result of the papers, on this problem."""

    name: str
    """A unique name for the result, such as l1-lower."""
    paper: str
    """The paper that it is from: chi2-disclosure, tradeoff or alpha-watchdog."""
    place: str
    """Where it is in the paper, such as Theorem 2."""
    kind: Literal["lower", "upper", "approximation", "quantity", "condition"]
    """What sort of result it is; an approximation promises neither side."""
    about: str
    """What it bounds or measures, as a short phrase."""
    unit: str
    """The unit of the value: bits, nats, outputs, epsilon, or empty for a pure number."""
    about_optimum: bool
    """Whether it speaks of this very problem's optimum, so that the two can be compared."""
    about_problem: bool
    """Whether it bears on this problem, and so is in the summary."""
    value: float | None
    """Its value, which for a condition is 1 if it holds and 0 if not; None if it does not apply."""
    reason: str | None
    """Why it does not apply; absent when it has a value."""


class BoundsFields(Searched, Compared):
    """What a design achieves, and the papers' results beside it."""

    holds: bool
    """Whether the mechanism meets its bound, by a check that is separate from the search."""
    bounds: list[PaperBound]
    """Every result of the papers, whether or not it applies to this problem."""


class Figure(Record):
    """One figure of the papers."""

    file: str
    """The name of the CSV file of its data, within the folder."""
    chart: str
    """The name of the SVG file of its chart, within the folder."""
    title: str
    """The figure's title."""
    columns: list[str]
    """The columns of the CSV file, of which the first is the horizontal axis."""


class FiguresFields(Record):
    """The papers' figures that were written."""

    output: str
    """The folder that the figures were written to."""
    page: str
    """The name of the HTML page in that folder, which shows them all."""
    figures: list[Figure]
    """The figures, each with its files."""
