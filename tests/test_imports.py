"""No module imports itself through others, even within a function or for its types."""

import ast
from graphlib import TopologicalSorter

from tests.server import ROOT


def test_there_is_no_import_circle():
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "topkcrawler").rglob("*.py")
    }
    graph = {module: set() for module in files}
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph[module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[module].update(name if name in files else node.module for name in names)
    assert "topkcrawler.flow.steps" in TopologicalSorter(graph).static_order()
