"""The trade-off between epsilon and utility."""

import os
from collections.abc import Sequence
from typing import Literal, Unpack, cast

from leakbound import _core
from leakbound._errors import InputError
from leakbound._help import with_keywords
from leakbound._options import BoundedOptions, DistributionOptions, PathLike, TableLike
from leakbound._paths import save_text
from leakbound._records import Belief
from leakbound._result import Record
from leakbound._results import TableResult
from leakbound._run import Memory, Outcome, run

_ENDINGS = [".csv", ".svg", ".html"]
_FRAME_PIXELS = 680


class CurveOptions(BoundedOptions, DistributionOptions, total=False):
    """The keywords of `curve`."""

    points: int | None
    max_epsilon: float | None
    epsilons: Sequence[float] | None
    show_methods: bool
    show_bounds: bool
    save_mechanism: PathLike | None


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


class Curve(TableResult):
    """Utility against epsilon: as `points`, as the frame `table`, and in a notebook as a chart."""

    __module__ = "leakbound"

    _texts: dict[str, str]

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
    cut_short: bool
    notes: list[str]
    files: list[str]

    def __init__(self, outcome: Outcome) -> None:
        """Not for direct use: see `curve`."""
        texts = {ending: outcome.outputs["output" + ending] for ending in _ENDINGS}
        super().__init__(outcome.fields, outcome.summary, outcome.frame())
        vars(self)["_texts"] = texts
        self._made_from(outcome.inputs)

    @property
    def svg(self) -> str:
        """The chart, as the text that `save` writes to a .svg file."""
        return self._texts[".svg"]

    @property
    def html(self) -> str:
        """The page, as the text that `save` writes to a .html file."""
        return self._texts[".html"]

    def save(self, path: PathLike) -> None:
        """Write the points as .csv, the chart as .svg, or both as .html, by the ending.

        The .csv and the .html disclose P(S|y), so only their owner can read them.
        """
        name = self._inputs.output_path("path", path)
        ending = os.path.splitext(name)[1].lower()
        text = self._texts.get(".html" if ending == ".htm" else ending)
        if text is None:
            raise InputError(
                f"cannot write a curve to {name!r}; the name must end in .csv, .svg or .html"
            )
        save_text(name, text, confidential=ending != ".svg")

    def _repr_html_(self) -> str:
        return _core.framed_page(self.html, "Utility against epsilon", _FRAME_PIXELS)

    def _repr_svg_(self) -> str:
        return self.svg


@with_keywords("curve")
def curve(
    table: TableLike = None,
    *,
    output: PathLike | Sequence[PathLike] | None = None,
    **options: Unpack[CurveOptions],
) -> Curve:
    """Find what each epsilon costs, to help choose one.

    >>> found = leakbound.curve(frame, secret="sex", useful="job")
    >>> [(point.epsilon, point.information_bits) for point in found.points]
    >>> found.save("curve.svg")

    Parameters
    ----------
    table
        A frame (pandas, Polars, pyarrow, DuckDB) or a path. `matrix` can take its place.
    output
        A path, or several, ending in .csv, .svg or .html. `Curve.save` can write them later.
    """
    if isinstance(cast(object, options.get("epsilon")), list | tuple):
        raise TypeError("epsilon is one number, which is marked; give several as epsilons")
    paths = list(output) if isinstance(output, list | tuple) else [] if output is None else [output]
    outputs = [*paths, Memory(), *(Memory(ending) for ending in _ENDINGS)]
    return Curve(run("curve", {"table": table, "output": outputs, **options}))
