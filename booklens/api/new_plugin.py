"""A new plugin package, ready to install."""

import re
from importlib import resources
from pathlib import Path
from string import Template

from booklens.errors import UsageError
from booklens.plugin.registry import registry


def new_plugin(name: str, into: str | Path = ".") -> Path:
    """Write the package `into/booklens-NAME`, with one modality and its tests. Gives its module."""
    words = re.split("[-_ ]+", name.strip().lower())
    name = "-".join(words := words[words[0] == "booklens" :])
    if not re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 60:
        raise UsageError(
            f"{name!r} cannot name a plugin. Use a letter, then letters, digits and '-'."
        )
    if name in registry().modalities or name in registry().methods or name in ("all", "builtin"):
        raise UsageError(f"The name {name!r} is taken. 'booklens plugins' lists those that are.")
    folder, module = Path(into) / f"booklens-{name}", "_".join(["booklens", *words])
    if folder.exists():
        raise UsageError(f"{folder} is there already. Choose another name, or another --into.")
    title = "".join(map(str.capitalize, words))
    fields = {
        "name": name,
        "module": module,
        "cls": f"{title}Modality" if title in ("None", "True", "False") else title,
    }
    (folder / "tests").mkdir(parents=True)
    for template, path in {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "module.py": f"{module}.py",
        "test.py": f"tests/test_{module}.py",
    }.items():
        text = (
            resources.files("booklens.api")
            .joinpath(f"plugin_template/{template}.in")
            .read_text("utf-8")
        )
        (folder / path).write_text(Template(text).substitute(fields), encoding="utf-8")
    return folder / f"{module}.py"
