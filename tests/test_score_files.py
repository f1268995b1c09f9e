import json
import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt
from PIL import Image

import booklens
from booklens.evaluation.markup import as_latex, as_markdown
from booklens.evaluation.score_files import SUFFIXES, write_scores

ODD = r"[a] $x^2$ & 5% #1_b {c} ~d \input{e} <b>|f</b> *g* `h` Жé"
EXACT = dict.fromkeys(("value", "low", "high"), lambda cell: float(cell or "nan"))


@pytest.fixture(scope="module")
def corpus(extracted_once, tmp_path_factory):
    return shutil.copytree(extracted_once, tmp_path_factory.mktemp("scores") / "corpus")


@pytest.fixture(scope="module")
def results(corpus):
    (result,) = booklens.evaluate(corpus, None, "unigram,bigram", folds=2, ablate=True)
    ablation = {ODD: result.ablation["unigram"], "bigram": result.ablation["bigram"]}
    return booklens.Results([replace(result, ablation=ablation, curve={10: result})])


def written(results, folder, suffix):
    write_scores(path := folder / f"scores{suffix}", suffix, results)
    return path


def test_the_csv_has_every_estimate_exactly(results, tmp_path):
    table = pd.read_csv(written(results, tmp_path, ".csv"), converters=EXACT)
    result, parts = results[0], dict(list(table.groupby("table")))
    scores = parts["scores"].set_index(["model", "metric"])[["value", "low", "high"]]
    pd.testing.assert_frame_equal(scores, results.to_frame(), check_exact=True)
    gain = parts["text_gain"].set_index("metric").loc["auc"]
    assert (gain.against, gain.low) == (
        f"{result.text_gain('auc')[0]} baseline",
        result.text_gain("auc")[1].low,
    )
    ablation = parts["ablation"].set_index(["input", "metric"])
    assert ablation.high[ODD, "auc"] == result.ablation[ODD].auc.high
    assert set(parts["learning_curve"].sentences) == {"10", "all"}
    assert json.loads(table.provenance[0]) == result.provenance
    assert table.citations[0].split(" | ") == list(result.citations)


def cells_of(markdown):
    page = html.fromstring(MarkdownIt("js-default", {"html": True}).render(markdown))
    return [cell.text_content() for cell in page.iter("td", "th")]


def test_markdown_has_the_printed_tables(results, tmp_path):
    text = written(results, tmp_path, ".md").read_text("utf-8")
    assert {ODD, str(results[0].scores["auc"]), "genre baseline"} <= set(cells_of(text))
    assert results[0].verdict in text
    assert results[0].provenance["corpus"]["digest"] in text


@settings(max_examples=60)
@given(st.text("ab1 \\`*_[]()<>|&~$#!+-=:/;", min_size=1))
def test_any_text_stays_text_in_markdown(text):
    cells = cells_of(as_markdown("Title.", [[["", "x"], [text, "y"]]], [], {}))
    assert cells == ["", "x", " ".join(text.split()), "y"]


def test_latex_escapes_users_text_and_puts_intervals_under_values():
    text = as_latex("5% of", [[["", "R²"], ["[a_b] & c", "-0.100 (-0.200 to +0.300)"]]], [], {})
    assert r"\caption{5\% of}" in text
    assert r"{[}a\_b{]} \& c & $-$0.100 \\" in text
    assert r" & {\scriptsize($-$0.200, $+$0.300)} \\" in text


@pytest.mark.slow
def test_latex_compiles(results, tmp_path):
    """Without TeX, it still checks that no command but ours gets in."""
    letters = "".join(map(chr, [*range(0x250), *range(0x2000, 0x2030), 0x4E2D, 0x1F600]))
    rows = [["", "x"], *([letters[at : at + 8], "y"] for at in range(0, len(letters), 8))]
    (tmp_path / "letters.tex").write_text(as_latex(ODD, [rows, ODD], [ODD], {"a": ODD}), "utf-8")
    body = re.sub(r"(?m)^%.*", "", written(results, tmp_path, ".tex").read_text("utf-8"))
    assert r"\input" not in body
    if shutil.which("pdflatex"):
        paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{scores}"
        (tmp_path / "paper.tex").write_text(paper + r"\clearpage\input{letters}\end{document}")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        page = pypdfium2.PdfDocument(tmp_path / "paper.pdf")[0].get_textpage().get_text_bounded()
        assert f"{results[0].scores['auc'].value:.3f}" in page


def test_the_figure_names_its_rows_and_holds_its_provenance(results, tmp_path):
    svg = etree.parse(written(results, tmp_path, ".svg"))
    texts = {"".join(each.itertext()) for each in svg.iter("{*}text")}
    assert {"genre-kernel", "genre baseline", "AUC", "gain in AUC", "10", "all"} <= texts
    assert any(text.startswith("[a] $x^2$ & 5%") for text in texts)
    assert json.loads(svg.findtext(".//{*}description"))["provenance"] == results[0].provenance


@pytest.mark.slow
def test_the_same_results_give_the_same_bytes(results, tmp_path, monkeypatch):
    import matplotlib

    first = {suffix: written(results, tmp_path, suffix).read_bytes() for suffix in SUFFIXES}
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    with matplotlib.rc_context({"font.size": 20, "axes.grid": True}):
        assert first == {s: written(results, tmp_path, s).read_bytes() for s in SUFFIXES}
    digest = results[0].provenance["corpus"]["digest"]
    assert digest in Image.open(tmp_path / "scores.png").info["Description"]
    assert digest in pypdfium2.PdfDocument(tmp_path / "scores.pdf").get_metadata_value("Subject")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("outcome", "metric", "title"),
    [
        ({"target": "genre"}, "macro_f1", "macro F1"),
        ({"target": "rating", "threshold": "none"}, "spearman", "Spearman"),
    ],
)
def test_other_outcomes(corpus, tmp_path, outcome, metric, title):
    files = [tmp_path / f"scores{suffix}" for suffix in (".csv", ".md", ".tex", ".svg")]
    (result,) = booklens.evaluate(corpus, None, "unigram", folds=2, out=files, **outcome)
    table = pd.read_csv(files[0]).query("table == 'scores'").set_index(["model", "metric"])
    assert table.value["genre-kernel", metric] == pytest.approx(result.scores[metric].value)
    assert all(title in path.read_text("utf-8") for path in files[1:])
