"""The process that does the tasks. It reads one a line, and answers in lines of JSON."""

import json
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from typing import Any

from leakbound._base._errors import Error
from leakbound._base._slow_import import keep_pandas_out
from leakbound._studio.work._messages import message_of
from leakbound._studio.work._opening import open_table
from leakbound._studio.work._previews import estimate_curve, rank, try_release
from leakbound._studio.work._releases import make_release

_TASKS: dict[str, Callable[..., dict[str, Any]]] = {
    "open": open_table,
    "rank": rank,
    "trial": try_release,
    "curve": estimate_curve,
    "release": make_release,
}


def _say(**answer: object) -> None:
    print(json.dumps(answer, allow_nan=False), flush=True)


def main() -> None:
    """Do tasks until the studio closes the pipe."""
    warnings.simplefilter("ignore")
    keep_pandas_out()
    for line in sys.stdin:
        task = json.loads(line)
        try:
            # The files then have plain names in messages, reports and commands.
            os.chdir(task["folder"])
            _say(result=_TASKS[task["kind"]](lambda stage: _say(stage=stage), **task["arguments"]))
        except (Error, OSError) as error:
            _say(refusal=message_of(str(error)))
        except MemoryError:
            _say(refusal=["There is not enough memory for this table."])
        except Exception as error:
            traceback.print_exc()
            _say(refusal=[f"The studio failed with {type(error).__name__}: {error}"])


if __name__ == "__main__":
    main()
