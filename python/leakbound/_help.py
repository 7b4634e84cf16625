"""Shows a function's keywords to help() and to completion, which cannot see into **options."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from leakbound._calls._keywords import all_keywords

Function = TypeVar("Function", bound=Callable[..., Any])

# Where Python takes more than the command does, or takes it in another form.
_OWN_HELP = {
    "secret": "The columns to protect: a name, or a list of names",
    "matrix": "In place of a table: P(S,Y), with a row for each secret value; an array, nested "
    "lists, a pandas frame with its labels, or a path",
    "bins": 'Cut numbers or dates at these edges, each of which starts a bin: {"age": [30, 50]}',
    "bin_width": 'Bins of this width: {"age": 10}; for dates "7d", "1w", "6m", "1q" or "5y"',
    "quantiles": 'This many bins of nearly equal size: {"age": 5}',
    "missing": 'These cells and the empty one are one category: ["?", "NA"] in every column, or '
    '{"job": ["?"]}',
    "pool_below": "Pool values, or merge bins, that fewer rows hold: 5 in every column but the "
    'secret, or {"job": 5}',
    "order": 'The steps of a column that is not numeric: {"grade": ["low", "high"]}; implies '
    "distance",
    "costs": "The loss: {(from, to): cost}, or a frame or file with from, to and cost; other moves "
    "are forbidden",
    "together": 'Permute these columns as one: ["town", "region"], or a list of such lists',
    "rename": 'New names by position, from 1: {3: "job"}',
    "released": "A frame or file made by any tool, with a row for each row of the table",
    "reverse_channel": "For singular-vector: P(U|U') as two rows, when the adversary sees only U'",
    "time_limit": "Stops the search after this many seconds; results may then vary",
    "key": "With `id` and a saved mechanism: the path of a key, for the same output for a person "
    "each time",
}


def option_types(function: Callable[..., Any]) -> dict[str, Any]:
    """By keyword, the types that the function's ``**options: Unpack[...]`` declares."""
    annotation = function.__annotations__.get("options")
    if isinstance(annotation, str):
        annotation = eval(annotation, function.__globals__)
    return dict(get_args(annotation)[0].__annotations__) if annotation else {}


def with_keywords(command: str) -> Callable[[Function], Function]:
    """Add each option to the signature, and its line of the command's help to the docstring."""

    def decorate(function: Function) -> Function:
        declared = all_keywords()[command]
        types = option_types(function)
        keywords = [keyword for keyword in declared if keyword in types]
        lines = [inspect.getdoc(function) or "", "", "Other Parameters", "----------------"]
        for keyword in keywords:
            text = _OWN_HELP.get(keyword) or " ".join(declared[keyword].help.split())
            lines += [keyword, textwrap.indent(textwrap.fill(text + ".", 76), "    ")]
        function.__doc__ = "\n".join(lines)

        signature = inspect.signature(function)
        parameters = [
            parameter.replace(annotation=parameter.empty)
            for parameter in signature.parameters.values()
            if parameter.kind is not parameter.VAR_KEYWORD
        ] + [
            inspect.Parameter(
                keyword,
                inspect.Parameter.KEYWORD_ONLY,
                default=None if declared[keyword].placeholder else False,
            )
            for keyword in keywords
        ]
        vars(function)["__signature__"] = inspect.Signature(parameters)
        return function

    return decorate
