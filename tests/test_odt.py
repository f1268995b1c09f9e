import zipfile

import pytest

from booklens import ReadError
from booklens.reading.odt import Odt
from booklens.text.document import Heading

SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{full}:1.0"'
    for name, full in {"o": "office", "t": "text", "s": "style", "draw": "drawing"}.items()
)


def style(name, more="", properties="", family="paragraph"):
    kind = (
        f"<s:paragraph-properties {properties}/>"
        if family == "paragraph"
        else f"<s:text-properties {properties}/>"
    )
    return f'<s:style s:name="{name}" s:family="{family}" {more}>{kind}</s:style>'


@pytest.fixture
def read(tmp_path):
    def read(text, styles="", automatic="", files=()):
        members = {
            "content.xml": f"<o:d {SPACES}><o:automatic-styles>{automatic}</o:automatic-styles>"
            f"<o:body><o:text>{text}</o:text></o:body></o:d>",
            "styles.xml": f"<o:d {SPACES}><o:styles>{styles}</o:styles><t:p>Page head</t:p></o:d>",
            "meta.xml": "<m><creator>Editor</creator><initial-creator>Ann</initial-creator></m>",
        }
        with zipfile.ZipFile(tmp_path / "a.odt", "w") as archive:
            for name, content in (members | dict(files)).items():
                archive.writestr(name, content)
        return Odt().read(tmp_path / "a.odt")

    return read


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        ("<t:span>b<t:a>b</t:a></t:span>", "bb"),
        ('<t:s t:c="999999999"/>', " "),
        ("<t:tab/>", " "),
        ("\n   ", " "),
        ("<t:line-break/>", "\n"),
        ("<t:soft-page-break/><t:bookmark/><!-- x -->", ""),
        ("<o:annotation><t:p>Too slow?</t:p></o:annotation>", ""),
        ("<t:ruby><t:ruby-base>b</t:ruby-base><t:ruby-text>bee</t:ruby-text></t:ruby>", "b"),
        ("<draw:frame><draw:image/><title>A boat</title></draw:frame>", ""),
    ],
)
def test_a_paragraph_gives_what_is_shown(read, middle, shown):
    assert read(f"<t:p>a{middle}c</t:p>").paragraphs == [f"a{shown}c"]


def test_tracked_changes_are_accepted(read):
    regions = (
        '<t:changed-region t:id="a"><t:deletion><t:p>walked</t:p></t:deletion></t:changed-region>'
        '<t:changed-region t:id="b"><t:insertion/></t:changed-region>'
        '<t:changed-region t:id="c"><t:deletion/></t:changed-region>'
    )
    marked = '<t:change-start t:change-id="{0}"/>{1}<t:change-end t:change-id="{0}"/>'.format
    text = (
        f'She <t:change t:change-id="a"/>{marked("b", "ran")}{marked("c", ".</t:p><t:p>Far")} home.'
    )
    document = read(f"<t:tracked-changes>{regions}</t:tracked-changes><t:p>{text}</t:p>")
    assert (document.paragraphs, document.author) == (["She ran home."], "Ann")


def test_all_that_is_left_out_is_named(read):
    note = "<t:note-citation>1</t:note-citation><t:note-body><t:p>At nine.</t:p></t:note-body>"
    document = read(
        "<t:table-of-content><t:index-body><t:p>Ebb 1</t:p></t:index-body></t:table-of-content>"
        f'<t:p>They left.<t:note>{note}</t:note><t:span t:style-name="T1">Psst</t:span></t:p>'
        "<draw:frame><draw:text-box><t:p>Boxed</t:p></draw:text-box></draw:frame>",
        automatic=style("T1", properties='t:display="none"', family="text"),
    )
    assert document.paragraphs == ["They left."]
    assert {each.name: each.text for each in document.omissions} == {
        "contents": "Ebb 1",
        "footnotes": "At nine.",
        "hidden text": "Psst",
        "text boxes": "Boxed",
    }


def test_headings_are_marked_or_styled_or_only_set_so(read):
    document = read(
        '<t:h t:outline-level="2">Ebb</t:h><t:p t:style-name="P1">Slack</t:p>'
        '<t:p t:style-name="P2">Flood</t:p><t:p t:style-name="Horizontal_20_Line"/>'
        "<t:p>Text.</t:p>",
        automatic=style("P1", 's:parent-style-name="Heading_20_1"')
        + style("P2", properties='s:break-before="page" s:text-align="center"'),
    )
    assert document.headings == [Heading(0, 2), Heading(1, 1)]
    assert (document.displayed, document.scene_breaks) == ([2], [3])


def test_a_heading_has_its_automatic_number_and_a_list_has_none(read):
    level = '<t:level t:level="1" s:num-prefix="{}" s:num-format="I"/>'.format
    item = "<t:list-item><t:p>Rope</t:p></t:list-item>"
    document = read(
        f'<t:h/><t:list t:style-name="L">{item * 2}</t:list><t:h>Ebb</t:h>',
        f"<t:outline-style>{level('Chapter ')}</t:outline-style>"
        f'<t:list-style s:name="L">{level("")}</t:list-style>',
    )
    assert document.paragraphs == ["Chapter I", "Rope", "Rope", "Chapter II Ebb"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"META-INF/manifest.xml": "<m><encryption-data/></m>"}, "encrypted"),
        ({"content.xml": "<d><body><spreadsheet/></body></d>"}, "no text part"),
        ({"content.xml": "<d><body>"}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, files, cause):
    with pytest.raises(ReadError, match=rf"a\.odt .*{cause}"):
        read("", files=files)
