"""Generating a plugin package from the templates."""

import re
from pathlib import Path
from string import Template

from booklens.errors import UsageError
from booklens.plugin.registry import registry


def write_package(name: str, into: Path) -> Path:
    """Returns the path of the new package's module."""
    words = re.split("[-_ ]+", name.strip().lower())
    name = "-".join(words := words[words[0] == "booklens" :])
    if not re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 60:
        raise UsageError(
            f"{name!r} cannot name a plugin. Use a letter, then letters, digits and '-'."
        )
    if name in registry().modalities or name in registry().methods or name in ("all", "builtin"):
        raise UsageError(f"The name {name!r} is taken. 'booklens plugins' lists those that are.")
    folder, module = into / f"booklens-{name}", "_".join(["booklens", *words])
    if folder.exists():
        raise UsageError(f"{folder} is there already. Choose another name, or another --into.")
    title = "".join(map(str.capitalize, words))
    cls = f"{title}Modality" if title in ("None", "True", "False") else title
    (folder / "tests").mkdir(parents=True)
    for template, path in {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "module.py": f"{module}.py",
        "test.py": f"tests/test_{module}.py",
    }.items():
        text = (Path(__file__).parent / "template" / f"{template}.in").read_text("utf-8")
        filled = Template(text).substitute(name=name, module=module, cls=cls)
        (folder / path).write_text(filled, encoding="utf-8")
    return folder / f"{module}.py"
