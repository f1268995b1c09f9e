"""`--max-sentences`: warning of truncated features, and refusing to mix different limits."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace

from booklens.corpus.corpus import Corpus
from booklens.errors import StoreError, counted, some
from booklens.extraction import members
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.recipe import Recipe
from booklens.progress import notes
from booklens.store.store import Store

_FROM_STUDY = "study_limits"  # limits from booklens.toml, which lapse when it drops them


def expected_limit(recipe: Recipe, corpus: Corpus, store: Store) -> int | None:
    """The limit that a stored modality should have. One from a command holds until the next."""
    if corpus.study.max_sentences or not recipe.max_sentences:
        return corpus.study.max_sentences
    is_lifted = recipe.max_sentences in members.recalled(corpus, store, _FROM_STUDY)
    return None if is_lifted else recipe.max_sentences


def longest_limit(recipes: Iterable[Recipe]) -> int | None:
    limits = [recipe.max_sentences or 0 for recipe in recipes if recipe.reads_text]
    return max(limits) if limits and all(limits) else None


def _listed(limits: dict[str, int | None]) -> str:
    names: dict[str, list[str]] = {}
    for name, limit in limits.items():
        extent = limit and f"only the first {counted(limit, 'sentence')} of each book"
        names.setdefault(extent or "whole books", []).append(name)
    return "; ".join(f"{some(each, 5)} read {extent}" for extent, each in names.items())


def limit_note(recipes: Iterable[Recipe]) -> str | None:
    cut = {r.name: r.max_sentences for r in recipes if r.reads_text and r.max_sentences}
    return f"With --max-sentences, {_listed(dict(cut))}." if cut else None


def warn_of_limit(recipes: Iterable[Recipe]) -> None:
    if note := limit_note(recipes):
        notes.warning(note)


def check_limits(recipes: Collection[Recipe], advice: ExtractAdvice) -> None:
    """Refuse modalities with different limits, and warn if they share one."""
    limit, textual = longest_limit(recipes), [recipe for recipe in recipes if recipe.reads_text]
    if shorter := [replace(r, max_sentences=limit) for r in textual if r.max_sentences != limit]:
        listed = _listed({recipe.name: recipe.max_sentences for recipe in textual})
        raise StoreError(
            f"These features were made with different --max-sentences: {listed}. "
            f"Run {advice(shorter)}, or leave those out with --plugins."
        )
    warn_of_limit(textual)


def note_extracted(corpus: Corpus, store: Store, recipes: Collection[Recipe]) -> None:
    """Record where the limit came from, and warn of stored modalities with another limit."""
    if not (limits := {recipe.max_sentences for recipe in recipes if recipe.reads_text}):
        return
    (limit,), from_study = limits, members.recalled(corpus, store, _FROM_STUDY)
    if limit:
        is_from_study = limit == corpus.study.max_sentences
        members.remember(
            corpus,
            store,
            _FROM_STUDY,
            from_study | {limit} if is_from_study else from_study - {limit},
        )
    warn_of_limit(recipes)
    others = {
        name: held
        for name, meta in store.file(corpus.records[0].id).inventory().metadata.items()
        if meta.made_from and (held := json.loads(meta.recipe)["max_sentences"]) != limit
    }
    if others:
        notes.warning(f"In the store, {_listed(others)}. Only features with one limit go together.")
