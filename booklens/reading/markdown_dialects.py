"""What pandoc, Obsidian, Jekyll and editors add to Markdown, and markdown-it has no plugin for."""

import re
from collections.abc import Callable

LESS_THAN = "\ufdd0"  # a noncharacter, which stands for a "<" that opens no tag

# A span holds no second opening, so a stray one spoils nothing, and the search stays linear.
_COMMENTS = {
    "<!--": r"^[ \t]*+<!--(?:(?!<!--).)*?-->|<!--(?:(?!<!--|\n[ \t]*+\n).)*?-->",
    "%%": r"%%(?:(?!%%)[^\n])*+%%|^%%(?:(?!%%).)*+%%(?=[ \t]*$)"
    r"|^%% [^\n]*|%%(?:(?!%%|\n[ \t]*+\n).)*+%%",
    "{>>": r"\{>>(?:(?!\{>>).)*?<<\}",
    "{--": r"\{--(?:(?!\{--).)*?--\}",
    "{/*": r"\{/\*(?:(?!\{/\*).)*?\*/\}",
    "{::comment": r"\{::comment\}(?:(?!\{::comment).)*?\{:/(?:comment)?\}",
    "{%": r"\{%-? *comment *-?%\}(?:(?!\{%-? *comment).)*?\{%-? *endcomment *-?%\}",
    "<style": r"^<style\b(?:(?!<style).)*?</style>",
    "<script": r"^<script\b(?:(?!<script).)*?</script>",
    "```{=": r"^```\{=(?!html)\w+\}\n(?:(?!```).)*+```",
    # A link's definition that leads nowhere: [//]: # (like this)
    "]:": r"\[(?<=\n\[)[^\[\]\n^]{0,99}\]: *+(?:#|<>)"
    r"(?:[ \t]++\((?:(?!\n[ \t]*+[\n\[]).)*?\)[ \t]*+$|(?=\s)[^\n]*)",
}
# After their opening brace.
_ATTRIBUTES = r""":? *+(?:(?:[#.][\w:.-]++|[\w-]++=(?:"[^"{]*+"|[^\s{}]++)|-)\s*+)++\}"""
_TAGS = """
    a abbr article aside b big blockquote br center cite code dd del details div dl dt em
    figcaption figure font footer h[1-6] header hgroup hr i img ins kbd li mark nav ol p pre q rp rt
    ruby s section small span strike strong sub summary sup table tbody td th thead time tr tt u
    ul wbr
    """.split()
