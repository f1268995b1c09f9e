"""Kinds of clause, under the Penn Treebank's five tags, read off a dependency parse."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import booklens

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

TAGS = {
    "S": "declarative clause",
    "SBAR": "subordinate clause",
    "SBARQ": "wh-question",
    "SINV": "inverted clause",
    "SQ": "inverted question",
}
_MODEL = booklens.SpacyModel()
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_CLAUSES = {"ccomp", "xcomp", "advcl", "relcl", "acl", "csubj", "csubjpass", "pcomp", "parataxis"}
_FINITE = {"VBD", "VBP", "VBZ", "MD"}
_WH_WORDS = {"WDT", "WP", "WP$", "WRB"}


class Clausal(booklens.Modality):
    """The share of each of five kinds of clause, in a sample of sentences."""

    citation = booklens.PAPER_2017
    name = "clausal"
    revision = 2
    reads = ("text",)
    languages = ("en",)
    libraries = ("spacy",)
    sentences = booklens.Option(200, "Evenly spaced sentences to parse; 0 for all", least=0)

    def resources(self) -> list[booklens.Resource]:
        return [_MODEL]

    def extract(self, book: booklens.Book) -> booklens.Vector:
        docs = _MODEL.parse(book, self.sentences, entities=False, lemmas=False)
        counts = Counter(tag for doc in docs for tag in clause_tags(doc))
        total = counts.total() or float("nan")
        return booklens.Vector(
            {f"{tag} ({kind})": counts[tag] / total for tag, kind in TAGS.items()}
        )


def clause_tags(sentence: Doc) -> Iterator[str]:
    for head in sentence:
        if _heads_a_clause(head):
            yield from _tags_of(head)


def _subject(head: Token) -> Token | None:
    return next((child for child in head.children if child.dep_ in _SUBJECTS), None)


def _heads_a_clause(token: Token) -> bool:
    is_verb = token.pos_ in ("VERB", "AUX") and token.dep_ not in ("aux", "auxpass")
    # A conjoined verb without a subject of its own belongs to the first verb's clause.
    return is_verb and (token.dep_ in (*_CLAUSES, "ROOT") or _subject(token) is not None)


def _tags_of(head: Token) -> list[str]:
    verbs = [child for child in head.lefts if child.dep_ in ("aux", "auxpass")] + [head]
    subject = _subject(head)
    is_inverted = (
        subject is not None and verbs[0].i < subject.i and verbs[0].tag_ not in ("TO", "VBG")
    )
    phrases = [child for child in head.lefts if not _heads_a_clause(child) and child.dep_ != "cc"]
    has_wh = any(word.tag_ in _WH_WORDS for each in phrases for word in (each, *each.children))
    has_marker = any(child.dep_ == "mark" for child in head.lefts)
    is_main = _is_main(head)
    if _is_question(head) and not has_marker and (is_main or is_inverted):
        if has_wh:
            return ["SBARQ", "SQ"]
        if is_inverted:
            return ["SQ"]
    clause = "SINV" if is_inverted else "S"
    is_introduced = has_marker or has_wh or head.dep_ == "relcl"
    if not is_main and (is_introduced or (head.dep_ == "ccomp" and verbs[0].tag_ in _FINITE)):
        return ["SBAR", clause]
    return [clause]


def _is_main(head: Token) -> bool:
    """Whether it is the root clause, is conjoined to that, or is direct speech."""
    while head.dep_ == "conj":
        head = head.head
    if head.dep_ != "ccomp":
        return head.dep_ in ("ROOT", "parataxis")
    between = head.doc[head.head.i : head.i]
    return head.i < head.head.i or any(token.is_quote for token in between)


def _is_question(head: Token) -> bool:
    stops = (token.text for token in head.doc[head.i :] if token.text in (".", "!", "?", ";"))
    return next(stops, "") == "?"


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Clausal()]
