import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from torchvision import models

import booklens
from booklens.plugin.registry import registry
from helpers import edit_manifest


def test_vgg_is_torchvisions_forward_pass(needs, real_data):
    needs("vgg")
    vgg = registry().modalities["vgg"]
    vgg.setup("cpu")
    covers = [
        Image.open(real_data / "covers" / name).convert("RGB") for name in ("20.jpg", "77.jpg")
    ]
    books = [booklens.Book("Text.", cover=cover) for cover in (covers[0], None, covers[1])]
    first, missing, second = vgg.extract_batch(books)

    theirs = load_file(vgg.weights.path)
    with torch.device("meta"):
        reference = models.vgg16().eval()
    names = {
        "classifier.0": "pre_logits.fc1",
        "classifier.3": "pre_logits.fc2",
        "classifier.6": "head.fc",
    }
    weights = {}
    for name, blank in reference.state_dict().items():
        layer, _, part = name.rpartition(".")
        weights[name] = theirs[f"{names.get(layer, layer)}.{part}"].reshape(blank.shape)
    reference.load_state_dict(weights, assign=True)
    with torch.no_grad():
        logits = reference(
            torch.stack(list(map(models.VGG16_Weights.DEFAULT.transforms(), covers)))
        )
        ours = reference.classifier[6](torch.tensor(np.stack([first.values, second.values])))
    np.testing.assert_allclose(ours, logits, atol=1e-3)
    assert logits.softmax(1).max() > 0.1  # random weights would give about 0.001
    assert missing is None


def test_resnet_is_torchvisions_forward_pass(needs, real_data):
    needs("resnet")
    resnet = registry().modalities["resnet"]
    resnet.setup("cpu")
    cover = Image.open(real_data / "covers" / "20.jpg").convert("RGB")
    ours = resnet.extract(booklens.Book("Text.", cover=cover)).values
    reference = models.resnet50().eval().requires_grad_(False)
    reference.load_state_dict(load_file(resnet.weights.path))
    logits = reference(models.ResNet50_Weights.IMAGENET1K_V1.transforms()(cover)[None])
    np.testing.assert_allclose(reference.fc(torch.tensor(ours)), logits[0], atol=1e-3)


@pytest.mark.slow
def test_a_corpus_in_which_only_some_books_have_a_cover(needs, real_data, extracted):
    needs("resnet")
    for path in extracted.glob("books/*.png"):
        path.unlink()
    for number, cover in enumerate(sorted(real_data.glob("covers/*.jpg"))):
        shutil.copy(cover, extracted / "books" / f"book-{number:03}.jpg")
    (extracted / "books" / "book-100.jpg").write_text("no picture")
    done = booklens.extract(extracted, "resnet,char5", isolate=False)
    assert [(failure.book_id, failure.modality) for failure in done.failures] == [
        ("book-100", "resnet")
    ]
    assert (done.modalities["resnet"].extracted, done.modalities["char5"].extracted) == (36, 120)

    fusion = booklens.fuse(extracted, "genre-attention", "unigram,resnet")
    result = fusion.result
    assert list(result.attention[:, 1] > 0) == [
        book_id < "book-036" for book_id in result.books.ids
    ]
    for at in (0, -1):
        book = extracted / "books" / f"{result.books.ids[at]}.txt"
        (verdict,) = booklens.predict(book, fusion.path, result.books.genres[at])
        assert verdict.probability == pytest.approx(result.probabilities[0, at], abs=1e-4)


@pytest.mark.slow
def test_weights_are_needed_only_where_there_are_covers(extracted, cli_process, tmp_path):
    cli_process.env |= {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    refusal = cli_process("extract", extracted, "--plugins", "char5,vgg", status=1).stderr
    assert "vgg16.tv_in1k" in refusal
    assert "booklens resources get" in refusal

    for path in extracted.glob("books/*.png"):
        path.unlink()
    edit_manifest(extracted, lambda row: {**row, "cover": ""})
    assert (
        cli_process("extract", extracted, "--plugins", "vgg").stderr
        == "No book has a cover, so vgg is skipped.\n"
    )
    for chosen in (["--plugins", "unigram,vgg"], ["--set", "rnn.epochs=1", "--set", "rnn.chunk=8"]):
        run = cli_process("fuse", extracted, "--method", "svm-st", "--json", *chosen)
        assert "vgg" in run.stderr
        assert "vgg" not in json.loads(run.stdout)["plugins"]
