"""Names for the columns of a result, in libraries that ignore the case of a name."""

import warnings
from collections.abc import Callable, Sequence

from leakbound._base._errors import LeakboundWarning


def told_apart(
    names: Sequence[str], origins: Sequence[int | None], library: str, fold: Callable[[str], object]
) -> list[str]:
    """Number each name that `library` would take for another, and warn of it.

    Args:
        names: The columns of the result.
        origins: None for each column that is not the user's own. Those give way first.
        library: For the warning.
        fold: Gives equal results for names that the library takes for one.
    """
    distinct = list(names)
    taken = set(map(fold, names))
    holders: dict[object, str] = {}
    for position in sorted(range(len(names)), key=lambda at: origins[at] is None):
        name = names[position]
        if fold(name) not in holders:
            holders[fold(name)] = name
            continue
        number = 2
        while fold(f"{name}_{number}") in taken:
            number += 1
        distinct[position] = f"{name}_{number}"
        taken.add(fold(distinct[position]))
        warnings.warn(
            f"{library} takes the names {holders[fold(name)]!r} and {name!r} for one, so the "
            f"result's column {name!r} is called {distinct[position]!r}",
            LeakboundWarning,
            stacklevel=1,
        )
    return distinct
