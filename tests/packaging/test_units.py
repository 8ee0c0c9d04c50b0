import shutil
import subprocess
from pathlib import Path

import pytest

UNITS = sorted((Path(__file__).parents[2] / "systemd").iterdir())
each_unit = pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)

pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")


def analyse(*arguments):
    return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True, check=False)


@each_unit
def test_systemd_accepts_every_line(unit):
    result = analyse("verify", unit)
    assert result.returncode == 0 and unit.name not in result.stderr, result.stderr


@each_unit
def test_it_is_hardened_and_dumps_no_core(unit):
    result = analyse("security", "--offline=true", "--threshold=25", unit)
    assert result.returncode == 0, result.stdout
    assert "LimitCORE=0" in unit.read_text().splitlines()


def test_the_daemon_has_no_network_and_outlives_its_worker(checkout):
    lines = set((checkout / "systemd/robotmem.service").read_text().splitlines())
    assert {"Type=notify", "PrivateNetwork=yes", "RestrictAddressFamilies=AF_UNIX", "OOMPolicy=continue"} <= lines
