import numpy as np
import pytest
from PIL import Image

from booklens import read_book
from booklens.errors import ReadError
from booklens.reading.covers import read_cover


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("repeats", [1, 200])
def test_encodings_give_the_same_text(tmp_path, encoding, repeats):
    (tmp_path / "a.txt").write_bytes(("“Café”—naïve, isn’t it? " * repeats).encode(encoding))
    assert read_book(tmp_path / "a.txt").text == " ".join(['"Café"--naïve, isn\'t it?'] * repeats)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \r\n", "empty"),
        ("a.txt", np.random.default_rng(0).bytes(5000), "not text"),
        ("a.txt", b"PK\x03\x04\x00\x00 a zip file in disguise", "not text"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReadError, match=f"{name}.*{cause}"):
        _ = read_book(tmp_path / name).text


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(ReadError, match="100 MB"):
        _ = read_book(tmp_path / "a.txt").text


@pytest.fixture
def upright():
    pixels = np.full((48, 32, 3), 255, np.uint8)
    pixels[:16, :16], pixels[32:] = 0, 102
    return Image.fromarray(pixels)


@pytest.mark.parametrize("form", ["cmyk", "grey", "palette", "16-bit", "clear", "rotated", "webp"])
def test_every_form_of_a_cover_gives_the_upright_picture(tmp_path, upright, form):
    path, grey = tmp_path / "cover", np.asarray(upright)[..., 0]
    turned = Image.Exif()
    turned[0x0112] = 6
    clear = np.dstack([np.zeros((48, 32, 3), np.uint8), 255 - grey])
    {
        "cmyk": lambda: upright.convert("CMYK").save(path, "JPEG", quality=100),
        "grey": lambda: upright.convert("L").save(path, "PNG"),
        "palette": lambda: upright.convert("P").save(path, "GIF"),
        "16-bit": lambda: Image.fromarray(grey.astype(np.uint16) * 257).save(path, "PNG"),
        "clear": lambda: Image.fromarray(clear).save(path, "PNG"),
        "rotated": lambda: upright.rotate(90, expand=True).save(path, "PNG", exif=turned),
        "webp": lambda: upright.save(path, "WEBP", lossless=True),
    }[form]()
    np.testing.assert_allclose(np.asarray(read_cover(path), int), np.asarray(upright), atol=2)


def test_a_16_bit_covers_transparent_level_is_white(tmp_path):
    Image.fromarray(np.array([[0, 300, 32_896]], np.uint16)).save(
        tmp_path / "a.png", transparency=300
    )
    assert np.asarray(read_cover(tmp_path / "a.png"))[0, :, 0].tolist() == [0, 255, 128]


def test_a_broken_cover_leaves_the_text_readable(tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    (tmp_path / "a.JPG").write_text("no picture")
    book = read_book(tmp_path / "a.txt")
    with pytest.raises(ReadError, match=r"a\.JPG"):
        _ = book.cover
    assert book.text == "Words."


def test_a_huge_cover_is_refused(tmp_path):
    Image.new("1", (11_000, 10_000)).save(tmp_path / "a.png")
    with pytest.raises(ReadError, match="megapixels"):
        read_cover(tmp_path / "a.png")
