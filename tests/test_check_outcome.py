import json

import pytest


@pytest.mark.parametrize(
    ("header", "titles"),
    [("label", "liked not liked"), ("Bestseller", "bestseller: yes bestseller: no")],
)
def test_the_table_names_the_outcome_and_the_json_keeps_its_keys(tmp_path, cli, header, titles):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"This is book {name}.")
    (tmp_path / "books.csv").write_text(f"path,{header}\na.txt,yes\nb.txt,yes\nc.txt,no\n")
    command = "check", tmp_path, "--column", f"label={header}"
    head, row = [" ".join(line.split()) for line in cli(*command).stdout.splitlines() if line][:2]
    assert head == f"genre {titles} unlabelled test"
    assert row.startswith("none 2 1 0")
    counts = json.loads(cli(*command, "--json").stdout)["counts"][""]
    assert (counts["liked"], counts["not liked"]) == (2, 1)
