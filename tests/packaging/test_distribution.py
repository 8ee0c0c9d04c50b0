"""What pip installs must work with no checkout in sight."""

import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

SHIPPED = {"robotmem/defaults.toml": "config/robotmem.toml", "robotmem/inference/manifest.toml": "models/manifest.toml"}


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def built(checkout, tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=checkout)
    return folder


@pytest.fixture
def wheel(built):
    return next(built.glob("*.whl"))


@pytest.fixture
def git_url(checkout, tmp_path):
    """A repository of the working tree, so that changes are tested before they are committed."""
    repository = tmp_path / "repository"
    shutil.copytree(checkout, repository, symlinks=True, ignore=shutil.ignore_patterns(".git", ".venv", "build"))
    run("git", "init", cwd=repository)
    run("git", "add", ".", cwd=repository)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Test", cwd=repository)
    return f"git+{repository.as_uri()}"


def test_the_wheel_and_the_sdist_hold_the_manifest_and_the_defaults(checkout, built, wheel):
    sdist = next(built.glob("*.tar.gz"))
    with zipfile.ZipFile(wheel) as zipped, tarfile.open(sdist) as tarred:
        for shipped, original in SHIPPED.items():
            content = (checkout / original).read_bytes()
            assert zipped.read(shipped) == content
            assert tarred.extractfile(f"{sdist.name.removesuffix('.tar.gz')}/{shipped}").read() == content


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_the_demo_runs_outside_the_checkout(origin, request, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    pip = sys.executable, "-m", "pip", "--python", python
    run(*pip, "install", "--no-deps", request.getfixturevalue(origin), cwd=tmp_path)
    # The dependencies are borrowed from the tests' own environment. Its editable robotmem is not.
    (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import robotmem; print(robotmem.__file__)", cwd=tmp_path).startswith(str(environment))
    assert "all-MiniLM-L6-v2" in run(environment / "bin/robotmem", "models", "list", "--json", cwd=tmp_path)
    assert " ms" in run(environment / "bin/robotmem", "demo", "--no-llm", cwd=tmp_path)


def test_every_dependency_is_pinned_to_a_version_that_it_allows(checkout):
    lines = (checkout / "scripts/constraints.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pins.items()}
    project = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            assert wanted.name == "robotmem" or pins[canonicalize_name(wanted.name)] in wanted.specifier
