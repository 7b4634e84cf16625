"""Programs rely on the names that python.toml lists. More may be added."""

import inspect
import pkgutil
import tomllib
from pathlib import Path

import leakbound
import pytest
from leakbound._help import option_types

PROMISED = tomllib.loads(Path(__file__).with_name("python.toml").read_text())


def parameters_of(function):
    """As python.toml writes them."""
    written = []
    for parameter in inspect.signature(function).parameters.values():
        is_keyword = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
        if is_keyword and "*" not in written:
            written.append("*")
        if parameter.kind is parameter.VAR_KEYWORD:
            written += [f"{name}=" for name in option_types(function)]
        elif parameter.name != "self":
            written.append(parameter.name + ("" if parameter.default is parameter.empty else "="))
    return written


def breaches(promised, present):
    """What would stop a call that suited `promised` from suiting `present`."""
    old, new = ([word.rstrip("=") for word in [*words, "*"]] for words in (promised, present))
    by_position = old[: old.index("*")]
    found = [f"{name} is gone" for name in old if name not in new]
    if new[: len(by_position)] != by_position:
        found.append("the positional parameters differ")
    required = [word for word in present if word != "*" and not word.endswith("=")]
    return found + [f"{name} is now required" for name in required if name not in promised]


def attributes_of(kind):
    declared = {name for base in kind.__mro__ for name in inspect.get_annotations(base)}
    return {name for name in [*dir(kind), *declared] if not name.startswith("_")}


@pytest.mark.parametrize(
    ("present", "is_compatible"),
    [
        ("a b= * c=", True),
        ("a= b= d= * e= c=", True),
        ("a b= c=", True),
        ("a b=", False),
        ("a b * c=", False),
        ("a * b= c=", False),
        ("b= a= * c=", False),
        ("a b= * c= d", False),
    ],
)
def test_only_additions_are_compatible(present, is_compatible):
    assert (breaches(["a", "b=", "*", "c="], present.split()) == []) == is_compatible


@pytest.mark.parametrize("module", PROMISED["modules"])
def test_no_name_is_lost(module):
    found = pkgutil.resolve_name(module)
    exported = {name for name in found.__all__ if hasattr(found, name)}
    assert set(PROMISED["modules"][module].split()) - exported == set()


def test_no_call_is_broken():
    found = {
        name: breaches(promised.split(), parameters_of(pkgutil.resolve_name(f"leakbound.{name}")))
        for name, promised in PROMISED["parameters"].items()
    }
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_no_attribute_is_lost():
    lost = {
        name: set(promised.split()) - attributes_of(pkgutil.resolve_name(f"leakbound.{name}"))
        for name, promised in PROMISED["attributes"].items()
    }
    assert {name: names for name, names in lost.items() if names} == {}


@pytest.mark.parametrize(
    ("kind", "bases"),
    [
        (leakbound.InputError, [leakbound.Error, ValueError]),
        (leakbound.MissingFileError, [leakbound.InputError, FileNotFoundError]),
        (leakbound.BoundError, [leakbound.Error]),
        (leakbound.ExcessWarning, [leakbound.LeakboundWarning, UserWarning]),
    ],
)
def test_errors_are_caught_as_before(kind, bases):
    assert all(issubclass(kind, base) for base in bases)
