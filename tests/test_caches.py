"""A read-only installation and no home to write to, as in a container."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import booklens
import booklens_builtin

PLACES = ("HOME", "XDG_", "HF_HOME", "HF_HUB_CACHE", "NUMBA_", "MPLCONFIGDIR", "NLTK_DATA")
LOOP = """
from booklens.compiled import compiled

@compiled
def doubled(number):
    return 2 * number

print(doubled(21), sum(doubled.stats.cache_hits.values()))
"""


@pytest.fixture
def homeless(tmp_path):
    """An environment whose home lies under a file, where not even root can write."""
    (tmp_path / "file").touch()
    (tmp_path / "tmp").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(PLACES)}
    return kept | {"HOME": str(tmp_path / "file" / "home"), "TMPDIR": str(tmp_path / "tmp")}


def python(script, env):
    done = subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout.split()


@pytest.fixture
def loop(tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "loop.py").write_text(LOOP)
    return tmp_path / "loop.py"


def test_compiled_code_is_kept_where_only_its_user_can_reach(loop, homeless, tmp_path):
    assert python(loop, homeless) == ["42", "0"]
    assert python(loop, homeless) == ["42", "1"]
    (folder,) = (tmp_path / "tmp").iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


@pytest.mark.slow
def test_loops_run_with_nowhere_at_all_to_write(loop, homeless):
    loop.write_text(f"import tempfile; tempfile.tempdir = {homeless['HOME']!r}{LOOP}")
    assert python(loop, homeless) == ["42", "0"]


@pytest.mark.parametrize("fault", ["open", "link", "file", "foreign"])
def test_a_folder_that_others_could_have_filled_is_not_used(tmp_path, monkeypatch, fault):
    from booklens.caches import fallback_folder

    user = os.geteuid() + (fault == "foreign")
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    planted = tmp_path / f"booklens-cache-{user}"
    if fault == "link":
        (tmp_path / "elsewhere").mkdir(0o700)
        planted.symlink_to("elsewhere")
    elif fault == "file":
        planted.touch(0o700)
    else:
        planted.mkdir()
        planted.chmod(0o777 if fault == "open" else 0o700)
    assert fallback_folder() != planted
    assert stat.S_IMODE(fallback_folder().stat().st_mode) == 0o700


def test_downloads_go_to_the_spare_folder(homeless, tmp_path, monkeypatch):
    home, asked = Path(homeless["HOME"]), []
    monkeypatch.setattr(tempfile, "tempdir", homeless["TMPDIR"])
    monkeypatch.setattr(os, "environ", homeless)
    monkeypatch.setattr("nltk.data.path", [str(home / "nltk_data")])
    monkeypatch.setattr("nltk.download", lambda name, folder=home, **_: asked.append(folder))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *_, cache_dir=home, **__: asked.append(cache_dir)
    )
    booklens.NltkCorpus("tiny").ensure()
    booklens.HuggingFaceFile("some/network").ensure()
    assert [Path(folder).parents[1] for folder in asked] == [tmp_path / "tmp"] * 2
    Path(asked[0], "corpora", "tiny").mkdir(parents=True)
    assert booklens.NltkCorpus("tiny").is_present()
    assert os.environ["NLTK_DATA"] == asked[0]  # for the workers


@pytest.mark.slow
def test_the_commands_run_and_do_not_complain(cli_process, homeless, extracted):
    for package in (booklens, booklens_builtin):
        copy = shutil.copytree(
            package.__path__[0],
            cli_process.site / package.__name__,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        for folder in {module.parent for module in copy.rglob("*.py")}:
            (folder / "__pycache__").touch()
    cli_process.env = homeless | {"PYTHONPATH": str(cli_process.site)}
    listing = cli_process("plugins")
    assert "word2vec" in listing.stdout
    assert "failed to load" not in listing.stdout
    model = booklens.fuse(extracted, plugins="unigram").path
    explained = cli_process("explain", model, extracted, "--out", "page.html")
    assert "cache" not in (listing.stderr + explained.stderr).lower()
