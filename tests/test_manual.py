"""The first commands that a new user types, taken from the pages themselves."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.harness.cli import ROOT, Cardref, by_bot

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize(("page", "file"), [("README.md", "cautious.py"), ("docs/bots.md", "thrifty.py")])
def test_a_pages_bot_and_commands_work(cardref, page, file):
    cardref.write(file, blocks(page, "python")[0])
    lines = [
        line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("cardref ")
    ]
    assert len(lines) >= 3
    for line in lines:
        cardref(*shlex.split(line, comments=True)[1:])
    assert cardref.sql("SELECT sum(faults) FROM seats") == [(0,)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_an_install_from_git_plays_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = (
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        f"git+file://{ROOT}",
    )
    subprocess.run([sys.executable, *install], check=True, capture_output=True)
    with Cardref(tmp_path, str(site / "bin" / "cardref")) as installed:
        installed.env["PYTHONPATH"] = str(site)
        bot = installed.write(
            "where.py", "print(__import__('cardref').__file__)\n" + blocks("README.md", "python")[0]
        )
        assert by_bot(installed.json("match", bot, "greedy"))["where"]["faults"] == 0
        assert installed("logs", "where").stdout.startswith(str(site))
