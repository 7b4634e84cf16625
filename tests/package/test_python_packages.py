"""The wheel, the source archive and pip's own build, each installed outside the checkout."""

import email
import hashlib
import re
import sys
import tarfile
import zipfile
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
import pytest
from harness import ROOT
from installing import (
    RELEASE,
    VERSION,
    assert_command_releases,
    assert_released,
    cached_build,
    call,
    new_environment,
    pip,
    snapshot,
)
from packaging.licenses import canonicalize_license_expression
from packaging.requirements import Requirement

RELEASE_A_FRAME = """
import leakbound, pyarrow.csv
frame = pyarrow.csv.read_csv("examples/staff.csv")
mechanism = leakbound.design(frame, secret=["sex"], useful=["job"], epsilon=0.1)
pyarrow.csv.write_csv(mechanism.release(frame), "frame.csv")
print(leakbound.__file__)
"""
NEWLY_LOADED_LIBRARIES = """
def loaded():
    return {line.split(maxsplit=5)[-1].strip() for line in open("/proc/self/maps") if ".so" in line}
before = loaded()
import leakbound._core
print("\\n".join(loaded() - before))
"""
# What the manylinux tags let a wheel take from the system, and what Python's own modules load.
SYSTEM_LIBRARY = r"/(libstdc\+\+|libgcc_s|libm|libpthread|libz)\.so|/lib-dynload/"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return snapshot(tmp_path_factory.mktemp("source") / "leakbound")


@pytest.fixture(scope="module")
def built(source, tmp_path_factory):
    """The source archive and the wheel, built from a clone in which a user has left files."""
    folder = tmp_path_factory.mktemp("wheel")
    (source / "patients.csv").write_text("confidential\n")
    with cached_build(folder) as environment:
        call(source / "scripts/wheel", folder, env=environment | {"PYTHON": sys.executable})
    (archive,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    return archive, wheel


@pytest.fixture(scope="module")
def wheel(built):
    with zipfile.ZipFile(built[1]) as file:
        yield zipfile.Path(file)


@pytest.fixture(scope="module")
def metadata(wheel):
    return email.message_from_string(
        (wheel / f"leakbound-{VERSION}.dist-info/METADATA").read_text(encoding="utf-8")
    )


@pytest.fixture(scope="module")
def installed(built, tmp_path_factory):
    bin_folder = new_environment(tmp_path_factory.mktemp("venv"))
    pip(bin_folder, "install", "--no-compile", built[1])
    return bin_folder


def assert_python_releases(bin_folder):
    package = call(bin_folder / "python", "-c", RELEASE_A_FRAME).splitlines()[-1]
    assert Path(package).is_relative_to(bin_folder.parent)
    assert_released("frame.csv")


def files_under(folder):
    files = {path.name for path in folder.iterdir() if path.is_file()}
    for inner in (path for path in folder.iterdir() if path.is_dir()):
        files |= {f"{inner.name}/{name}" for name in files_under(inner)}
    return files


def test_the_wheel_is_portable_and_has_the_version_of_the_project(built):
    assert re.fullmatch(rf"leakbound-{VERSION}-cp3\d+-cp3\d+-manylinux_2_\d+_\w+", built[1].stem)


def test_the_wheel_loads_its_own_libraries(installed):
    loaded = call(installed / "python", "-c", NEWLY_LOADED_LIBRARIES).splitlines()
    (bundle,) = installed.parent.glob("lib/*/site-packages/leakbound.libs")
    bundled = {str(path) for path in bundle.iterdir()}
    assert bundled <= set(loaded)
    names = {Path(path).name.partition("-")[0] for path in bundled}
    assert names >= {"libClp", "libgmp", "libmpfr", "libsodium", "libzstd"}
    (other,) = (path for path in set(loaded) - bundled if not re.search(SYSTEM_LIBRARY, path))
    assert Path(other).parent == bundle.with_name("leakbound")


def test_the_wheels_command_releases_csv(installed):
    assert_command_releases(installed / "leakbound")


def test_the_wheels_command_releases_parquet(installed):
    pyarrow.parquet.write_table(pyarrow.csv.read_csv("examples/staff.csv"), "staff.parquet")
    call(installed / "leakbound", "release", "staff.parquet", *RELEASE, "-o", "released.parquet")
    pyarrow.csv.write_csv(pyarrow.parquet.read_table("released.parquet"), "released.csv")
    assert_released("released.csv")


def test_the_wheel_releases_a_frame(installed):
    assert_python_releases(installed)


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel, source):
    folders = {path.name for path in wheel.iterdir()}
    assert folders == {"leakbound", "leakbound.libs", f"leakbound-{VERSION}.dist-info"}
    files = files_under(wheel / "leakbound")
    (module,) = files - files_under(source / "python/leakbound")
    assert re.fullmatch(r"_core\..*\.so", module)
    assert files > files_under(source / "python/leakbound")
    assert files >= {"py.typed", "_core.pyi"}


