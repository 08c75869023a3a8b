"""The folders show the flow of data, and imports run one way along it."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src" / "polytheme"


def test_a_module_imports_only_from_what_the_architecture_page_lists_before_it():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    order = [name for cell in cells for name in re.findall(r"`(\w+)", cell)]
    for path in SOURCE.rglob("*.py"):
        home = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        imports = (n for n in ast.parse(path.read_bytes()).body if isinstance(n, ast.ImportFrom))
        used = {n.module.split(".")[1] for n in imports if n.module.startswith("polytheme.")}
        if not home.startswith("__"):
            assert used | {home} <= set(order[: order.index(home) + 1]), path
