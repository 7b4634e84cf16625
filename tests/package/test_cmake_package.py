"""`cmake --install`, find_package, add_subdirectory, and what each says of a missing dependency."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT
from installing import (
    BUILD,
    VERSION,
    assert_command_releases,
    assert_released,
    cached_build,
    cached_options,
    call,
    new_environment,
    setting,
    snapshot,
)

CONSUMER = Path(__file__).with_name("consumer")
PROGRAM = f"-DPROGRAM={ROOT}/examples/release.cpp"
HEADER_ONLY = ["CLI11", "Eigen3", "nlohmann_json"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("cmake")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def configure(source, *options, build="build", **keywords):
    return call("cmake", "-S", source, "-B", build, "-G", "Ninja", *options, **keywords)


def hide(*packages):
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


def hide_modules(*modules):
    """An environment in which pkg-config knows everything but `modules`."""
    folder = Path("pkgconfig").resolve()
    folder.mkdir()
    for place in call("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":"):
        for file in Path(place).glob("*.pc"):
            if file.stem not in modules:
                shutil.copy(file, folder)
    return {"PKG_CONFIG_LIBDIR": folder, "PKG_CONFIG_PATH": ""}


def apt_packages(text):
    """What the one apt command in `text` installs."""
    (line,) = re.findall(r"sudo apt-get install (.*)", text)
    return set(line.split())


def compile_commands(build):
    """The command that compiles each source, alone or as part of a unity unit."""
    commands = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        files = [entry["file"]]
        if "/Unity/" in entry["file"]:
            files = re.findall(r'#include "(.+)"', Path(entry["file"]).read_text())
        commands |= dict.fromkeys(map(Path, files), entry["command"])
    return commands


def assert_consumer_releases(build):
    assert "Released 2000 rows" in call(f"{build}/consumer", "examples/staff.csv", "released.csv")
    assert_released("released.csv")


def test_the_installed_command_releases(prefix):
    assert_command_releases(prefix / "bin/leakbound")


def test_the_command_leaves_every_library_replaceable(prefix):
    loaded = set(re.findall(r"\blib(\w+)\.so", call("ldd", prefix / "bin/leakbound")))
    assert {"gmp", "mpfr", "sodium", "zstd", "Clp", "hwy"} <= loaded


def test_the_installation_is_whole_and_names_no_folder_of_the_build(prefix):
    assert set(os.listdir(prefix / "include/leakbound")) == set(
        os.listdir(ROOT / "include/leakbound")
    )
    assert (prefix / "share/doc/leakbound/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    for file in filter(Path.is_file, prefix.rglob("*")):
        for folder in (ROOT / "src", ROOT / "include", BUILD, prefix.parent):
            assert bytes(folder) not in file.read_bytes(), file


def test_a_project_finds_the_library_and_releases_with_it(prefix):
    wanted = f"-DWANTED_VERSION={VERSION.rpartition('.')[0]}"
    configure(CONSUMER, PROGRAM, f"-DCMAKE_PREFIX_PATH={prefix}", wanted, *hide(*HEADER_ONLY))
    assert Path(setting("leakbound_DIR", Path("build"))).is_relative_to(prefix)
    call("cmake", "--build", "build")
    assert_consumer_releases("build")

    major, minor, _ = map(int, VERSION.split("."))
    configure(CONSUMER, f"-DWANTED_VERSION={major}.0")
    for later in (f"{major}.{minor + 1}", f"{major + 1}.0"):
        refusal = configure(CONSUMER, f"-DWANTED_VERSION={later}", succeeds=False)
        assert f"version: {VERSION}" in refusal


def test_find_package_names_what_the_library_needs(prefix):
    options = [PROGRAM, f"-DCMAKE_PREFIX_PATH={prefix}", *hide("fmt")]
    text = configure(CONSUMER, *options, env=hide_modules("mpfr"), succeeds=False)
    assert apt_packages(text) == {"libfmt-dev", "libmpfr-dev"}


def test_add_subdirectory_gives_the_library_and_nothing_else(tmp_path):
    source = snapshot(tmp_path / "leakbound")
    build = source / "build"
    options = [PROGRAM, f"-DSOURCE={source}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *hide("CLI11")]
    configure(CONSUMER, *options, *cached_options(), build=build)
    assert setting("CMAKE_BUILD_TYPE", build) == ""
    assert "Total Tests: 0" in call("ctest", "--test-dir", build, "--show-only")
    commands = compile_commands(build)
    own_flags = commands.pop(ROOT / "examples/release.cpp").split()
    assert [flag for flag in own_flags if flag.startswith(("-W", "-f", "-D", "-I", "-isys"))] == [
        f"-I{source}/include"
    ]
    assert set(commands) == set(source.glob("src/**/*.cpp"))

    for name in ("src", "visible"):
        (build / name).symlink_to(f"leakbound/{name}")
    configure(CONSUMER, "-DCMAKE_BUILD_TYPE=Release", build=build)
    with cached_build(tmp_path) as environment:
        call("cmake", "--build", build, "--target", "leakbound", env=environment)
    call("cmake", "--build", build)
    assert_consumer_releases(build)
    call("cmake", "--install", build, "--prefix", "installed")
    assert not Path("installed").exists()


def test_a_shared_library_is_found_from_a_moved_prefix(tmp_path):
    source = snapshot(tmp_path / "leakbound")
    configure(source, "-DBUILD_SHARED_LIBS=ON", *cached_options(), build=source / "build")
    with cached_build(tmp_path) as environment:
        call("cmake", "--build", source / "build", env=environment)
    call("cmake", "--install", source / "build", "--prefix", "first")
    shutil.rmtree(source)
    prefix = Path("first").rename(tmp_path / "moved")
    assert f"{prefix}/" in call("ldd", prefix / "bin/leakbound")
    assert_command_releases(prefix / "bin/leakbound")

    configure(CONSUMER, PROGRAM, f"-DCMAKE_PREFIX_PATH={prefix}", *hide("fmt", "PkgConfig"))
    call("cmake", "--build", "build")
    assert_consumer_releases("build")


def test_fast_math_does_not_reach_the_library():
    configure(ROOT, env={"CXXFLAGS": "-ffast-math"})
    for command in compile_commands("build").values():
        assert re.findall(r"-f(?:no-)?fast-math", command)[-1] == "-fno-fast-math"


@pytest.mark.parametrize(
    ("flags", "level"), [("FLAGS_RELEASE=-Os", "-Os"), ("FLAGS=-O3", "-O3"), ("FLAGS=-g", None)]
)
def test_only_a_level_of_optimisation_that_the_user_did_not_choose_is_lowered(flags, level):
    configure(ROOT, f"-DCMAKE_CXX_{flags}")
    levels = {re.findall(r" (-O\w+)", each)[-1] for each in compile_commands("build").values()}
    assert levels == {level} if level else "-O1" in levels


@pytest.mark.parametrize("value", ["ON", "OFF"])
def test_quick_start_is_still_accepted(value):
    assert "Warning" not in configure(ROOT, f"-DLEAKBOUND_QUICK_START={value}")


def test_all_that_is_missing_is_named_at_once_and_found_once_installed():
    text = configure(ROOT, *hide("Eigen3"), env=hide_modules("clp", "libsodium"), succeeds=False)
    assert apt_packages(text) == {"coinor-libclp-dev", "libeigen3-dev", "libsodium-dev"}
    for name in ("Clp", "Eigen3", "libsodium"):
        assert re.search(rf"(?m)^ +{name}\b", text)
    configure(ROOT, "-DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=OFF")


def test_with_nothing_installed_the_command_is_that_of_the_manual():
    manual = (ROOT / "docs/install.md").read_text().replace("\\\n", "")
    everything = apt_packages(manual) - {"cmake", "git", "python3-venv"}
    assert everything <= set(re.findall(r"[\w+.-]+", (ROOT / "scripts/setup.sh").read_text()))

    python = "-DLEAKBOUND_PYTHON=ON"
    libraries = hide("fmt", "PkgConfig", "Python", *HEADER_ONLY)
    text = configure(ROOT, python, *libraries, succeeds=False)
    assert apt_packages(text) == everything - {"g++", "ninja-build"}

    no_programs = ";".join([*os.get_exec_path(), "/usr/local/bin", "/usr/bin"])
    text = configure(
        ROOT, python, f"-DCMAKE_IGNORE_PATH={no_programs}", build="bare", succeeds=False
    )
    assert "C++ compiler" in text
    assert apt_packages(text) == everything


def test_an_old_compiler_and_an_old_library_are_named():
    Path("old-g++").write_text('#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=10 "$@"\n')
    Path("old-g++").chmod(0o755)
    compiler = {"CXX": Path("old-g++").resolve()}
    text = configure(ROOT, env=compiler, succeeds=False)
    assert "old-g++ is version 10." in text
    assert "export CXX=g++-12" in text


def test_a_library_that_is_too_old_is_not_sent_to_apt_again():
    Path("fmt-config.cmake").touch()
    Path("fmt-config-version.cmake").write_text("set(PACKAGE_VERSION 7.1.3)\n")
    text = configure(ROOT, f"-Dfmt_DIR={Path.cwd()}", succeeds=False)
    assert "fmt 9 or newer (found 7.1.3)" in text
    assert "micromamba create" in text
    assert "apt-get" not in text


@pytest.mark.parametrize(("version", "advice"), [("22.04", "micromamba"), ("24.04", "apt-get")])
def test_the_advice_fits_the_version_of_ubuntu(version, advice):
    Path("etc").mkdir()
    Path("etc/os-release").write_text(f'ID=ubuntu\nVERSION_ID="{version}"\n')
    Path("script.cmake").write_text(
        f'include("{ROOT}/cmake/leakbound-missing.cmake")\n'
        "leakbound_note_missing(fmt APT libfmt-dev)\nleakbound_stop_if_missing()\n"
    )
    command = ["cmake", f"-DCMAKE_SYSROOT={Path.cwd()}", "-P", "script.cmake"]
    text = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert [tool for tool in ("micromamba", "apt-get") if tool in text] == [advice]


def test_missing_python_headers_and_nanobind_are_named(tmp_path):
    python = new_environment(tmp_path / "venv") / "python"
    options = [f"-DPython_EXECUTABLE={python}", f"-DPython_INCLUDE_DIR={tmp_path}/absent"]
    text = configure(ROOT, "-DLEAKBOUND_PYTHON=ON", *options, succeeds=False)
    assert apt_packages(text) == {f"python3.{sys.version_info.minor}-dev"}
    assert f"{python} -m pip install 'nanobind" in text


def test_nanobind_is_not_sent_to_the_systems_python():
    """Debian's pip refuses to install there."""
    options = ["-DLEAKBOUND_PYTHON=ON", "-DPython_EXECUTABLE=/usr/bin/python3", *hide("nanobind")]
    text = configure(ROOT, *options, succeeds=False)
    assert f"{Path.cwd()}/build/venv/bin/python -m pip install 'nanobind" in text


def test_pip_shows_what_is_missing():
    pip_wheel = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", ROOT]
    text = call(*pip_wheel, env=hide_modules("gmpxx", "libzstd"), succeeds=False)
    assert apt_packages(text) == {"libgmp-dev", "libzstd-dev"}
