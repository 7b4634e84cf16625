"""The files that each format version wrote. They are added to, and never written again."""

import hashlib
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import read_table

VERSIONS = sorted(Path(__file__).parent.glob("version*"))
MECHANISMS = sorted(path for folder in VERSIONS for path in folder.glob("mechanisms/*.json"))


@dataclass(frozen=True)
class StoredRelease:
    """A line of releases.csv: what a mechanism made of a table, under the test key."""

    mechanism: Path
    table: Path
    flags: list[str]
    sha256: str

    def copy_of_key(self):
        """A release writes its record beside the key."""
        return shutil.copy(self.table.parent / "test.key", "test.key")

    def assert_is(self, released):
        assert hashlib.sha256(released).hexdigest() == self.sha256

    def __str__(self):
        return " ".join([self.table.parent.name, self.mechanism.stem, self.table.stem])


RELEASES = [
    StoredRelease(
        folder / "mechanisms" / f"{line['mechanism']}.json",
        folder / line["table"],
        shlex.split(line["flags"]),
        line["sha256"],
    )
    for folder in VERSIONS
    for line in read_table(folder / "releases.csv")
]

each_release = pytest.mark.parametrize("stored", RELEASES, ids=str)
# Keys' records and codebooks have not changed since the first version.
each_version = pytest.mark.parametrize("folder", VERSIONS[:1], ids=lambda folder: folder.name)
