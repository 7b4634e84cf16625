"""The checks that scripts/lint runs, each on a small project in which a fault is planted."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT

PROJECT = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.22)
        project(small LANGUAGES CXX)
        set(CMAKE_CXX_STANDARD 20)
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        foreach(name Eigen3::Eigen PkgConfig::leakbound_native fmt::fmt Threads::Threads
            nlohmann_json::nlohmann_json)
          add_library(${name} INTERFACE IMPORTED)
        endforeach()
        include(cmake/layers.cmake)
        add_library(leakbound)
        add_subdirectory(src)
    """,
    "src/CMakeLists.txt": "leakbound_add_layer(base)\nleakbound_add_layer(model USES base)\n",
    "cmake/layers.cmake": (ROOT / "cmake/layers.cmake").read_text(),
    ".clang-tidy": (ROOT / ".clang-tidy").read_text(),
    "include/leakbound/all.h": "#pragma once\nnamespace leakbound {\nint high();\n}\n",
    "src/base/low.h": "#pragma once\nnamespace leakbound {\nint low();\n}\n",
    "src/base/first.cpp": '#include "base/low.h"\nint leakbound::low() { return 1; }\n',
    "src/base/second.cpp": '#include "base/low.h"\n#include "leakbound/all.h"\n',
    "src/model/high.h": '#include "base/low.h"\n// Neither "--this" nor a decrement is a flag.\n',
    "src/model/inner/high.cpp": '#include "leakbound/all.h"\n#include "model/high.h"\n'
    "int leakbound::high() { return low(); }\n",
    "src/app/options.h": 'constexpr auto kFlag = "--json";\n',
    "src/present/html/style.h": 'constexpr auto kStyle = R"(a{--ink:#123;color:var(--ink)})";\n',
    "cli/main.h": '#include "app/options.h"\n#include "base/low.h"\n',
    "python/leakbound/__init__.py": "from leakbound import top\n",
    "python/leakbound/top.py": "from leakbound.inner.low import name\n",
    "python/leakbound/other.py": '"""Parameters\n----------"""\n',
    "python/leakbound/inner/low.py": "from leakbound import _core\n",
}


def add(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with Path(name).open("a") as file:
        file.write(text)


@pytest.fixture(autouse=True)
def project(in_empty_folder):
    for name, text in PROJECT.items():
        add(name, text)
    for line in ("git init --quiet", "git add .", "cmake -B build -G Ninja"):
        subprocess.run(line.split(), check=True)


def run(script, *arguments, passes):
    words = [sys.executable, ROOT / "scripts" / script, "build", *arguments]
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (result.returncode == 0) == passes, result.stdout
    return result.stdout


def check_layout(passes):
    subprocess.run(["cmake", "--build", "build"], check=True)
    return run("check_layout.py", passes=passes)


def tidy(passes):
    return run("tidy.py", "cache", passes=passes)


def test_two_local_functions_of_one_name_in_a_layer_are_named():
    for name, kind in (("first", "int"), ("second", "long")):
        add(
            f"src/base/{name}.cpp",
            f"namespace {{\nint twin({kind} x) {{ return x; }}\n}}  // namespace\n",
        )
    assert "both have a local function twin" in check_layout(passes=False)


def test_a_sound_layout_passes():
    check_layout(passes=True)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("src/base/up.h", '#include "model/high.h"', "Folders depend on each other"),
        ("src/model/down.h", '#include "inner/high.cpp"', "src/model/down.h uses src/model/inner"),
        ("src/app/up.h", '#include "../../cli/main.h"', "src/app/up.h uses cli/main.h"),
        ("src/base/second.cpp", "int up = leakbound::high();", "src/base may not use src/model"),
        ("python/leakbound/top.py", "def f():\n  import leakbound", "Modules depend on each other"),
        ("python/leakbound/top.py", "if TYPE_CHECKING:\n  from . import name", "Modules depend"),
        ("python/leakbound/inner/low.py", "from .. import other", "Folders depend on each other"),
        ("cli/main.h", '#include "model/high.h"', "src/model/high.h, which is private"),
        (
            "src/model/high.h",
            """#define A 1'000, '"', "--seed" """,
            "high.h:3 spells the flag --seed",
        ),
        ("src/model/high.h", 'auto dashes = "--";', "spells the flag --"),
        ("include/leakbound/all.h", '#define HINT R"(a "b" --seed)"', "spells the flag --seed"),
        ("src/present/html/style.h", 'auto hint = "--seed";', "spells the flag --seed"),
        ("python/leakbound/other.py", 'f"{name} needs --seed"', "spells the flag --seed"),
    ],
)
def test_a_fault_in_the_layout_is_named(name, text, complaint):
    add(name, text + "\n")
    assert complaint in check_layout(passes=False)


@pytest.mark.parametrize(
    ("name", "text", "check"),
    [
        ("src/base/second.cpp", "using leakbound::high;", "misc-unused-using-decls"),
        ("src/base/first.cpp", "namespace short_name = leakbound;", "misc-unused-alias-decls"),
        ("src/base/second.cpp", '#include "base/low.h"', "readability-duplicate-include"),
        ("src/base/low.h", "int BadName();", "readability-identifier-naming"),
        ("include/leakbound/all.h", "#define TWICE(x) x + x", "bugprone-macro-parentheses"),
    ],
)
def test_clang_tidy_finds_a_fault_in_its_place_whatever_is_cached(name, text, check):
    add(name, f"{text}  // NOLINT\n")
    tidy(passes=True)
    Path(name).write_text(f"{PROJECT[name]}{text}  // ignore\n")
    for _ in range(2):
        line = PROJECT[name].count("\n") + 1
        finding = tidy(passes=False).splitlines()[0]
        assert finding.startswith(f"{Path.cwd() / name}:{line}:")
        assert check in finding


def test_another_clone_shares_clean_results_until_the_checks_change():
    tidy(passes=True)
    records = {path: path.stat().st_mtime_ns for path in Path("cache").iterdir()}
    assert len(records) == 2
    subprocess.run(["git", "checkout-index", "-a", "--prefix=clone/"], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("clone")
        subprocess.run(["cmake", "-B", "build", "-G", "Ninja"], check=True)
        run("tidy.py", "../cache", passes=True)
    assert {path: path.stat().st_mtime_ns for path in Path("cache").iterdir()} == records
    Path(".clang-tidy").write_text(PROJECT[".clang-tidy"].replace("lower_case", "UPPER_CASE"))
    tidy(passes=False)


def test_a_source_that_clang_tidy_would_miss_is_named():
    add("tools/stray.cpp", "")
    subprocess.run(["git", "add", "tools"], check=True)
    assert "tools/stray.cpp" in tidy(passes=False)
