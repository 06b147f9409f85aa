"""Builds a project in each language as a user would: with `cardref new` from an installed wheel."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from tests.harness.cli import ROOT

TOOLCHAINS = {"go": ("go",), "typescript": ("node", "npm"), "rust": ("cargo",), "java": ("java", "mvn")}
CLIENTS = tuple(TOOLCHAINS)
LANGUAGES = ("python", *CLIENTS)

MANUAL = ROOT / "docs" / "languages.md"
QUICK_BUILD = f"set -a; . {shlex.quote(str(ROOT / 'clients' / 'quick-build.env'))}"

# Beside its sample, each project gets two more programs: `probe`, and the manual's `smallest` bot.
_PROGRAMS = {
    "go": "./programs/{}",
    "typescript": "node dist/probe-main.js {}",
    "rust": "./target/release/{}",
    "java": "java -cp bot/target/bot.jar {}.Main",
}
_SMALLEST = {
    "go": ("go", "smallest/main.go"),
    "typescript": ("ts", "src/smallest.ts"),
    "rust": ("rust", "src/bin/smallest.rs"),
    "java": ("java", "bot/src/main/java/smallest/Main.java"),
}


@dataclass(frozen=True)
class Project:
    language: str
    directory: Path
    commands: list[str]
    """What `cardref new` said to type."""

    @property
    def bot(self) -> str:
        """The sample bot as a BOT argument that works from any folder."""
        bot = shlex.split(self.commands[-1])[-1]
        if not bot.startswith("cmd:"):
            return str(self.directory / bot)
        return "cmd:" + shlex.join(self.command)

    @property
    def command(self) -> list[str]:
        return self._anywhere(shlex.split(self.commands[-1])[-1].removeprefix("cmd:"))

    @property
    def probe(self) -> list[str]:
        return self.program("probe")

    def program(self, name: str) -> list[str]:
        return self._anywhere(_PROGRAMS[self.language].format(name))

    def _anywhere(self, command: str) -> list[str]:
        return [str(self.directory / word) if "/" in word else word for word in command.split()]


def require(what: str, *tools: str) -> None:
    for tool in tools:
        if not shutil.which(tool):
            refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            refuse(f"{what} needs {tool}, which is not installed")


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done.stdout


class Workshop:
    """A folder that all pytest workers share, so that each thing is built once."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.cardref = directory / "installed" / "venv" / "bin" / "cardref"

    def packages(self) -> Path:
        """The folder with the sdist, the wheel made from it, and a virtual environment with that wheel."""
        return self._once("installed", self._install)

    def project(self, language: str) -> Project:
        require(language, *TOOLCHAINS.get(language, ()))
        self.packages()
        place = self._once(language, lambda place: self._build(language, place))
        return Project(language, place / "my bot", (place / "commands").read_text().splitlines())

    def _once(self, name: str, make: Callable[[Path], None]) -> Path:
        place = self.directory / name
        with FileLock(self.directory / f"{name}.lock"):
            if not place.exists():
                place.mkdir()
                make(place)
                (place / "done").touch()
        assert (place / "done").exists(), f"building {name} failed in an earlier test"
        return place

    def _install(self, place: Path) -> None:
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", place, cwd=ROOT)
        venv.create(place / "venv", symlinks=True)
        pip = (sys.executable, "-m", "pip", "--python", place / "venv" / "bin" / "python")
        run(*pip, "install", "--no-deps", "--no-index", *place.glob("*.whl"), cwd=place)
        # This lends the dependencies but not the checkout, since a lent folder's .pth files are not read.
        (site,) = place.glob("venv/lib/*/site-packages")
        (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def _build(self, language: str, place: Path) -> None:
        printed = run(self.cardref, "new", language, "my bot", cwd=place)
        commands = [line.strip() for line in printed.splitlines() if line.startswith(" ")]
        (place / "commands").write_text("\n".join(commands))
        build = [command for command in commands if not command.startswith("cardref ")]
        if language in CLIENTS:
            _add_programs(language, place / "my bot")
        if language == "go":
            build.append("go build -o programs/ ./probe ./smallest")
        run("sh", "-ec", "\n".join([QUICK_BUILD, *build]), cwd=place)


def _add_programs(language: str, project: Path) -> None:
    shutil.copytree(Path(__file__).with_name("probes") / language, project, dirs_exist_ok=True)
    fence, file = _SMALLEST[language]
    code = MANUAL.read_text().partition(f"```{fence}\n")[2].partition("```")[0]
    (project / file).parent.mkdir(exist_ok=True)
    (project / file).write_text(code.replace("package bot;", "package smallest;"))
