"""Giving each option in `booklens.toml` to its owner: a modality, its encoder, or a method."""

from collections.abc import Iterable, Iterator, Mapping

from booklens.api.arguments import inputs_named
from booklens.corpus.corpus import Corpus
from booklens.errors import unknown
from booklens.fusion.encoding import DEFAULT_ENCODERS
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry

_FOR_ENCODER = "encoder."  # as in rnn.encoder.epochs, where the modality has such an option too


def _options(corpus: Corpus, in_use: Iterable[str]) -> Iterator[tuple[str, str, object]]:
    """Those of the names in use. One for a name that nothing has is a slip, and an error."""
    in_use = set(in_use)
    variants = [name for names in inputs_named(corpus.study.plugins or "all") for name in names]
    known = {*registry().modalities.offers, *registry().methods.offers, *variants, *in_use}
    for key, value in corpus.study.options.items():
        name, _, option = key.partition(".")
        if name not in known or not option:
            hint = "Under [options], write NAME.OPTION = VALUE. Other settings go above it."
            raise unknown("name in booklens.toml:", name, known, hint)
        if name in in_use:
            yield name, option.replace("-", "_"), value


def with_study_options(corpus: Corpus, modalities: Mapping[str, Modality]) -> dict[str, Modality]:
    found = dict(modalities)
    for name, option, value in _options(corpus, modalities):
        declared = found[name].declared_options()
        if option in declared:
            value = corpus.folder / str(value) if declared[option].is_path and value else value
            found[name] = found[name].configured({option: value})
            continue
        own = found[name].encoder()
        encoders = [own] if own else [encoder() for encoder in DEFAULT_ENCODERS.values()]
        allowed = {each for encoder in encoders for each in encoder.options}
        if option.removeprefix(_FOR_ENCODER) not in allowed:
            raise unknown(f"option of {name} in booklens.toml:", option, {*declared, *allowed})
    return found


def fusion_options(
    corpus: Corpus, methods: Iterable[str], modalities: Mapping[str, Modality]
) -> dict[str, object]:
    """Those of the methods and of the encoders, as `--set` would give them."""
    return {
        f"{name}.{option.removeprefix(_FOR_ENCODER)}": value
        for name, option, value in _options(corpus, [*methods, *modalities])
        if name not in modalities or option not in modalities[name].options
    }
