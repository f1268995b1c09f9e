"""Describing the installed modalities, methods and readers."""

from dataclasses import dataclass, field
from typing import Any

from booklens.corpus.synthetic import sample_books
from booklens.display import Displayed, TextTable
from booklens.errors import (
    BooklensError,
    PluginError,
    counted,
    describe,
    missing_package,
    some,
    unknown,
)
from booklens.extraction import in_memory
from booklens.fusion.encoding import encoder_for, kind_of
from booklens.libraries import lacking
from booklens.plugin.features import Counts
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.reader import Reader
from booklens.plugin.registry import Catalogue, Origin, registry
from booklens.plugin.resources import Resource

_FEATURES_SHOWN = 30
_TO_FETCH = "to be fetched, on first use or by 'booklens resources get'"
OptionTable = dict[str, dict[str, Any]]


@dataclass(repr=False)
class Listing(Displayed):
    """A modality, a method or a reader. Only `describe_plugin` fills in what follows `citation`.

    Attributes:
        name, version, summary, citation: the component's own attributes.
        kind: what a modality gives, or "method" or "reader".
        package: the package that it comes from, or "" for a script.
        options, encoder_options: by name, the `default` and `help` of its options and of its
            encoder's.
        missing_resources, missing_libraries: what must be fetched, and installed, before it runs.
        features: their names. For counts, the most frequent in a sample book.
        features_unknown: why `features` is empty, if the modality could not be run.
        encoder: the name of a modality's encoder.
    """

    name: str
    kind: str
    version: int
    package: str
    summary: str
    options: OptionTable
    missing_resources: list[str]
    missing_libraries: list[str]
    citation: str
    features: list[str] = field(default_factory=list)
    features_unknown: str = ""
    encoder: str = ""
    encoder_options: OptionTable = field(default_factory=dict)

    def shown(self) -> list[TextTable | str]:
        origin = f"version {self.version}, from {self.package or 'a script'}"
        parts: list[TextTable | str] = [f"{self.name} ({self.kind}; {origin})", self.summary]
        parts += [missing_package(*self.missing_libraries)] if self.missing_libraries else []
        if self.kind == "counts" and self.features:
            parts.append(f"Its features are like these: {some(map(repr, self.features), 12)}")
        elif self.features:
            names = some(self.features, _FEATURES_SHOWN, "; ")
            parts.append(f"{counted(len(self.features), 'feature')}: {names}")
        parts += filter(None, [self.features_unknown])
        titles = "option", f"option of its encoder, {self.encoder}"
        for title, options in zip(titles, (self.options, self.encoder_options), strict=True):
            rows = [[f"{self.name}.{name}", *about.values()] for name, about in options.items()]
            parts += [[[title, "default", "meaning"], *rows]] if rows else []
        return parts + ([f"Cite: {self.citation}"] if self.citation else [])


@dataclass(frozen=True, repr=False)
class Installed(Displayed):
    """Everything that the installed plugins offer.

    Attributes:
        modalities, methods, readers: a `Listing` for each.
        load_errors, clashes: a message for each plugin that failed, and each name offered twice.
    """

    modalities: list[Listing]
    methods: list[Listing]
    readers: list[Listing]
    load_errors: list[str]
    clashes: list[str]

    def shown(self) -> list[TextTable | str]:
        rows, options, to_fetch, unable = [], [], [], dict[str, list[str]]()
        for each in self.modalities + self.methods + self.readers:
            rows.append((each.name, each.kind, each.version, each.package, each.summary))
            if defaults := [f"{name}={about['default']}" for name, about in each.options.items()]:
                options.append((each.name, " ".join(defaults)))
            if each.missing_libraries:
                unable.setdefault(missing_package(*each.missing_libraries), []).append(each.name)
            elif each.missing_resources:
                to_fetch.append((each.name, ", ".join(each.missing_resources)))
        return [
            [("name", "kind", "version", "package", "what it is"), *rows],
            [("name", "options, for --set NAME.OPTION=VALUE"), *options],
            *([[("name", _TO_FETCH), *to_fetch]] if to_fetch else []),
            *(f"Cannot run here: {', '.join(names)}. {why}" for why, names in unable.items()),
            "'booklens plugins NAME' says more of each.",
            *self.load_errors,
        ]


def _catalogues() -> list[Catalogue[Any]]:
    return [registry().modalities, registry().methods, registry().readers]


def installed() -> Installed:
    modalities, methods, readers = (
        [_listing(*offer) for offers in each.offers.values() for offer in offers]
        for each in _catalogues()
    )
    clashes = [
        clash for each in _catalogues() for name in each.offers if (clash := each.clash(name))
    ]
    errors = [f"{origin} failed to load: {error}" for origin, error in registry().broken.items()]
    return Installed(modalities, methods, readers, errors, clashes)


def full_listing(name: str) -> Listing:
    """A modality is run on a sample book, to find its features."""
    if not (catalogues := [each for each in _catalogues() if name in each]):
        names = (known for each in _catalogues() for known in each.offers)
        raise unknown("plugin", name, names, "'booklens plugins' lists them.")
    if clash := catalogues[0].clash(name):
        raise PluginError(clash)
    component, origin = catalogues[0].offers[name][0]
    listing = _listing(component, origin)
    if not isinstance(component, Modality):
        return listing
    if listing.missing_resources:
        wanted = ", ".join(listing.missing_resources)
        listing.features_unknown = f"Its features are known once it has {wanted}."
    elif not listing.missing_libraries:
        _find_features(component, listing)
    if listing.kind != "any":
        encoder = encoder_for(None, component, listing.kind)
        listing.encoder, listing.encoder_options = encoder.name, _options(encoder)
    return listing


def _find_features(modality: Modality, listing: Listing) -> None:
    books, alone = sample_books(3), {modality.name: modality}
    try:
        (extract,) = in_memory.extractors_of(*in_memory.prepared(alone, books)).values()
        (value,) = extract(books[-1:])
    except BooklensError as error:
        value = error
    if value is None or isinstance(value, BaseException):
        cause = describe(value) if value else "It gives no value for it."
        listing.features_unknown = f"Its features are not known from a sample book. {cause}"
        return
    numbers, listing.kind = value.to_dict(), kind_of(modality.name, [value])
    by_count = sorted(numbers, key=lambda name: -numbers[name])[:_FEATURES_SHOWN]
    listing.features = by_count if isinstance(value, Counts) else list(numbers)


def _options(component: Component) -> OptionTable:
    return {
        name: {"default": component.options[name], "help": option.help}
        for name, option in component.declared_options().items()
    }


def _listing(component: Component, origin: Origin) -> Listing:
    kind, missing = "reader" if isinstance(component, Reader) else "method", []
    if isinstance(component, Modality):
        kind = component.kind
        missing = [str(each) for each in component.resources() if not _is_present(each)]
    about = component.version, origin.package, component.summary, _options(component)
    return Listing(
        component.name, kind, *about, missing, lacking(component.libraries), component.citation
    )


def _is_present(resource: Resource) -> bool:
    try:
        return resource.is_present()
    except ImportError:  # of the library that would look for it
        return False
