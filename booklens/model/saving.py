"""A model as one file. Its parts are rebuilt by their registered names, never from code."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from booklens.errors import StoreError, UsageError, not_installed
from booklens.extraction.recipe import Recipe
from booklens.fusion.encoders.metadata import MetadataEncoder
from booklens.fusion.encoding import Encoding, FittedEncoder, encoder_for
from booklens.model.model import Model
from booklens.model.statistics import TrainingStatistics
from booklens.model.training_books import TrainingBooks
from booklens.plugin.encoder import Encoder
from booklens.plugin.method import Method
from booklens.plugin.registry import registry
from booklens.progress import notes
from booklens.store import hdf5
from booklens.store.states import read_state, write_state
from booklens.targets.choice import target_from_state
from booklens.text import TEXT_VERSION

_REMEDY = "Train the model again with 'booklens fuse'."


def is_early_model(path: Path) -> bool:
    """Whether it is a model from before outputs had receipts, whole and with nothing added."""
    try:
        if "has_receipt" in read_state(path, "model", _REMEDY):
            return False
        with hdf5.reading(path, "model", _REMEDY) as file:
            own = {"state", "arrays", "format_version", "content", "digest"}
            is_annotated = file.visititems(lambda _, item: bool(item.attrs) or None)
            return {*file, *file.attrs} <= own and not is_annotated
    except StoreError:
        return False


def save_model(model: Model, path: Path) -> None:
    modalities = {
        name: {
            **model.recipes[name].described(with_contents=True),
            "fit_digest": model.recipes[name].fit_digest,
            **_encoding_of(model.encoding.parts[name]),
            "corpus_fit": model.corpus_fits.get(name),
        }
        for name in model.recipes
    }
    package = registry().methods.package_of(model.method.name)
    description = {
        "text_version": TEXT_VERSION,
        "method": {**_described(model.method), "package": package},
        "genres": model.genres,
        "target": model.target.as_state(),
        "trained_on": model.trained_on,
        "training_books": model.training_books and model.training_books.as_state(),
        "inputs": model.encoding.inputs,
        "modalities": modalities,
        "metadata": {name: _encoding_of(model.encoding.parts[name]) for name in model.metadata},
        "provenance": model.provenance,
        "profile": model.profile and model.profile.as_state(),
        "has_receipt": True,
    }
    write_state(path, "model", description)


def _encoding_of(part: FittedEncoder) -> dict[str, Any]:
    about = {"kind": part.kind, "width": part.width, "mean": part.mean}
    return {"encoder": _described(part.encoder), **about}


def _fitted(path: Path, blank: Encoder, about: dict[str, Any]) -> FittedEncoder:
    encoder = _restored(path, blank, about["encoder"])
    return FittedEncoder(encoder, about["kind"], about["width"], about["mean"])


def _described(part: Encoder | Method) -> dict[str, Any]:
    return {
        "name": part.name,
        "version": part.version,
        "options": part.options,
        "state": part.state,
    }


def load_model(path: str | Path | None = None) -> Model:
    """Open a model that `fuse` saved or, given no path or "shipped", booklens's own."""
    if path is None:
        shipped = registry().default_model()
        return replace(load_model(shipped.path), name=shipped.name, about=shipped.about)
    path = Path(path)
    if not path.is_file():
        if str(path) == "shipped":
            return load_model()
        raise UsageError(f"There is no model at {path}. 'booklens fuse' trains and saves one.")
    saved = read_state(path, "model", _REMEDY)
    about = saved["method"]
    if about["name"] not in registry().methods:
        raise not_installed("method", about["name"], about["package"])
    method = _restored(path, registry().methods[about["name"]], about)
    recipes, parts, fits = {}, {}, {}
    for name, about in saved["modalities"].items():
        recipes[name] = replace(Recipe.rebuilt(name, about), fit_digest=about["fit_digest"])
        modality = recipes[name].modality
        _check_version(path, modality.name, about["version"], modality.version)
        if modality.code and about.get("code", modality.code) != modality.code:
            notes.warning(f"The code of {modality.name} has changed since {path}. {_REMEDY}")
        parts[name] = _fitted(path, encoder_for(method, modality, about["kind"]), about)
        if about["corpus_fit"] is not None:
            fits[name] = about["corpus_fit"]
    for name, about in saved.get("metadata", {}).items():
        parts[name] = _fitted(path, MetadataEncoder(), about)
    encoding, target = Encoding(saved["inputs"], parts), target_from_state(saved["target"])
    profile = TrainingStatistics.from_state(state) if (state := saved.get("profile")) else None
    trained = saved["genres"], target, saved["trained_on"], fits, profile
    books = TrainingBooks.from_state(state) if (state := saved.get("training_books")) else None
    kept = str(path), "", books, saved.get("provenance", {})
    return Model(method, encoding, recipes, *trained, *kept)


def model_of(model: Model | str | Path | None) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def _restored(path: Path, blank: Any, about: dict[str, Any]) -> Any:
    if blank.name != about["name"]:
        raise StoreError(f"{path} was made with {about['name']}, now {blank.name}. {_REMEDY}")
    _check_version(path, blank.name, about["version"], blank.version)
    part = blank.configured(about["options"])
    part.state = about["state"]
    return part


def _check_version(path: Path, what: str, saved: int, installed: int) -> None:
    if saved != installed:
        raise StoreError(
            f"{path} was made with version {saved} of {what}, and version {installed} is "
            f"installed. Its answers would be wrong. {_REMEDY}"
        )
