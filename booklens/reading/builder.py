"""Putting a `Document` together in reading order. Every reader of marked-up text uses it."""

from dataclasses import dataclass, field

from booklens.text.document import Document, Heading, Omission


@dataclass
class DocumentBuilder:
    """Each mark is made before the paragraph that it belongs to is added."""

    paragraphs: list[str] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    contents: list[Heading] = field(default_factory=list)
    displayed: list[int] = field(default_factory=list)
    scene_breaks: list[int] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.paragraphs)

    def add(self, text: str, level: int = 0, is_displayed: bool = False) -> None:
        """A paragraph, which is a heading if it has a `level`. An empty one is passed over."""
        if not (text := text.strip()):
            return
        if level:
            self.headings.append(Heading(len(self), level))
        elif is_displayed:
            self.displayed.append(len(self))
        self.paragraphs.append(text)

    def break_scene(self) -> None:
        self.scene_breaks.append(len(self))

    def omit(self, name: str, text: str) -> None:
        if text := text.strip():
            self.omissions.append(Omission(len(self), name, text))

    def document(self, title: str = "", author: str = "") -> Document:
        marks = self.contents, self.displayed, self.scene_breaks, self.omissions
        return Document(self.paragraphs, self.headings, title.strip(), author.strip(), *marks)
