"""Commands whose outputs repeat byte for byte, so that a whole one can be told from any other."""

from pathlib import Path

from harness import PROBLEM, STAFF, run
from sweep import Sweep

KEYED = "--mechanism m.json --key k --id id --threads 1"
SIDE_FILES = "--save-mechanism out/m.json --codebook out/codebook.csv"
RELEASE = f"release {STAFF} {KEYED} -o out/released.csv {SIDE_FILES}"
# Each command, and the files that it finds there. Its other outputs are new.
COMMANDS = {
    "release": (f"{RELEASE} --public-report out/p.html", ["m.json", "p.html", "released.csv"]),
    # Ranges are not drawn, so they repeat.
    "groups": (
        f"release {PROBLEM} --group-size 10 --as-ranges --threads 1 -o out/released.csv "
        "--save-groups out/groups.csv",
        ["groups.csv", "released.csv"],
    ),
    "design": (f"design {PROBLEM} -o out/m.json --report out/r.html --curve-points 0", ["m.json"]),
    "count": (f"count {STAFF} --columns sex,job -o out/counts.csv.gz", ["counts.csv.gz"]),
    "report": (f"report {STAFF} --mechanism m.json --public -o out/p.html", ["p.html"]),
    "estimate": ("estimate first.csv --mechanism m.json -o out/e.csv", ["e.csv"]),
    "curve": (
        f"curve {PROBLEM} --epsilons 0.1 -o out/c.csv --save-mechanism out/m.json",
        ["c.csv"],
    ),
}


def prepare_keyed_release():
    """The key's record is begun too, so that a later release does not write it."""
    run(f"design {PROBLEM} -o m.json")
    run("key -o k")
    run(f"release {STAFF} {KEYED} -o first.csv")
    return Path("first.csv").read_bytes()


def sweep_of(name, lacks):
    line, old = COMMANDS[name]
    return Sweep(line, dict.fromkeys(old, b""), lacks)
