import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "docs/examples/client.cpp"
HEADERS = "#include <zmq.hpp>\n#include <nlohmann/json.hpp>\n"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    compiler = shutil.which("g++")
    if (
        not compiler
        or subprocess.run([compiler, "-xc++", "-E", "-"], input=HEADERS, text=True, capture_output=True).returncode
    ):
        pytest.skip("needs g++ and Debian's libzmq3-dev, cppzmq-dev and nlohmann-json3-dev")
    program = tmp_path_factory.mktemp("cpp") / "client"
    subprocess.run([compiler, "-std=c++17", "-Wall", SOURCE, "-lzmq", "-o", program], check=True)
    return lambda text, *arguments: subprocess.run(
        [program, *arguments], input=text, text=True, capture_output=True, timeout=120
    )


def test_it_recalls_and_records(client, daemon, noor):
    noor.says("My tortoise Biscuit escaped into the garden.")
    noor.settled()
    result = client('Remember my tortoise?\nZoë said "hi".\n', daemon.socket, noor.id, "30000")
    assert result.returncode == 0, result.stderr
    assert "Biscuit" in result.stdout
    assert 'Zoë said "hi".' in [turn.text for turn in noor.memories("turn")]


def test_it_names_a_refusal(client, daemon):
    result = client("Hello.\n", daemon.socket, "a guest", "30000")
    assert (result.returncode, result.stderr) == (1, "robotmem: no_consent\n")


def test_it_goes_on_without_the_daemon(client, daemon):
    result = client("Hello.\n", f"ipc://{daemon.home}/nobody", "noor")
    assert (result.returncode, result.stdout) == (1, "\n")
    assert "the daemon is down" in result.stderr
