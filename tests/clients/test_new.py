"""`cardref new`, and the packages that carry its templates."""

from __future__ import annotations

import tarfile
import zipfile
from pathlib import Path, PurePosixPath

import pytest

from tests.clients.projects import LANGUAGES, MANUAL, Workshop, run
from tests.harness.cli import Cardref


def contents(folder: Path) -> dict[Path, str]:
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_wheel_and_a_checkout_write_the_same_self_contained_project(
    workshop: Workshop, cardref: Cardref, tmp_path: Path, language: str
) -> None:
    workshop.packages()
    printed = run(workshop.cardref, "new", language, "from-wheel", cwd=tmp_path)
    cardref("new", language, "from-checkout")
    files = contents(tmp_path / "from-wheel")
    assert files == contents(tmp_path / "from-checkout")
    assert [name for name, text in files.items() if "../.." in text] == []
    entry = printed.removeprefix("Your bot starts in ").partition(". ")[0]
    assert (tmp_path / entry).is_file()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_manual_has_the_printed_commands(cardref: Cardref, language: str) -> None:
    printed = cardref("new", language, "mybot").stdout
    commands = "\n".join(line.strip() for line in printed.splitlines() if line.startswith(" "))
    assert f"cardref new {language} mybot\n{commands}\n" in MANUAL.read_text()


def test_no_build_output_is_packaged(workshop: Workshop) -> None:
    (sdist,), (wheel,) = workshop.packages().glob("*.tar.gz"), workshop.packages().glob("*.whl")
    with tarfile.open(sdist) as sources, zipfile.ZipFile(wheel) as archive:
        paths = [PurePosixPath(name) for name in (*sources.getnames(), *archive.namelist())]
    assert any(path.match("scaffold/templates/bots/go/main.go") for path in paths)
    output = {"node_modules", "target", "dist", "Cargo.lock"}
    assert [path for path in paths if output & set(path.parts) or path.match("bots/go/bot")] == []


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("cobol", "fresh"), 2, "no client for 'cobol': choose one of python, go, typescript, rust, java"),
        (("go", "."), 2, ". is not empty: name a new or empty folder"),
        (("go", "main.go"), 1, "cannot write to main.go (Not a directory): name another folder"),
    ],
)
def test_a_refusal_writes_nothing(
    cardref: Cardref, tmp_path: Path, arguments: tuple[str, ...], status: int, message: str
) -> None:
    (tmp_path / "main.go").write_text("mine")
    assert message in cardref("new", *arguments, status=status).stderr
    assert contents(tmp_path) == {Path("main.go"): "mine"}


def test_a_fresh_repository_counts_as_empty(cardref: Cardref, tmp_path: Path) -> None:
    (tmp_path / ".git").mkdir()
    cardref("new", "Python", ".")
    assert set(contents(tmp_path)) == {Path("bot.py"), Path(".gitignore")}
