"""Write docs/commands.md from the command line's help, and docs/api.md from the docstrings.

If anything that docs/api.md would list has no explanation, this names it and writes nothing.
"""

import dataclasses
import inspect
import re
import sys
import typing
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

import typer

import booklens
from booklens import testing
from booklens.cli import app
from booklens.display import Displayed

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "`python scripts/write_reference.py` writes this page."
FUNCTIONS, RESULTS, PLUGINS = "Functions and estimators", "Results and errors", "For plugins"
# By where they are defined. What a function returns is a result too, and all else is for plugins.
FUNCTION_PACKAGES = {"api", "corpus", "estimators", "model", "reading"}
RESULT_PACKAGES = {"contrasts", "errors", "evaluation", "model", "pages"}
# The types of these members are documented too, like those that the public functions return.
TYPED_MEMBERS = (
    "Book.chapters",
    "Book.left_out",
    "Book.speeches",
    "Book.tokens",
    "Corpus.__iter__",
    "Extraction.failures",
    "Extraction.modalities",
    "Record.source",
    "Report.assessment",
    "Reproduction.answers",
    "Result.ablation",
    "Result.agreements",
    "Result.books",
    "Result.scores",
)
SHARED_BASE = "Component"  # not exported, but every kind of plugin has its members
# Exports that cannot carry a docstring.
CONSTANTS = {
    "FUNCTION_WORDS": "A set of English function words, in lower case.",
    "hookimpl": "The decorator that marks a plugin's [hook functions](plugins.md).",
    "PAPER_2017": "The `citation` of Maharjan et al. (2017).",
    "PAPER_2018": "The `citation` of Maharjan et al. (2018).",
    "ReportPart": "The type of anything that a plugin adds to the report, such as a `Chart`.",
    "State": "The type of a fitted `state`: a dictionary of JSON values and numpy arrays.",
}
WITH_DOCSTRING = (FunctionType, property, cached_property, classmethod, staticmethod)
# An item under "Args:" or "Attributes:", once its continuation lines are joined.
ITEM = re.compile(r"^ {4}([\w, ]+): (.*)\n?", re.MULTILINE)
CONVENTIONS = (
    "Results go to standard output, and progress to standard error. The exit status is 0 when "
    "done, 1 when some books or the job failed, and 2 for a wrong call. "
    "`booklens --install-completion` sets up Tab completion of commands, options, modalities and "
    "methods."
)


def row(parameter: Any) -> str:
    is_option = parameter.param_type_name == "option"
    names = " / ".join(filter(str.strip, [*parameter.opts, *parameter.secondary_opts]))
    typed = (
        f"{names} {parameter.metavar or ''}" if is_option else parameter.metavar or names.upper()
    )
    meaning = re.sub(r" *\[default: (.*)\]", r" Default: \1.", parameter.help or "")
    default = (
        f" Default: {parameter.default}."
        if isinstance(parameter.default, str) and parameter.default
        else ""
    )
    return f"| `{typed.strip()}` | {meaning.strip()}{default} |"


def commands() -> Iterator[str]:
    def walk(command: Any, words: str) -> Iterator[str]:
        if not hasattr(command, "commands"):
            arguments = [
                p.metavar or p.name.upper()
                for p in command.params
                if p.param_type_name == "argument"
            ]
            yield from (f"## {words}", command.help, f"`{' '.join([words, *arguments])}`")
            yield "\n".join(["| | |", "|---|---|", *map(row, command.params)])
        for name, each in getattr(command, "commands", {}).items():
            yield from walk(each, f"{words} {name}")

    yield from ("# Commands", NOTICE, CONVENTIONS)
    yield from walk(typer.main.get_command(app), "booklens")


def call_of(name: str, function: Any) -> str:
    """Without annotations, which an editor shows better."""
    signature = inspect.signature(function)
    plain = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return f"{name}{signature.replace(parameters=plain, return_annotation=signature.empty)}"


def docstring(thing: Any) -> str:
    """With each item on one line, and "" for the signature that a dataclass gets by default."""
    text = inspect.cleandoc(thing.__doc__ or "")
    if text.startswith(f"{thing.__name__}("):
        return ""
    return re.sub(r"^(Args|Attributes):\n", "", re.sub(r"\n {8}", " ", text), flags=re.M)


def is_ours(thing: Any) -> bool:
    return inspect.isclass(thing) and thing.__module__.startswith("booklens")


def classes_in(annotation: Any, owner: Any) -> list[type]:
    """booklens's classes in an annotation, such as `Estimate` in `dict[str, Estimate]`."""
    if isinstance(annotation, str):  # not evaluated, since pandas is imported only for typing
        scope = vars(sys.modules[owner.__module__])
        parts = [scope.get(word) for word in re.findall(r"\w+", annotation)]
    else:
        parts = list(typing.get_args(annotation))
    found = [each for part in parts for each in classes_in(part, owner)]
    return [annotation, *found] if is_ours(annotation) else found


def types_of(owner: Any, member: str) -> list[type]:
    """The classes of a function's "return", or of a class's field, property or method."""
    if member in (annotations := inspect.get_annotations(owner)):
        return classes_in(annotations[member], owner)
    attribute = getattr(owner, member)
    function = getattr(attribute, "fget", None) or getattr(attribute, "func", attribute)
    return types_of(function, "return")


