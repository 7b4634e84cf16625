"""An output that replaces a file or a folder is open to the same readers, ACLs included."""

import errno
import os
import struct
import subprocess
import sys
from pathlib import Path

import leakbound
import pytest
from harness import STAFF, run

ACCESS = "system.posix_acl_access"
DEFAULT = "system.posix_acl_default"
NOBODY = 65534
OUTPUTS = ["out.csv", "out.parquet", "out"]


def acl(*, reader, group=0):
    """As Linux stores it: the owner, one named reader, the group, the mask and the others."""
    unnamed = 2**32 - 1
    entries = [(1, 7, unnamed), (2, 5, reader), (4, group, unnamed), (16, 5, unnamed)]
    entries.append((32, 0, unnamed))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)


def set_acl(path, kind, value):
    try:
        os.setxattr(path, kind, value)
    except OSError as error:
        if error.errno != errno.EOPNOTSUPP:
            raise
        pytest.skip("the file system has no ACLs")


def permissions(path):
    acls = {kind: os.getxattr(path, kind) for kind in {ACCESS, DEFAULT} & {*os.listxattr(path)}}
    return os.stat(path).st_mode & 0o7777, acls


def write(output):
    by = {} if "." in output else {"partition_by": "site"}
    leakbound.count(STAFF, columns=["site", "job"], output=output, **by)


@pytest.mark.parametrize("output", OUTPUTS)
def test_an_acl_is_kept(output):
    write(output)
    set_acl(output, ACCESS, acl(reader=1234))
    set_acl(".", DEFAULT, acl(reader=4321))
    old = os.stat(output).st_ino
    write(output)
    assert os.stat(output).st_ino != old
    assert permissions(output) == (0o750, {ACCESS: acl(reader=1234)})


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_replacement_inherits_no_acl_that_the_old_one_lacked(output):
    write(output)
    os.chmod(output, 0o750)
    set_acl(".", DEFAULT, acl(reader=4321))
    write(output)
    for path in (output, *Path(output).rglob("*")):
        assert permissions(path)[1] == {}
    assert permissions(output)[0] == 0o750


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_new_output_inherits_as_any_file_does(output):
    set_acl(".", DEFAULT, acl(reader=4321))
    write(output)
    if "." in output:
        Path("usual").touch()
    else:
        Path("usual").mkdir()
    assert permissions(output) == permissions("usual")
    assert ACCESS in permissions(output)[1]


def test_the_files_of_a_folder_inherit_its_default_acl():
    write("out")
    set_acl("out", DEFAULT, acl(reader=1234))
    write("out")
    assert permissions("out")[1] == {DEFAULT: acl(reader=1234)}
    assert {os.getxattr(part, ACCESS) for part in Path("out").iterdir()} == {acl(reader=1234)}


def test_a_key_is_its_owners_alone_under_a_default_acl():
    set_acl(".", DEFAULT, acl(reader=4321, group=5))
    run("key -o key")
    # The group bits are the mask, so no entry of the inherited ACL grants anything.
    assert permissions("key")[0] == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another group")
def test_a_group_that_cannot_be_kept_passes_on_no_rights():
    Path("out.csv").touch()
    os.chown("out.csv", NOBODY, 4321)
    set_acl("out.csv", ACCESS, acl(reader=1234, group=5))
    os.chmod(".", 0o777)
    replace = f"""
import os
from leakbound import _core
os.setgroups([])
os.setgid({NOBODY})
os.setuid({NOBODY})
_core.OutputFile(b"out.csv", False).commit()
"""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", replace], env=env, check=True)
    assert os.stat("out.csv").st_gid == NOBODY
    assert permissions("out.csv") == (0o750, {ACCESS: acl(reader=1234, group=0)})
