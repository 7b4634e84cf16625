"""Runs clang-tidy on all the C++ of the project in this folder, as BUILD compiles it.

    tidy.py BUILD CACHE [REGEX]

The sources of a unity unit are checked together, so that their headers are parsed once. They are
joined in one file, because some checks skip included files. CACHE remembers the units that were
clean. REGEX chooses the units that have a source whose path it matches.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

TIDY, COMPILER = "clang-tidy-22", "clang++-22"
ROOT = Path.cwd()
CONFIG = ROOT / ".clang-tidy"
# Any #undef makes readability-duplicate-include forget what the files before it included.
BETWEEN_FILES = "\n#undef LEAKBOUND_NEXT_FILE\n"


@dataclass(frozen=True)
class Unit:
    """Sources that are compiled together, and the file in which they are joined."""

    sources: list[Path]
    flags: list[str]
    joined: Path

    def texts(self) -> list[str]:
        return [source.read_text(encoding="utf-8") + BETWEEN_FILES for source in self.sources]

    def real_place(self, place: re.Match[str]) -> str:
        """FILE:LINE in the sources, for one in the joined file or behind a link."""
        file, line = Path(place[1]).resolve(), int(place[2])
        if file == self.joined:
            for source, text in zip(self.sources, self.texts(), strict=True):
                if line <= text.count("\n"):
                    return f"{source}:{line}"
                line -= text.count("\n")
        return f"{file}:{line}"


def read_units(build: Path) -> list[Unit]:
    """What the build compiles of the project's own sources."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = [Path(entry["file"])]
        if sources[0].parent.name == "Unity":
            sources = list(map(Path, re.findall(r'#include "(.+)"', sources[0].read_text())))
        sources = [source.resolve() for source in sources]
        if not sources[0].is_relative_to(ROOT) or sources[0].is_relative_to(build):
            continue
        words = shlex.split(entry["command"])
        flags, output = words[1 : words.index("-o")], words[words.index("-o") + 1]
        # Clang cannot read GCC's precompiled header.
        if "-Winvalid-pch" in flags:
            flags = flags[: flags.index("-Winvalid-pch")]
        flags += ["-iquote", str(sources[0].parent)]
        units.append(Unit(sources, flags, build / "tidy" / f"{output}.cpp"))
    return units


def findings(setup: bytes, cache: Path, unit: Unit) -> str:
    """What clang-tidy says against a unit, which is nothing if it is clean."""
    unit.joined.parent.mkdir(parents=True, exist_ok=True)
    unit.joined.write_text("".join(unit.texts()), encoding="utf-8")
    # This is the text of every file that is read, with its comments and macros as they stand.
    # clang-tidy defines the analyser's macro, which may decide what is included.
    expand = [COMPILER, *unit.flags, "-D__clang_analyzer__", "-w", "-E", "-frewrite-includes"]
    text = subprocess.run([*expand, unit.joined], capture_output=True)
    inputs = setup + shlex.join(unit.flags).encode() + text.stdout
    record = cache / hashlib.sha256(inputs.replace(bytes(ROOT), b"")).hexdigest()
    if text.returncode == 0 and record.exists():
        return ""
    tidy = [TIDY, "--quiet", f"--config-file={CONFIG}", str(unit.joined), "--", *unit.flags]
    result = subprocess.run([*tidy, "-fno-caret-diagnostics"], capture_output=True, text=True)
    if result.returncode != 0:
        said = result.stdout + result.stderr + f"{TIDY} failed on {unit.sources[0].parent}\n"
        return re.sub(r"(?m)^(/[^:\n]+):(\d+)", unit.real_place, said)
    # A header that was edited meanwhile may have been checked in another state.
    if subprocess.run([*expand, unit.joined], capture_output=True).stdout == text.stdout:
        record.touch()
    return ""


def main(build: str, cache: str, chosen: str = "") -> None:
    """Prints the findings, and fails if there are any."""
    units = read_units(Path(build).resolve())
    tracked = subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()
    covered = {source for unit in units for source in unit.sources}
    if missed := [name for name in tracked if ROOT / name not in covered]:
        sys.exit(f"{build} does not compile these, so they cannot be checked: {' '.join(missed)}")
    units = [unit for unit in units if any(re.search(chosen, str(each)) for each in unit.sources)]
    if not units:
        sys.exit(f"No source matches '{chosen}'.")
    # The longest first, so that the cores finish together.
    units.sort(key=lambda unit: -sum(map(len, unit.texts())))

    Path(cache).mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY, "--version"])
    check = partial(
        findings, version + CONFIG.read_bytes() + Path(__file__).read_bytes(), Path(cache)
    )
    failed = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for said in filter(None, pool.map(check, units)):
            print(said, end="", flush=True)
            failed += 1
    print(f"clang-tidy: {len(units) - failed} of {len(units)} units are clean")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
