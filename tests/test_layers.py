"""The table in docs/architecture.md is true of the imports."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "clusteraudit"
ROWS = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.MULTILINE)
LAYERS = {name: place for place, row in enumerate(ROWS) for name in re.findall(r"`(\w+)", row)}


@pytest.mark.parametrize(
    "part", sorted(path.name for path in PACKAGE.glob("[a-z]*") if path.name != "py.typed")
)
def test_a_part_imports_only_from_its_row_and_those_above(part):
    files = [PACKAGE / part] if part.endswith(".py") else (PACKAGE / part).rglob("*.py")
    source = "".join(file.read_text("utf-8") for file in files)
    imported = set(re.findall(r"^\s*from clusteraudit(?:\.| import )(\w+)", source, re.MULTILINE))
    assert not {name for name in imported if LAYERS[name] > LAYERS[part.removesuffix(".py")]}
