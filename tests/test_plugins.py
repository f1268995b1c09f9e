import json
import re
import subprocess
import sys
import tomllib

import pytest

import booklens

DIALOGUE = """
spoken = sum(paragraph.count("At last") for paragraph in book.paragraphs)
return booklens.Vector({"share": spoken / len(book.paragraphs), "undefined": float("nan")})
"""


@pytest.mark.slow
def test_an_installed_plugin_works_from_extract_to_predict(extracted, cli, cli_process):
    cli_process.install_modality("dialogue", DIALOGUE)
    cli_process("extract", extracted, "--plugins", "dialogue", "--no-workers")
    cli_process(
        "fuse", extracted, "--plugins", "dialogue,unigram", "--method", "svm-st", "--out", "m"
    )
    predict = ["predict", extracted / "books" / "book-001.txt", "--model", "m"]
    assert 0 < json.loads(cli_process(*predict, "--json").stdout)[0]["probability"] < 1

    cli_process.install_modality("dialogue", DIALOGUE, extra="version = 2")
    assert "version 1 of dialogue" in cli_process(*predict, status=1).stderr
    assert "Install the package plugin_dialogue" in cli(*predict, status=1).stderr


def test_broken_plugins_are_reported_and_the_others_work(small, cli_process):
    cli_process.install("no_import", "import a_library_that_is_not_there")
    cli_process.install(
        "bad_hook", "import booklens\n@booklens.hookimpl\ndef booklens_modalities(): 1 / 0"
    )
    cli_process.install(
        "misspelt", "import booklens\n@booklens.hookimpl\ndef booklens_modality(): ..."
    )
    cli_process.install_modality("a/b", "return None", package="bad_name")
    listed = json.loads(cli_process("plugins", "--json").stdout)
    assert [error.split()[0] for error in listed["load_errors"]] == [
        "bad_hook",
        "bad_name",
        "misspelt",
        "no_import",
    ]
    kinds = {each["name"]: each["kind"] for each in listed["modalities"]}
    assert kinds.items() >= {"char5": "counts", "rnn": "sequence", "vgg": "vector"}.items()
    run = cli_process("extract", small, "--plugins", "unigram", "--no-workers")
    assert "a_library_that_is_not_there" in run.stderr
    assert "12 extracted" in run.stdout


@pytest.mark.slow
def test_two_plugins_with_one_name_are_both_named(small, cli_process):
    cli_process.install_modality("char5", "return None", package="rival")
    for command in (["plugins"], ["extract", small, "--plugins", "char5"]):
        assert re.search(r"'char5'.*booklens .* and rival", cli_process(*command, status=1).stderr)


@pytest.mark.parametrize(
    ("command", "heavy"),
    [("--help", {"numpy"}), ("plugins", {"torch", "spacy", "gensim"})],
)
def test_light_commands_import_nothing_heavy(cli_process, command, heavy):
    imports = cli_process(command, env={**cli_process.env, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "typer" in imported
    assert not imported & heavy


@pytest.mark.slow
def test_a_new_plugin_passes_its_tests_and_extracts(small, cli_process):
    assert "pip install -e" in cli_process("new-plugin", "Purple_Prose", "--into", "made").stdout
    folder = cli_process.folder / "made" / "booklens-purple-prose"
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, check=True)
    (module,) = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["entry-points"][
        "booklens"
    ].values()
    cli_process.install(module, (folder / f"{module}.py").read_text())
    assert (
        "12 extracted"
        in cli_process("extract", small, "--plugins", "purple-prose", "--no-workers").stdout
    )
    for name in ("purple-prose", "../up", "char5", ""):
        with pytest.raises(booklens.BooklensError):
            booklens.new_plugin(name, cli_process.folder / "made")


def test_one_plugin_is_described(cli):
    said = cli("plugins", "readability").stdout
    assert "7 features: Gunning fog index; Flesch reading ease" in said
    assert "Cite: Maharjan" in said
    assert "char3.min_books" in repr(booklens.describe_plugin("char3"))
    assert "Most passes" in repr(booklens.describe_plugin("attention"))
    assert all(
        each.citation for each in booklens.list_plugins().modalities if each.package == "booklens"
    )


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ex", "extract"),
        ("extract --plugins prose,char", "prose,char5"),
        ("fuse --method svm-", "svm-mt"),
    ],
)
def test_the_shell_completes(cli, line, offered):
    words = {"COMP_WORDS": f"booklens {line}", "COMP_CWORD": str(len(line.split()))}
    assert offered in cli(env=words | {"_BOOKLENS_COMPLETE": "complete_bash"}).stdout.split()