def documented_base(cls: type) -> type | None:
    """The nearest base class that has an entry of its own."""
    has_entry = {*booklens.__all__, SHARED_BASE}
    return next((c for c in cls.__mro__[1:] if is_ours(c) and c.__name__ in has_entry), None)


def members(cls: type) -> list[str]:
    """Its public members, less those that it only inherits from a base with an entry."""
    inherited = getattr(documented_base(cls), "__mro__", ())
    classes = [each for each in cls.__mro__ if is_ours(each) and each not in inherited]
    names = [name for each in classes for name in [*inspect.get_annotations(each), *vars(each)]]
    hidden = r"_.*|set_\w+_request"  # scikit-learn adds the latter to an estimator
    hidden += "|shown" if issubclass(cls, Displayed) else ""  # it only serves printing
    return [name for name in dict.fromkeys(names) if not re.fullmatch(hidden, name)]


def explanation(cls: type, name: str) -> str:
    """The first paragraph of a docstring, an Attributes item or an option's help; or a base's."""
    for base in filter(is_ours, cls.__mro__):
        member = vars(base).get(name)
        if isinstance(member, booklens.Option) and member.help:
            return f"{member.help.rstrip('.')}. An option, by default `{member.default!r}`."
        if isinstance(member, WITH_DOCSTRING) and member.__doc__:
            return inspect.cleandoc(member.__doc__).partition("\n\n")[0].replace("\n", " ")
        for names, text in ITEM.findall(docstring(base)):
            if name in names.split(", "):
                return text
    return ""


def bullet(name: str, text: str) -> str:
    return f"- `{name}`: {text[:1].upper()}{text[1:]}\n"


def member_bullet(cls: type, name: str) -> str:
    is_method = inspect.isroutine(member := getattr(cls, name, None)) and callable(member)
    return bullet(f".{call_of(name, member) if is_method else name}", explanation(cls, name))


def entry(name: str, thing: Any, is_exported: bool) -> Iterator[str]:
    yield f"### {name}"
    is_class = inspect.isclass(thing)
    has_call = not is_class or dataclasses.is_dataclass(thing) or "__init__" in vars(thing)
    if is_exported and has_call:
        yield f"`{call_of(name, thing)}`"
    own = members(thing) if is_class else []

    def argument(item: re.Match[str]) -> str:
        """Members are listed below. Arguments, and attributes that `__init__` sets, stay here."""
        is_below = set(item[1].split(", ")) <= set(own)
        return "" if is_below else bullet(item[1], item[2])

    yield re.sub(r"\n{3,}", "\n\n", ITEM.sub(argument, docstring(thing))).strip()
    if is_class and (base := documented_base(thing)) and members(base):
        yield f"It also has the members of [`{base.__name__}`](#{base.__name__.lower()})."
    yield "".join(member_bullet(thing, each) for each in own).strip()


def exports() -> dict[str, Any]:
    found = {name: getattr(booklens, name) for name in booklens.__all__}
    return found | {f"testing.{name}": getattr(testing, name) for name in testing.__all__}


def sections() -> dict[str, dict[str, Any]]:
    """By title, the functions and classes to document: the exports and their results."""
    things = {name: each for name, each in exports().items() if name not in CONSTANTS}
    functions = filter(inspect.isfunction, things.values())
    returned = {cls.__name__: cls for each in functions for cls in types_of(each, "return")}
    for owner, member in (path.split(".") for path in TYPED_MEMBERS):
        returned |= {cls.__name__: cls for cls in types_of((things | returned)[owner], member)}
    things |= returned | {SHARED_BASE: documented_base(booklens.Modality)}

    def title(name: str, thing: Any) -> str:
        package = thing.__module__.removeprefix("booklens.").partition(".")[0]
        is_result = name in returned or (is_ours(thing) and package in RESULT_PACKAGES)
        if is_result and name not in ("Book", "Corpus"):
            return RESULTS
        return FUNCTIONS if package in FUNCTION_PACKAGES else PLUGINS

    found: dict[str, dict[str, Any]] = {FUNCTIONS: {}, RESULTS: {}, PLUGINS: {}}
    for name in sorted(things, key=str.lower):
        found[title(name, things[name])][name] = things[name]
    return found


def unexplained(things: dict[str, Any]) -> Iterator[str]:
    for name, thing in things.items():
        is_code = inspect.isfunction(thing) or inspect.isclass(thing)
        if not is_code or not docstring(thing):
            yield name
        if inspect.isclass(thing):
            yield from (f"{name}.{each}" for each in members(thing) if not explanation(thing, each))


def api() -> Iterator[str]:
    documented, exported = sections(), exports()
    if missing := [name for things in documented.values() for name in unexplained(things)]:
        sys.exit(f"These need a docstring, an Attributes line or help: {', '.join(missing)}.")
    yield from ("# API reference", f"{NOTICE} For examples, see [From Python](python.md).")
    for title, things in documented.items():
        yield f"## {title}"
        for name, thing in things.items():
            yield from entry(name, thing, name in exported)
    yield "## Constants and types"
    yield "".join(bullet(name, CONSTANTS[name]) for name in exported if name in CONSTANTS).strip()


def pages() -> dict[Path, str]:
    parts = {"commands.md": commands(), "api.md": api()}
    return {DOCS / name: "\n\n".join(filter(None, each)) + "\n" for name, each in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