def test_the_wheel_holds_the_licence_of_all_that_it_bundles(wheel, metadata):
    licences = wheel / f"leakbound-{VERSION}.dist-info/licenses"
    texts = {
        name: (licences / name).read_text("utf-8") for name in metadata.get_all("License-File")
    }
    assert texts["LICENSE"] == (ROOT / "LICENSE").read_text()
    for name, words in {
        "clp.txt": "Eclipse Public License",
        "bzip2.txt": "Julian R Seward",
        "gmp.txt": "Lesser General Public License",
        "eigen3.txt": "MPL-2",
        "nanobind.txt": "Redistributions in binary form",
        "robin-map.txt": "Permission is hereby granted",
        "common-licenses/LGPL-3": "GNU LESSER GENERAL PUBLIC LICENSE",
        "README.txt": "apt-get source mpfr4=",
    }.items():
        assert words in texts[f"bundled/{name}"]
    for text in texts.values():
        for name in re.findall(r"common-licenses/([\w.-]*\w)", text):
            assert f"bundled/common-licenses/{name}" in texts

    expression = metadata["License-Expression"]
    assert canonicalize_license_expression(expression) == expression
    assert {"MIT", "EPL-1.0", "LGPL-3.0-or-later", "MPL-2.0"} <= set(expression.split(" AND "))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [(b"", "whose licence has not been checked"), (b"rebuilt", "its licence is unknown")],
)
def test_a_library_of_unchecked_licence_stops_the_wheel(change, complaint):
    original = Path(re.search(r"=> (\S+/libtinfo\S+)", call("ldd", "/bin/bash"))[1]).resolve()
    mark = hashlib.sha256(original.read_bytes() + change).hexdigest()[:8]
    Path("leakbound.libs").mkdir()
    Path("leakbound.libs", original.name.replace(".", f"-{mark}.", 1)).touch()
    script = ROOT / "scripts/add_licences.py"
    assert complaint in call(sys.executable, script, "leakbound.dist-info", succeeds=False)


@pytest.mark.parametrize(("extra", "package"), [("spark", "pyspark"), ("sklearn", "scikit-learn")])
def test_an_extra_adds_the_package_that_it_is_tested_with(metadata, extra, package):
    pins = dict(
        line.split("==") for line in (ROOT / "scripts/requirements.txt").read_text().split()
    )
    assert extra in metadata.get_all("Provides-Extra")
    requirements = map(Requirement, metadata.get_all("Requires-Dist"))
    (added,) = (each for each in requirements if each.name == package)
    assert added.marker.evaluate({"extra": extra})
    assert not added.marker.evaluate({"extra": ""})
    assert pins[package] in added.specifier


def test_the_source_archive_holds_the_project_and_no_stray_file(built):
    with tarfile.open(built[0]) as archive:
        names = {name.removeprefix(f"leakbound-{VERSION}/") for name in archive.getnames()}
    assert "patients.csv" not in names
    assert {"LICENSE", "examples/staff.csv", "scripts/test", "tests/CMakeLists.txt"} <= names


def test_pip_builds_and_installs_from_a_git_url(source, tmp_path):
    bin_folder = new_environment(tmp_path / "venv")
    with cached_build(tmp_path) as environment:
        pip(bin_folder, "install", f"git+{source.as_uri()}", env=environment)
    assert_command_releases(bin_folder / "leakbound")
    assert_python_releases(bin_folder)
