"""Typed options, as `--set NAME.OPTION=VALUE` changes them."""

import copy
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, cast, overload

from booklens.errors import UsageError, unknown

Value = TypeVar("Value", bool, int, float, str)

_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_TYPE_NAMES = {bool: "yes or no", int: "a whole number", float: "a number", str: "text"}


class Option(Generic[Value]):
    """A setting, declared as a class attribute: `size = Option(100, "Length", least=1)`.

    Its type is its default's. `least` and `below` bound a number, and `choices` lists the values
    allowed. With `is_path` it is made absolute, so that it means the same from any folder. Give
    `is_late` to an option that a release adds, if its default does what was done before: features
    stored without it then stay current. A modality cannot be extracted while a text option that
    `is_required` is empty, and `--plugins all` passes over it.
    """

    def __init__(
        self,
        default: Value,
        help: str = "",
        *,
        least: float = -math.inf,
        below: float = math.inf,
        choices: Sequence[Value] = (),
        is_path: bool = False,
        is_late: bool = False,
        is_required: bool = False,
    ) -> None:
        self.default: Value = default
        self.help = help
        self.is_path, self.is_late, self.is_required = is_path, is_late, is_required
        self.least, self.below = least, below
        self.choices: Sequence[Value] = choices

    @overload
    def __get__(self, owner: None, cls: type) -> Self: ...
    @overload
    def __get__(self, owner: object, cls: type) -> Value: ...
    def __get__(self, owner: object, cls: type) -> Self | Value:
        # A non-data descriptor: a value in the instance's `__dict__` takes precedence.
        return self if owner is None else self.default

    def located(self, given: object, folder: Path) -> object:
        """A value from a file of settings in `folder`, where its relative paths start."""
        return folder / Path(str(given)).expanduser() if self.is_path and given else given

    def parse(self, name: str, given: object) -> Value:
        """Convert a value to this option's type, and validate it. `name` is for errors."""
        kind = type(self.default)
        try:
            text = str(given).strip()
            value: Any = _YES_OR_NO[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise UsageError(f"{name} must be {_TYPE_NAMES[kind]}, not {given!r}.") from None
        if self.choices and value not in self.choices:
            raise unknown(f"value of {name}:", text, map(str, self.choices))
        if kind in (int, float) and not self.least <= value < self.below:
            limits = [f"at least {self.least:g}"] if self.least > -math.inf else []
            limits += [f"below {self.below:g}"] if self.below < math.inf else []
            raise UsageError(f"{name} must be {' and '.join(limits) or 'finite'}, not {given}.")
        return cast(
            Value, str(Path(text).expanduser().resolve()) if self.is_path and text else value
        )


class Component:
    """What modalities, corpus fits, encoders and methods share: a name, a version and options.

    Attributes:
        name: what commands call it: letters, digits, '-' and '_'.
        version: raise it whenever the result changes, so that nothing stale is used.
        citation: the work that its users should cite.
        libraries: modules that it imports only when it runs, and that a machine may lack.
        code: set by booklens to a digest of the code, for a script or an editable install.
    """

    name: str
    version: int = 1
    citation = ""
    libraries: tuple[str, ...] = ()
    code = ""

    def __init__(self, **options: object) -> None:
        self._set(options)

    @classmethod
    def declared_options(cls) -> dict[str, Option[Any]]:
        """The class's `Option` attributes, by name."""
        names = [name for base in reversed(cls.__mro__) for name in vars(base)]
        found = {name: getattr(cls, name, None) for name in names}
        return {name: option for name, option in found.items() if isinstance(option, Option)}

    @property
    def options(self) -> dict[str, Any]:
        """Each option's current value, by name."""
        return {name: getattr(self, name) for name in self.declared_options()}

    @property
    def summary(self) -> str:
        """The first line of its docstring, as `booklens plugins` shows it."""
        return (self.__doc__ or "").strip().partition("\n")[0]

    def configured(self, options: Mapping[str, object]) -> Self:
        """A copy with these options changed."""
        changed = copy.copy(self)
        changed._set(options)
        return changed

    def _set(self, options: Mapping[str, object]) -> None:
        declared = self.declared_options()
        for given_name, value in options.items():
            name = given_name.replace("-", "_")
            if name not in declared:
                raise unknown(f"option of {self.name}:", given_name, declared)
            setattr(self, name, declared[name].parse(f"{self.name}.{name}", value))
