"""The HTML report."""

import os
from typing import Any, Unpack

from leakbound import _core
from leakbound._errors import InputError
from leakbound._help import with_keywords
from leakbound._mechanism import Mechanism
from leakbound._options import PathLike, ReportOptions, TableLike
from leakbound._paths import save_text
from leakbound._result import Result
from leakbound._run import Memory, run
from leakbound._values import path_text

_FRAME_PIXELS = 760


class Report(Result):
    """One HTML page that needs no script and no network. A notebook shows it inline.

    Unless it is `public` it is as confidential as the table, and so is a notebook that shows it.
    """

    __module__ = "leakbound"

    verdict: str
    """The page's headline."""
    passes: bool
    """False when the bound fails, or its confidence is not certified."""
    cautions: list[str]
    """The page's sentences that qualify the verdict, and may void it."""
    public: bool
    output: str | None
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
        return _core.framed_page(self._html, self.verdict, _FRAME_PIXELS)


@with_keywords("report")
def report(
    table: TableLike = None,
    mechanism: Mechanism | PathLike | None = None,
    *,
    output: PathLike | None = None,
    **options: Unpack[ReportOptions],
) -> Report:
    """Make a page for whoever signs off a release: the verdict, the risks and the certificate.

    A bound that fails raises nothing: the page says so, and the result's `passes` is False.

    >>> leakbound.report(frame, mechanism).save("report.html")

    Parameters
    ----------
    table
        A frame, or a path, to check the mechanism on. By default, the counts that it stores.
    mechanism
        A Mechanism or its file. A Mechanism may also be the only argument.
    output
        A path to save the page to as well.
    """
    if isinstance(table, Mechanism) and not isinstance(mechanism, Mechanism):
        table, mechanism = mechanism, table
    if mechanism is None:
        raise InputError(
            "report needs a mechanism. To design one and report on it, type: "
            "leakbound.design(table, secret=..., useful=..., epsilon=...).report(table)"
        )
    path = None if output is None else path_text("output", output)
    outcome = run(
        "report", {"table": table, "mechanism": mechanism, "output": Memory(".html"), **options}
    )
    made = Report({**outcome.fields, "output": path}, outcome.summary, outcome.outputs["output"])
    made._made_from(outcome.inputs)
    if path is not None:
        made.save(path)
    return made
