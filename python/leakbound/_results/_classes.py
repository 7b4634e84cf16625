"""What each function returns. docs/reference.md says what each field means."""

import html
import os
from typing import Any, Self

from leakbound import _core
from leakbound._base._errors import InputError
from leakbound._base._inputs import Inputs
from leakbound._base._paths import save_text
from leakbound._base._values import PathLike
from leakbound._results._fields import (
    AuditFields,
    BoundsFields,
    CountFields,
    CurveFields,
    EstimateFields,
    EvaluateFields,
    FiguresFields,
    GroupedReleaseFields,
    InspectFields,
    KeyFields,
    ProtectFields,
    ReportFields,
    TablesRead,
    Warned,
)

# The heights of the frames in which a notebook shows these pages.
_CURVE_PIXELS = 680
_REPORT_PIXELS = 760


class Summarised(Warned):
    """Fields with a summary, which ``str()`` gives."""

    _summary: str
    _inputs = Inputs()

    def __init__(self, fields: dict[str, Any], summary: str) -> None:
        super().__init__(fields)
        vars(self)["_summary"] = summary

    def _made_from(self, inputs: Inputs) -> Self:
        """Remember the files that `save` must not replace."""
        vars(self)["_inputs"] = inputs
        return self

    def __str__(self) -> str:
        return self._summary.rstrip("\n")

    def __repr__(self) -> str:
        headline = " ".join(self._summary.partition("\n\n")[0].split())
        return f"<leakbound.{type(self).__name__}: {headline}>"

    def _with_warnings(self) -> str:
        return "\n".join([str(self), *(f"- Warning: {line}" for line in self.warnings)])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._with_warnings())

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading a user's dollar signs as mathematics.
        return (
            '<pre class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap">'
            f"{html.escape(self._with_warnings())}</pre>"
        )


class Result(Summarised, TablesRead):
    """What a command found. ``str()`` gives its summary, and ``to_dict()`` its fields."""


class HoldsMechanism:
    """What the core can take as a certified mechanism."""

    _native: _core.Mechanism


class Inspection(Result, InspectFields):
    """What columns reveal as they stand.

    With `useful` it has their figures. Without, it has only `secret`, `alpha` and `columns`.
    """

    __module__ = "leakbound"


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


class Count(TableResult, CountFields):
    """How often each combination of some columns occurs, as `table`."""

    __module__ = "leakbound"


class GroupedRelease(TableResult, GroupedReleaseFields):
    """Rows that were released in groups, as `table`, and the figures of that release."""

    __module__ = "leakbound"


class Protection(TableResult, ProtectFields):
    """The rows that `protect` released, as `table`, and what it chose.

    It also has the fields of a `GroupedRelease` or of a `Release`, as `way` says.
    """

    __module__ = "leakbound"


class Audit(Result, AuditFields):
    """What one mechanism, several together, or a released table leak.

    It is true when `holds` is. A field that does not apply to the kind of audit is None.
    """

    __module__ = "leakbound"

    def __bool__(self) -> bool:
        # Otherwise `assert leakbound.audit(...)` would pass whatever was found.
        return bool(self.holds)


class Evaluation(Result, EvaluateFields):
    """What boosted trees found in a release. An attack is a floor, and no proof."""

    __module__ = "leakbound"


class Estimate(TableResult, EstimateFields):
    """The true values' frequencies, recovered from a release. `table` has them too."""

    __module__ = "leakbound"


class Bounds(Result, BoundsFields):
    """What a design achieves, and the papers' results beside it."""

    __module__ = "leakbound"


class Key(Result, KeyFields):
    """Where a new key was written."""

    __module__ = "leakbound"


class Figures(Result, FiguresFields):
    """The papers' figures that were written."""

    __module__ = "leakbound"


class Curve(TableResult, CurveFields):
    """Utility against epsilon: as `points`, as the frame `table`, and in a notebook as a chart."""

    __module__ = "leakbound"

    _texts: dict[str, str]

    def __init__(
        self, fields: dict[str, Any], summary: str, table: Any, texts: dict[str, str]
    ) -> None:
        """Not for direct use: see `curve`."""
        super().__init__(fields, summary, table)
        vars(self)["_texts"] = texts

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
        return _core.framed_page(self.html, "Utility against epsilon", _CURVE_PIXELS)

    def _repr_svg_(self) -> str:
        return self.svg


class Report(Result, ReportFields):
    """One HTML page that needs no script and no network. A notebook shows it inline.

    Unless it is `public` it is as confidential as the table, and so is a notebook that shows it.
    """

    __module__ = "leakbound"

    _html: str

    def __init__(self, fields: dict[str, Any], summary: str, html: str) -> None:
        """Not for direct use: see `report`."""
        super().__init__(fields, summary)
        vars(self)["_html"] = html

    @property
    def html(self) -> str:
        """The text that `save` writes."""
        return self._html

    def save(self, path: PathLike) -> None:
        """Write the page, whole or not at all. Only its owner can read the full form."""
        name = self._inputs.output_path("path", path)
        if os.path.splitext(name)[1].lower() not in ("", ".html", ".htm"):
            raise InputError(f"a report is an HTML page, so {name!r} must end in .html")
        save_text(name, self._html, confidential=not self.public)

    def __eq__(self, other: object) -> bool:
        return self._html == other._html if isinstance(other, Report) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._html)

    def _repr_html_(self) -> str:
        return _core.framed_page(self._html, self.verdict, _REPORT_PIXELS)
