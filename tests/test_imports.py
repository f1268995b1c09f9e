from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest


def test_no_modules_import_each_other(monkeypatch):
    """Imports under TYPE_CHECKING and inside functions count, and so do longer cycles."""
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "plugins/booklens-emotion-flow/src")
    packages = "booklens", "booklens_builtin", "booklens_emotion_flow"
    graph = grimp.build_graph(*packages, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "booklens.text.tokens" in imports["booklens.text.book"]
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(f"Import cycle: {' <- '.join(error.args[1])}")
