"""The command ``leakbound``: the native one, with more formats."""

import os
import signal
import sys
import warnings


class _WithoutPandas:
    """pyarrow loads pandas, if it can, only to ask whether a value is one of pandas' own."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname == "pandas":
            raise ModuleNotFoundError("the command does without pandas", name=fullname)


def main() -> int:
    """Run the command line of this process, and return its exit status."""
    # Until the core installs its own handler, Ctrl-C should end the process without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Standard error is for the command's own messages.
    warnings.simplefilter("ignore")
    sys.meta_path.insert(0, _WithoutPandas())

    from leakbound import _core
    from leakbound.formats import _files

    return _core.main([b"leakbound", *map(os.fsencode, sys.argv[1:])], _files.Files())


if __name__ == "__main__":
    sys.exit(main())
