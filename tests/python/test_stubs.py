"""The types in the package say just what the compiled module has."""

import ast
import runpy
from pathlib import Path

import leakbound
from leakbound import _core

STUB = ast.parse(Path(leakbound.__file__).with_name("_core.pyi").read_text(encoding="utf-8"))


def declared(scope):
    """By public name, the statement that declares it."""
    statements = {}
    for node in scope.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            statements[node.name] = node
        elif isinstance(node, ast.AnnAssign):
            statements[node.target.id] = node
        elif isinstance(node, ast.Assign):
            statements[node.targets[0].id] = node
    return {name: node for name, node in statements.items() if not name.startswith("_")}


def arity(function):
    return len(function.args.posonlyargs + function.args.args + function.args.kwonlyargs)


def assert_matches(scope, compiled):
    assert sorted(declared(scope)) == sorted(n for n in vars(compiled) if not n.startswith("_"))
    for name, node in declared(scope).items():
        member = getattr(compiled, name)
        if isinstance(node, ast.ClassDef):
            assert_matches(node, member)
        elif isinstance(node, ast.FunctionDef) and not isinstance(member, property):
            # nanobind writes a default value as a backslash and a number.
            signature = member.__nb_signature__[0][0].replace("\\", "")
            assert arity(node) == arity(ast.parse(f"{signature}: ...").body[0]), name


def test_the_stub_has_each_name_of_the_module_with_as_many_parameters():
    assert_matches(STUB, _core)


def assert_up_to_date(name, monkeypatch):
    scripts = Path(__file__).parents[2] / "scripts"
    monkeypatch.syspath_prepend(scripts)
    for path, text in runpy.run_path(str(scripts / name))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, f"run scripts/{name}"


def test_the_types_of_keywords_and_results_are_those_that_the_library_declares(monkeypatch):
    assert_up_to_date("declare_python.py", monkeypatch)


def test_the_reference_has_the_flags_and_fields_that_the_library_declares(monkeypatch):
    assert_up_to_date("write_reference.py", monkeypatch)


def fields_without_help(schema):
    """In this schema, and in all that it extends or holds."""
    for base in schema["bases"]:
        yield from fields_without_help(base)
    for name, _, text, _, inner in schema["fields"]:
        if not text.strip():
            yield f"{schema['name']}.{name}"
        if inner:
            yield from fields_without_help(inner)


def test_every_declared_field_has_help():
    assert [name for each in _core.result_schemas() for name in fields_without_help(each)] == []
