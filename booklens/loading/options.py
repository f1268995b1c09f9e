"""The one router of options, for `--set`, booklens.toml, Python and the estimators alike.

NAME.OPTION goes to whatever of that name has the option: a method, a modality, or the modality's
encoder. If both of the last two have it, it sets both; NAME.modality.OPTION and
NAME.encoder.OPTION set one alone.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from booklens.corpus.corpus import Corpus
from booklens.errors import UsageError, some, unknown
from booklens.fusion.encoding import DEFAULT_ENCODERS
from booklens.loading.names import Names, inputs_named, modalities_named
from booklens.loading.required import ready
from booklens.plugin.encoder import Encoder
from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.registry import registry
from booklens.progress import notes

Options: TypeAlias = Mapping[str, object]

_PARTS = ("modality", "encoder")


@dataclass(frozen=True)
class _Setting:
    """`part` is one of `_PARTS`, or "". `folder` is booklens.toml's, or None for a call's own."""

    name: str
    part: str
    option: str
    value: object
    folder: Path | None

    def __str__(self) -> str:
        return ".".join(filter(None, (self.name, self.part, self.option)))

    def for_owner(self, owner: Component) -> dict[str, object]:
        option = owner.declared_options()[self.option]
        value = option.located(self.value, self.folder) if self.folder else self.value
        return {self.option: owner.configured({self.option: value}).options[self.option]}

    def unknown(self, owners: Sequence[Component]) -> UsageError:
        what = f"option of {self.name}{' in booklens.toml' if self.folder else ''}:"
        return unknown(what, self.option, {name for owner in owners for name in owner.options})


def _settings(options: Options, folder: Path | None) -> Iterator[_Setting]:
    """Those that name their part come last, and so win."""
    for key in sorted(options, key=lambda key: key.count(".")):
        name, _, rest = key.partition(".")
        if not rest:
            where = "Under [options] in booklens.toml, an" if folder else "An"
            raise UsageError(
                f"{where} option is set as NAME.OPTION=VALUE, and {key!r} has no NAME."
                + (" Other settings go above it." if folder else "")
            )
        part, _, option = rest.partition(".") if rest.startswith(_PARTS) else ("", "", "")
        part, option = (part, option) if part in _PARTS and option else ("", rest)
        yield _Setting(name, part, option.replace("-", "_"), options[key], folder)


class OptionRouter:
    """A call's options over those of its corpus's booklens.toml. `methods` are those in use."""

    def __init__(
        self,
        options: Options | None = None,
        corpus: Corpus | None = None,
        methods: Sequence[Method] = (),
    ) -> None:
        study = _settings(corpus.study.options, corpus.folder) if corpus else ()
        self._settings, self._methods = [*study, *_settings(options or {}, None)], methods
        self._studied = corpus.study.plugins if corpus else None

    def check_names(self, modalities: Collection[str]) -> None:
        """A file may hold options of what is not in use. A call may not, except of a method."""
        in_use = {*modalities, *(method.name for method in self._methods)}
        variants = [name for names in inputs_named(self._studied or "all") for name in names]
        known = {*registry().modalities.offers, *registry().methods.offers, *variants, *in_use}
        for each in (each for each in self._settings if each.name not in in_use):
            if each.folder and each.name not in known:
                raise unknown("name in booklens.toml:", each.name, known)
            if not each.folder and (self._methods or each.name not in registry().methods):
                raise unknown("name in --set:", each.name, in_use)
            self._note_idle(each)

    def methods(self, concat_genre: bool | None = None) -> list[Method]:
        # With several methods `concat_genre` is for those that have it; a single one must have it.
        takers = [each for each in self._methods if "concat_genre" in each.options] or self._methods
        found = []
        for method in self._methods:
            options: dict[str, object] = {}
            for each in (each for each in self._settings if each.name == method.name):
                if each.part or each.option not in method.options:
                    raise each.unknown([method])
                options |= each.for_owner(method)
            if concat_genre is not None and method in takers:
                options["concat_genre"] = concat_genre
            found.append(method.configured(options))
        return found

    def route(
        self, name: str, modality: Modality, *, is_stored: bool = False, encodes: bool = True
    ) -> tuple[Modality, dict[str, object]]:
        """The modality with its options set, and the options of its encoder.

        A modality that `is_stored` is not run, and its options say what the store must hold. One
        that its encoder has too is then the encoder's alone, unless `extract` was given it as well.
        """
        own = modality.encoder()
        is_known = own is not None or modality.kind in DEFAULT_ENCODERS
        kinds = [modality.kind] if is_known else DEFAULT_ENCODERS
        encoders: list[Encoder] = [own] if own else [DEFAULT_ENCODERS[kind]() for kind in kinds]
        encoders += filter(None, (method.encoder() for method in self._methods))
        for_encoder: dict[str, object] = {}
        for each in (each for each in self._settings if each.name == name):
            is_own = each.part != "encoder" and each.option in modality.options
            may_share = each.part != "modality" and (is_known or not is_own)
            encoder = next((e for e in encoders if may_share and each.option in e.options), None)
            if not (is_own or encoder):
                parts: dict[str, Sequence[Component]] = {
                    "modality": [modality],
                    "encoder": encoders,
                }
                raise each.unknown(parts.get(each.part, [modality, *encoders]))
            if is_own and not (encoder and is_stored and not each.folder):
                modality = modality.configured(each.for_owner(modality))
            if encoder:
                for_encoder |= each.for_owner(encoder)
            if is_own and encoder:
                notes.warning(
                    f"{each} is an option of both {name} and its encoder. To set one alone, write "
                    f"{name}.modality.{each.option} or {name}.encoder.{each.option}."
                )
            elif encoder and not encodes:
                self._note_idle(each)
        return modality, for_encoder

    def _note_idle(self, setting: _Setting) -> None:
        if not setting.folder:
            notes.warning(f"{setting} changes no stored feature. It is for fuse and evaluate.")


def modalities_to_extract(
    plugins: Names | None, options: Options | None, corpus: Corpus | None = None
) -> dict[str, Modality]:
    """By their names in the store, with their options set."""
    router, chosen = OptionRouter(options, corpus), modalities_named(plugins)
    if corpus:
        check_can_read(chosen, corpus)
    router.check_names(chosen)
    routed = {name: router.route(name, each, encodes=False)[0] for name, each in chosen.items()}
    return ready(routed, plugins)


def check_can_read(chosen: Mapping[str, Modality], corpus: Corpus) -> None:
    """Modalities of covers download large weights, so none is chosen unasked."""
    if any(record.source.has(["text"]) for record in corpus):
        return
    if all(set(each.reads) == {"text"} for each in chosen.values()):
        installed = registry().modalities
        able = [name for name in installed.offers if "cover" in installed[name].reads]
        raise UsageError(
            f"These books have covers and no texts, so there is nothing for {some(chosen)} to "
            f"read. Choose with --plugins from the modalities of covers: {', '.join(able)}. "
            "If a column does name their texts, give it with --column path=HEADER."
        )
