"""The folders show the flow of data, and imports run one way along it."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src" / "polytheme"
FILES = {
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imported(path):
    """Return the modules that a file imports anywhere: in functions and for types too."""
    modules = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            dotted = (f"{node.module}.{alias.name}" for alias in node.names)
            modules |= {name if name in FILES else node.module for name in dotted}
    return modules


# The package's own file only lists the public names, and loads each on first use.
IMPORTS = {name: imported(path) for name, path in FILES.items() if name != "polytheme"}


def folder(module):
    return module.split(".")[1]


def test_a_module_imports_only_from_what_the_architecture_page_lists_before_it():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    order = [*(name for cell in cells for name in re.findall(r"`(\w+)", cell)), "__main__"]
    for name, modules in IMPORTS.items():
        used = {folder(module) for module in modules if module.startswith("polytheme.")}
        assert used <= set(order[: order.index(folder(name)) + 1]), name


def test_no_imports_form_a_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= set(IMPORTS)


def test_no_two_files_have_one_name():
    names = Counter(path.name for path in FILES.values() if path.name != "__init__.py")
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_workers_use_dask():
    users = {
        folder(name)
        for name, modules in IMPORTS.items()
        if modules & {"dask", "distributed"} or "client.submit" in FILES[name].read_text("utf-8")
    }
    assert users == {"workers"}
