"""Adds the licences of all that a repaired wheel holds to its unpacked .dist-info folder.

The texts come from the packages that the wheel was built from, so they cannot go out of date.
"""

import hashlib
import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

# The terms on which the wheel passes on each Debian source package's code. A library that is not
# here stops the build: it may be under the GPL alone, which Clp's licence cannot be combined with.
TERMS = {
    "bzip2": ["bzip2-1.0.6"],
    "cli11": ["BSD-3-Clause"],
    "clp": ["EPL-1.0"],
    "coinutils": ["EPL-1.0"],
    "dmlc-core": ["Apache-2.0", "BSD-2-Clause", "Zlib"],
    "eigen3": ["MPL-2.0", "BSD-3-Clause", "Apache-2.0"],
    "fmtlib": ["MIT"],
    "gcc": ["GPL-3.0-or-later WITH GCC-exception-3.1", "LGPL-2.1-or-later"],
    "gmp": ["LGPL-3.0-or-later"],
    "highway": ["Apache-2.0"],
    "lapack": ["BSD-3-Clause"],
    "libsodium": ["ISC", "BSD-2-Clause", "CC0-1.0"],
    "libzstd": ["BSD-3-Clause", "MIT"],
    "mpfr4": ["LGPL-3.0-or-later"],
    "nlohmann-json3": ["MIT"],
    "utf8proc": ["MIT", "Unicode-DFS-2015"],
    "xgboost": ["Apache-2.0"],
    "zlib": ["Zlib"],
}
HEADER_ONLY = ["libcli11-dev", "libeigen3-dev", "nlohmann-json3-dev"]
COMMON_TEXTS = Path("/usr/share/common-licenses")
# Some copyright files name these without a path, and the LGPL 3 is a supplement to the GPL 3.
ALWAYS_NEEDED = {"Apache-2.0", "GPL-3", "LGPL-2.1", "LGPL-3", "MPL-2.0"}

PREFACE = """\
This wheel holds the software below. The files beside this one give each part's copyright and
licence; where they point to /usr/share/common-licenses, read the folder common-licenses here.

The libraries in leakbound.libs are the builds of {system},
changed only in the names and paths by which they are loaded. Each is linked dynamically, and can
be replaced by a compatible build under the same file name. The other parts are compiled into
leakbound/_core. Each part's source code, under its own licence, is fetched by the command shown,
which for apt-get must run on that system.
"""


@dataclass(frozen=True)
class Part:
    """Someone else's software in the wheel."""

    name: str
    terms: list[str]
    text: str
    source_command: str


def debian_part(package: str) -> Part:
    """What dpkg knows of an installed package."""
    fields = "${source:Package} ${source:Version}\n"
    answer = subprocess.check_output(["dpkg-query", "-W", "-f", fields, package], text=True)
    source, version = answer.split()[:2]
    name = re.sub(r"^gcc-\d+$", "gcc", source)
    notice = Path("/usr/share/doc", package.partition(":")[0], "copyright")
    if name not in TERMS:
        sys.exit(
            f"The wheel would bundle {package}, whose licence has not been checked. Read "
            f"{notice}, and if it fits, add '{name}' to {__file__}."
        )
    if not notice.exists():
        sys.exit(f"{notice} is missing. Restore it: sudo apt-get install --reinstall {package}")
    text = notice.read_text(encoding="utf-8")
    return Part(name, TERMS[name], text, f"apt-get source {source}={version}")


def nanobind_parts() -> list[Part]:
    """nanobind, and the hash map that comes with it, whose licence heads its source."""
    nanobind = metadata.distribution("nanobind")
    command = f"pip download --no-binary nanobind nanobind=={nanobind.version}"
    own_text = nanobind.read_text("licenses/LICENSE")
    if own_text is None:
        sys.exit("nanobind was installed without its licence.")
    header = Path(str(nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h")))
    comment = header.read_text(encoding="utf-8").partition("*/")[0]
    map_text = re.sub(r"(?m)^[/ ]\*+ ?", "", comment).strip() + "\n"
    return [
        Part("nanobind", ["BSD-3-Clause"], own_text, command),
        Part("robin-map", ["MIT"], map_text, command),
    ]


def package_of(library: Path) -> str:
    """The package that a bundled library was copied from.

    auditwheel puts the start of the original's SHA-256 in the copy's name. Its own bill of
    materials is not enough: it leaves out what dpkg lists under /lib rather than /usr/lib.
    """
    marked_stem, _, suffix = library.name.partition(".")
    stem, _, mark = marked_stem.rpartition("-")
    search = ["dpkg-query", "--search", f"*/{stem}.{suffix}"]
    for line in subprocess.run(search, capture_output=True, text=True).stdout.splitlines():
        package, _, path = line.partition(": ")
        if hashlib.sha256(Path(path).read_bytes()).hexdigest().startswith(mark):
            return package
    sys.exit(f"{library.name} does not come from a system package, so its licence is unknown.")


def write_texts(folder: Path, parts: list[Part]) -> None:
    """Writes each part's notice, the standard texts that they point to, and a list of them all."""
    (folder / "common-licenses").mkdir(parents=True)
    listing = PREFACE.format(system=platform.freedesktop_os_release()["PRETTY_NAME"])
    common = set(ALWAYS_NEEDED)
    for part in parts:
        (folder / f"{part.name}.txt").write_text(part.text, encoding="utf-8")
        common.update(re.findall(r"common-licenses/([\w.-]*\w)", part.text))
        listing += f"\n{part.name}: {', '.join(part.terms)}\n    {part.source_command}\n"
    for name in common:
        (folder / "common-licenses" / name).write_bytes((COMMON_TEXTS / name).read_bytes())
    (folder / "README.txt").write_text(listing, encoding="utf-8")


def declare(dist_info: Path, parts: list[Part]) -> None:
    """Makes the metadata, which licence scanners read, cover the bundled parts too."""
    path, licences = dist_info / "METADATA", dist_info / "licenses"
    terms = sorted({term for part in parts for term in part.terms} - {"MIT"})
    files = sorted(file for file in licences.glob("bundled/**/*") if file.is_file())
    fields = "License-Expression: " + " AND ".join(["MIT", *terms]) + "\n"
    fields += "".join(f"License-File: {file.relative_to(licences)}\n" for file in files)
    before, found, after = path.read_text(encoding="utf-8").partition("License-Expression: MIT\n")
    if not found:
        sys.exit(f"{path} does not declare the MIT licence.")
    path.write_text(before + fields + after, encoding="utf-8")


def main(dist_info: Path) -> None:
    """Adds the texts under licenses/bundled, and declares them."""
    packages = [package_of(library) for library in dist_info.parent.glob("leakbound.libs/*")]
    found = [debian_part(package) for package in packages + HEADER_ONLY]
    by_name = {part.name: part for part in found + nanobind_parts()}
    parts = [by_name[name] for name in sorted(by_name)]
    write_texts(dist_info / "licenses/bundled", parts)
    declare(dist_info, parts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
