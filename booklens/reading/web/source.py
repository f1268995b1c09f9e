"""Making a page's source safe for an HTML5 parser, which would else lose text or take hours."""

import html
import re
from collections import Counter
from pathlib import Path

from booklens.errors import ReadError

MOST_TAGS = 5_000_000
_MOST_STEPS = 1_000_000_000  # at each tag, the parser may look through all the open elements
_MOST_COPIES = 500_000  # and it copies each unclosed <b> or <font> into every later paragraph

_TOKEN = re.compile(
    r"""<(?:(/?)([a-zA-Z][^\s/<>]*+)(?:=\s*+"[^"<]*+"|[^<>])*+>|!--|!\[CDATA\[|!DOCTYPE[^<>\[]*\[)"""
)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_COMMENT_MARK = re.compile("<!--|-->")
_QUOTED = re.compile(r'"[^"]*"')
_NEVER_NESTED = frozenset(["body", "head", "html", "p"])
_END_IS_OPTIONAL = frozenset("dd dt li option rp rt tbody td th tr".split())
_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
_RAW_TEXT = frozenset("iframe noembed script style textarea title xmp".split())
# Left unclosed, these would hide the rest of the page.
_HIDING = _RAW_TEXT | {"button", "del", "noframes", "plaintext", "select", "template"}


def check_tags(path: Path, count: int) -> None:
    if count > MOST_TAGS:
        raise ReadError(f"{path} is over the limit of {MOST_TAGS:,} tags. Divide it.")


class Source:
    """XHTML's forms are put as HTML has them, and what is never closed hides nothing."""

    def __init__(self, text: str, path: Path) -> None:
        check_tags(path, text.count("<"))
        self._text, self._path = text, path
        self._absent: set[str] = set()
        self._open: list[tuple[str, str]] = []
        self._formatting: Counter[str] = Counter()
        self._steps = self._copies = self._merged = self.depth = 0
        pieces, copied, at = [], 0, 0
        while token := _TOKEN.search(text, at):
            at, replacement = self._tag(token) if token[2] else self._declaration(token)
            if replacement is not None:
                pieces += [text[copied : token.start()], replacement]
                copied = at
        self.html = "".join([*pieces, text[copied:]])

    def _find(self, closing: str, start: int) -> re.Match[str] | None:
        if closing in self._absent:  # searching again would take quadratic time
            return None
        if not (found := re.compile(closing, re.IGNORECASE).search(self._text, start)):
            self._absent.add(closing)
        return found

    def _declaration(self, token: re.Match[str]) -> tuple[int, str | None]:
        is_comment, is_text = token[0] == "<!--", token[0] == "<![CDATA["
        closing = r"--!?>" if is_comment else r"\]\]>" if is_text else r"\]\s*+>"
        if (is_comment and self._is_stray(token)) or not (
            end := self._find(closing, token.end() - 2 * is_comment)
        ):
            return token.end(), html.escape(token[0])
        return end.end(), html.escape(self._text[token.end() : end.start()]) if is_text else ""

    def _is_stray(self, opening: re.Match[str]) -> bool:
        """Whether a <!-- in a sentence would be closed only by the end of another comment."""
        before = self._text[max(opening.start() - 2, 0) : opening.start()].strip()
        mark = _COMMENT_MARK.search(self._text, opening.end() - 2) if before.isalpha() else None
        return mark is not None and mark[0] == "<!--"

    def _tag(self, token: re.Match[str]) -> tuple[int, str | None]:
        name = token[2].lower()
        if name in _VOID:
            return token.end(), None
        if token[0].endswith("/>"):
            return token.end(), f"{token[0][:-2]}></{name}>"
        if name in _HIDING and not token[1]:
            if not (end := self._find(f"</{name}", token.end())):
                return token.end(), ""
            if name in _RAW_TEXT:
                return end.start(), None
        self._count(name, token[0], is_end=bool(token[1]))
        return token.end(), None

    def _count(self, name: str, tag: str, is_end: bool) -> None:
        """Estimates the parser's work, which is quadratic in the depth of the nesting."""
        if len(tag) > 2000:  # each attribute is compared with those before it
            self._steps += len(_QUOTED.sub("", tag).split()) ** 2
        if name in ("body", "html"):  # and a repeated one's with those of all the others
            self._merged += len(tag)
            self._steps += self._merged * tag.count(" ")
        if name not in _FORMATTING and not is_end:
            self._copies += max(len(self._formatting) - 2, 0)
        if name not in _NEVER_NESTED and is_end:
            self._close(name)
        elif name not in _NEVER_NESTED:
            self._start(name, tag)
        self._steps += len(self._open)
        if self._steps > _MOST_STEPS or self._copies > _MOST_COPIES:
            raise ReadError(
                f"{self._path} has tags that nest too deep, or thousands that are never closed. "
                "Open it in a browser and save it again."
            )

    def _start(self, name: str, tag: str) -> None:
        self._open.append((name, tag))
        self.depth = max(self.depth, len(self._open))
        if name in _FORMATTING:
            self._formatting[tag] += 1

    def _close(self, name: str) -> None:
        while self._open and name != self._open[-1][0] in _END_IS_OPTIONAL:
            self._open.pop()
        if self._open and self._open[-1][0] == name:
            tag = self._open.pop()[1]
            if name in _FORMATTING:
                self._formatting[tag] -= 1
                if not self._formatting[tag]:
                    del self._formatting[tag]
