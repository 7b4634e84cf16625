"""The command ``leakbound``: the native one, with more formats and the studio."""

import os
import signal
import sys
import warnings

from leakbound._base._slow_import import keep_pandas_out


def main() -> int:
    """Run the command line of this process, and return its exit status."""
    # Until the core installs its own handler, Ctrl-C should end the process without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Standard error is for the command's own messages.
    warnings.simplefilter("ignore")
    keep_pandas_out()

    if sys.argv[1:2] == ["studio"]:
        from leakbound._studio import _command

        return _command.main(sys.argv[2:])

    from leakbound import _core
    from leakbound.formats import _files

    return _core.main([b"leakbound", *map(os.fsencode, sys.argv[1:])], _files.Files())


if __name__ == "__main__":
    sys.exit(main())
