"""The shape that ARCHITECTURE.md describes, held against the source."""

import ast
import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CRATES = sorted(path.parent.name for path in ROOT.glob("crates/*/src"))
USE = re.compile(r"(?m)^\s*(?:pub\S* )?use ([\w\s:,*{}]+);")
ARCHITECTURE = (ROOT / "ARCHITECTURE.md").read_text(encoding="utf-8")


def code(path):
    """Rust source without its comments and its unit tests."""
    text = re.sub(r"(?m)^\s*//.*", "", path.read_text(encoding="utf-8"))
    return text.split("#[cfg(test)]\nmod tests {")[0]


def expand(tree):
    """The paths of a `use` tree, each as a list of names."""
    tree = re.sub(r" as \w+", "", tree)
    while "{" in tree:
        tree = re.sub(
            r"([\w:]*)\{([^{}]*)\}",
            lambda found: ",".join(found[1] + name.strip() for name in found[2].split(",")),
            tree,
        )
    return [path.strip().split("::") for path in tree.split(",") if path.strip()[-1:] != ":"]


def imports(crate):
    """For each module of a crate, the modules that define what it names."""
    source, paths = ROOT / "crates" / crate / "src", {}
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        if parts[-1] not in ("main", "tests", "testing"):
            text = code(file)
            trees = USE.findall(text)
            trees += re.findall(r"\b(?:crate|super)(?:::\w+)+", USE.sub("", text))
            module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
            paths[module] = [path for tree in trees for path in expand(tree)]

    def is_local(module, name):
        return name in ("crate", "super", "self") or (*module, name) in paths

    def home(module, path, seen=()):
        name, *rest = path
        if is_local(module, name):
            onward = {"crate": (), "super": module[:-1], "self": module}.get(name, (*module, name))
            return home(onward, rest, seen) if rest else onward
        for used in paths[module]:
            if is_local(module, used[0]) and used not in seen and used[-1] in (name, "*"):
                found = home(module, [*used[:-1], name], (*seen, used))
                if used[-1] == name or found != home(module, used[:-1]):
                    return found
        return module

    return {module: {home(module, path) for path in used} for module, used in paths.items()}


def siblings(crate):
    """For each module or folder, its siblings that it imports from."""
    graph = defaultdict(set)
    for module, homes in imports(crate).items():
        for other in homes:
            for depth in range(1, 1 + min(len(module), len(other))):
                if module[:depth] != other[:depth]:
                    graph[module[:depth]].add(other[:depth])
                    break
    return graph


@pytest.mark.parametrize("crate", CRATES)
def test_a_crate_has_no_import_circle(crate):
    graph = siblings(crate)
    assert graph
    graphlib.TopologicalSorter(graph).prepare()


def test_the_python_package_has_no_import_circle():
    graph = defaultdict(set)
    for file in (ROOT / "python/wasserbed").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == 1:
                graph[file.stem] |= {node.module} if node.module else {a.name for a in node.names}
    assert graph
    graphlib.TopologicalSorter(graph).prepare()


def test_the_architecture_lists_the_crates_and_the_floors():
    assert sorted(re.findall(r"(?m)^\| `crates/(\w+)`", ARCHITECTURE)) == CRATES
    floors = re.findall(r"(?m)^\| `(\w+)/` \|", ARCHITECTURE)
    modules = {path.stem for path in (ROOT / "crates/wasserbed/src").iterdir()} - {"lib"}
    assert set(floors) == modules
    graph = siblings("wasserbed")
    for at, floor in enumerate(floors):
        assert {name for (name,) in graph[floor,]} <= set(floors[at + 1 :]), floor


@pytest.mark.parametrize("crate", sorted(set(CRATES) - {"cli", "py"}))
def test_a_library_names_no_flag_and_leaves_the_process_alone(crate):
    for file in (ROOT / "crates" / crate / "src").rglob("*.rs"):
        if crate != "plot":  # Its pages have CSS variables.
            assert not re.findall(r'[ "]--[a-z]+', code(file)), file
        if file.stem != "tests":
            assert not re.findall(r"set_hook|process::exit|println!", code(file)), file
