"""The parts that results are made of. docs/commands.md says what each field means."""

from typing import Any, Literal

from leakbound._results._record import Record


class Detected(Record):
    """What was guessed about a file's layout."""

    path: str
    separator: str
    encoding: str
    compression: str
    skipped_lines: int
    empty_rows: int
    notes: list[str]


class Criterion(Record):
    """A bound: how leakage is measured, and the most that is allowed."""

    name: str
    epsilon: float
    epsilon_lower: float | None
    epsilon_upper: float | None
    alpha: float | None
    max_outputs: int | None


class Belief(Record):
    """The chance of one secret value beforehand, and its range over what can be seen."""

    secret: list[str]
    given: list[str] | None
    prior: float
    lowest: float
    highest: float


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


class RankedColumn(Exposure):
    """One column on its own. One with too many values has only the first two fields."""

    column: str
    identifies_rows: bool


class ValueRisk(Record):
    """What one useful value reveals."""

    value: list[str]
    probability: float
    leakage: dict[str, float]
    raised_secret: list[str]
    posterior: float


class Priority(Record):
    """What is revealed about the more private part of the secret, and about the rest."""

    columns: list[str]
    priority_bits: float
    other_bits: float
    holds: bool


class Realised(Record):
    """What the groups of one release show, as drawn."""

    leakage: dict[str, float]
    groups: int
    smallest_group_rows: int


class Frequency(Record):
    """The estimated share of one value."""

    value: list[str]
    share: float
    lower: float
    upper: float
    identified: bool
    range_lowest: float
    range_highest: float


class PaperBound(Record):
    """One result of the papers, on this problem."""

    name: str
    paper: str
    place: str
    kind: Literal["lower", "upper", "approximation", "quantity", "condition"]
    about: str
    unit: str
    about_optimum: bool
    value: float | None
    reason: str | None
    """Why there is no value."""


class Figure(Record):
    """One figure of the papers."""

    file: str
    chart: str
    title: str
    columns: list[str]


class Measured(Disclosure):
    """A mechanism's problem, what it keeps, and what it reveals."""

    secret: list[str]
    useful: list[str]
    keep: list[str]
    target: list[str]
    access: Literal["hidden", "observed"]
    criterion: Criterion
    method: str
    guarantee: Literal["table", "population"]
    confidence: float | None
    information_bits: float
    """I(Y;U), or I(T;U) with a target."""
    raw_information_bits: float
    """The same for the columns as they stand."""
    extra_leakage_given_useful_bits: float
    unchanged: float | None
    """When real values are released: the expected share of rows that do not change."""
    whole_row: Disclosure | None
    weighted: Disclosure | None
    priority: Priority | None


class Compared(Measured):
    """The same, beside what the useful columns reveal as they stand."""

    before: Exposure | None


class MechanismAudit(Compared):
    """One of several mechanisms, on its own."""

    file: str
    holds: bool
    within_sampling_noise: bool
    uncertified_confidence: float | None
    failing_outputs: int
    outputs: int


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
    """The same, and how the search went."""

    cut_short: bool | None
    details: dict[str, Any] | None


class CurvePoint(Record):
    """What a certified mechanism achieves at one epsilon."""

    epsilon: float
    status: Literal["optimal", "feasible", "none"]
    reason: str | None
    """Why there is no mechanism, when the status is "none". The fields below are then None."""
    information_bits: float | None
    upper_bound_bits: float | None
    loss: float | None
    loss_lower_bound: float | None
    unchanged: float | None
    outputs: int | None
    leakage: dict[str, float] | None
    beliefs: list[Belief] | None


class Overlay(Record):
    """A published method, or one of the papers' bounds, at each point."""

    name: str
    kind: Literal["method", "lower", "upper", "approximation"]
    bits: list[float | None]
    reason: str | None
    """Why it has no value, at the first point where it has none."""
