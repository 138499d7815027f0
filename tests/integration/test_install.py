"""The ways in which a newcomer gets Matchwire. Each starts from the last commit."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.system import without_settings

ROOT = Path(__file__).resolve().parents[2]
UV = (sys.executable, "-m", "uv", "--quiet")


def run(*command, cwd):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=without_settings(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    run("git", "clone", "--quiet", ROOT, "clone", cwd=tmp_path)
    return tmp_path / "clone"


def installed(source, folder, name="matchwire[local]"):
    """The new environment's folder."""
    run(*UV, "venv", "--python", sys.executable, folder, cwd=folder.parent)
    pinned = ("--constraint", ROOT / "constraints.txt")
    run(*UV, "pip", "install", "--python", folder, *pinned, f"{name} @ {source}", cwd=folder)
    return folder


def own_files(environment):
    [packages] = environment.glob("lib/*/site-packages")
    files = (file for file in packages.glob("matchwire*/**/*") if file.is_file())
    return {
        file.relative_to(packages): file.read_bytes()
        for file in files
        if ".dist-info" not in str(file) and file.suffix != ".pyc"
    }


def assert_the_match_day_landed(printed):
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert "34' demo-json Alder Quay 1-0 Brindle Town VAR: the goal is cancelled" in lines
    assert "demo-json Alder Quay 2-1 Brindle Town finished 4" in lines
    assert "demo-xml Elsby Athletic FC 0-3 Farrow City FC finished 4" in lines
    assert "demo-csv Corve 1-1 Dunmere Utd finished 0" in lines
    assert "demo-basketball Quay Town Gulls 104-101 Dune City Foxes finished 0" in lines
    assert "records came in" in printed


@pytest.mark.chaos
def test_the_wheel_and_the_git_url_install_the_same_working_demo(clone, tmp_path):
    run(*UV, "build", "--wheel", "--out-dir", tmp_path / "dist", cwd=clone)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    from_wheel = installed(wheel.as_uri(), tmp_path / "from-wheel")
    from_git = installed(f"git+{clone.as_uri()}", tmp_path / "from-git")

    assert own_files(from_git) == own_files(from_wheel) != {}
    assert_the_match_day_landed(run(from_wheel / "bin/matchwire", "demo", "--exit", cwd=tmp_path))


@pytest.mark.chaos
def test_make_demo_works_alone_in_a_fresh_clone(clone):
    python = f"PYTHON={Path(sys.executable).resolve()}"
    assert_the_match_day_landed(run("make", "demo", python, "ARGS=--exit", cwd=clone))


@pytest.mark.chaos
def test_the_client_installs_alone_from_its_wheel_and_from_the_git_url(clone, tmp_path):
    run(*UV, "build", "--wheel", "--out-dir", tmp_path / "dist", cwd=clone / "clients/python")
    [wheel] = (tmp_path / "dist").glob("*.whl")
    git_url = f"git+{clone.as_uri()}#subdirectory=clients/python"
    from_wheel = installed(wheel.as_uri(), tmp_path / "from-wheel", "matchwire-client")
    from_git = installed(git_url, tmp_path / "from-git", "matchwire-client[kafka]")

    assert own_files(from_git) == own_files(from_wheel)
    assert Path("matchwire_client/py.typed") in own_files(from_wheel)
    run(from_wheel / "bin/python", "-c", "import matchwire_client", cwd=tmp_path)
    run(from_git / "bin/python", "-c", "import matchwire_client.kafka", cwd=tmp_path)
    names = {each.name.split("-")[0] for each in from_wheel.glob("lib/*/site-packages/*.dist-info")}
    assert "httpx" in names
    assert not names & {"matchwire", "aiokafka", "asyncpg", "fastapi", "faust_streaming", "lxml"}