_HTML_ATTRIBUTE = r"""hidden|[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
_TAG = rf"/?(?i:{'|'.join(_TAGS)})(?:\s++(?:{_HTML_ATTRIBUTE}))*+\s*+/?>"
_LATEX = (
    "newpage|clearpage|cleardoublepage|pagebreak|(?:big|med|small)skip|vfill|[vh]space|noindent"
    "|(?:front|main|back)matter|tableofcontents|maketitle|(?:this)?pagestyle|setcounter"
)
# Each with the text without which it need not be looked for. One that begins with a fixed
# character, such as "\n" in the place of "^", is found ten times sooner.
_REWRITES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    ("{++", r"\{\+\+((?:(?!\{\+\+).)*?)\+\+\}", r"\1"),
    ("{==", r"\{==((?:(?!\{==).)*?)==\}", r"\1"),
    ("{~~", r"\{~~(?:(?!\{~~|~>).)*+~>((?:(?!\{~~).)*?)~~\}", r"\1"),
    ("==", r"(?<![=\w])==(?=[^\s=])([^=\n]++)==(?!=)", r"\1"),
    ("[[", r"!\[\[[^\[\]\n]++\]\]|\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]++)\]\]", r"\1"),
    (":::", r"(\n[ \t>]*+):{3,}+ *+(?:\{[^{}]*+\}|[\w-]++)?[ :]*+$", r"\1"),
    ("{", rf"\{{(?:(?<!\]\{{){_ATTRIBUTES}[ \t]*+$|(?<=[)*_`]\{{){_ATTRIBUTES})", ""),
    ("]{", rf"\]\{{{_ATTRIBUTES}", "]{.span}"),  # the plugin takes fewer forms than pandoc writes
    ("`{=", r"`[^`]{1,500}+`\{=\w++\}", ""),  # raw markup for one kind of output
    ("{{", r"\{\{[<%][^{}\n]*+\}\}|\{\{TOC\}\}", ""),
    ("{", r"\{(?:pagebreak|(?:front|main|back)matter)\}$", ""),
    ("[TOC]", r"^\[TOC\]$", ""),
    ("[!", r"^([> ]*> *+)\[!\w++\][+-]?", r"\1"),  # the kind of a callout
    (" ^", r" \^[a-z0-9]{6}$", ""),  # Obsidian's name for a paragraph
    ("[^", r"\[\^(?=[^\[\]\s]++ [^\[\]]++\](?!:))", "^["),  # MultiMarkdown's inline note
    # For each note that is never closed, the plugin would read on to the paragraph's end.
    ("[^", r"\[\^(?![^\s\[\]]++\])", r"\\[^"),
    ("^[", r"\^\[(?!(?:[^\[\]]|\[[^\[\]]*+\])*+\])", r"^\\["),
    ("| ", r"\n\| (?=[^|\n]*+$)", "\n"),  # a line of verse
    ("\\", rf"\\(?:{_LATEX})\b\*?(?:\{{[^{{}}\n]*+\}})*+", ""),
    # markdown-it drops what is nested deeper than 20.
    (">", r"\n(?:[ \t]*+>){6,}+", "\n>>>>>"),
    # <Are you there?> is telepathy, and a <style> in a sentence is a word.
    ("<", rf"<(?<!\]\(<)(?<!\]: <)(?<!\\<)(?!{_TAG}|https?://)", LESS_THAN),
    # "[Anna]: Hello." is a line of a chat, and no link's definition.
    ("]:", r"(\n {0,3})(?=\[[^\[\]\n^]++\]:(?!\s*+\S{0,200}?(?:[/#<]|[a-z]\.[a-z])))", r"\1\\"),
    ("~~~", r"^[ \t]*+(?=~{3,}+[ ~]*+$)", r"\\"),  # an ornament, and no fence
]
_INDENT = re.compile(r"\n\n(?:\t| {4})[ \t]*+(?=\S)")
_FLAGS = re.MULTILINE | re.DOTALL

_YAML = re.compile(
    r"\n(?<=\n\n)(?:---|\+\+\+)[ \t]*+\n"
    r"((?=(?:#.*+\n){0,9}+[\w-]++ ?[:=])"
    r"(?:(?:[\w-]++ ?[:=]|\"[^\"\n]++\":|[ \t#]|- )[^\n]*+\n|\n){1,200}+)"
    r"(?:---|\.\.\.|\+\+\+)[ \t]*+(?=\n|\Z)"
)
_FIELD = re.compile(
    r"^([\w-]++) ?[:=][ \t]*+(?:[>|]-?\n|\n[ \t]*+- ++(?:(?:name|text): )?)?(.*)", re.MULTILINE
)
_TITLE_BLOCK = re.compile(r"% (.*)\n(?:%(.*)\n)?(?:%.*\n)?")
_MULTIMARKDOWN = re.compile(r"(?=(?:Title|Author):)(?:[\w -]{1,30}:.*+\n){1,20}+(?=\n)")
_KNOWN_FIELDS = frozenset(["title", "author", "layout", "tags"])


def _holds(text: str, sign: str) -> bool:
    return all(each in text for each in (*sign, sign))  # one character is found far sooner


def as_commonmark(text: str) -> str:
    text = f"\n{text}"
    for sign, pattern in _COMMENTS.items():
        if _holds(text, sign):
            # A comment on lines of its own takes them along, and so divides no paragraph.
            text = re.sub(pattern, "\0", text, flags=_FLAGS)
    if "\0" in text:
        text = re.sub(r"\n[ \t]*+\0[ \t\0]*+(?=\n)", "", text).replace("\0", "")
    # Where the story's paragraphs are indented, those after a note would be taken as part of it.
    if (note := text.find("\n[^")) > 0 and _INDENT.search(text, 0, note):
        text = _INDENT.sub("\n\n", text)
    for sign, pattern, replacement in _REWRITES:
        if _holds(text, sign):
            text = re.sub(pattern, replacement, text, flags=_FLAGS)
    return text


def without_metadata(text: str) -> tuple[str, dict[str, str]]:
    """The text and its metadata. In files joined end to end, each one's title is a heading."""
    if block := _TITLE_BLOCK.match(text):
        return text[block.end() :], {"title": block[1], "author": block[2] or ""}
    if block := _MULTIMARKDOWN.match(text):  # as Scrivener compiles it
        return text[block.end() :], {k.lower(): v for k, v in _fields(block[0]).items()}
    text = f"\n\n{text.lstrip()}"
    blocks = [(block, _fields(block[1])) for block in _YAML.finditer(text)]
    # Further down, "From: Anna" between two rules is a letter.
    blocks = [(b, fields) for b, fields in blocks if b.start() == 1 or _KNOWN_FIELDS & set(fields)]
    titled = [fields for _, fields in blocks if fields.get("title")]
    metadata = dict(blocks[0][1]) if blocks else {}
    is_book = len(titled) < 2 or ("author" in metadata and "author" not in titled[1])
    pieces, copied = [], 0
    for block, fields in blocks:
        is_heading = fields.get("title") and (copied or not is_book)
        pieces += [text[copied : block.start()], f"\n# {fields['title']}" if is_heading else "\n"]
        copied = block.end()
    if not is_book:
        metadata.pop("title", None)
    return "".join([*pieces, text[copied:]]), metadata


def _fields(block: str) -> dict[str, str]:
    fields = ((name, value.strip(" []")) for name, value in _FIELD.findall(block))
    return {n: v[1:-1] if v[:1] in ("'", '"') and v[-1] == v[0] else v for n, v in fields}
