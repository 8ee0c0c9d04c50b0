import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from robotmem.inference.catalog import ONNX, ModelError, manifest
from robotmem.inference.pull import RECEIPT, condition, pull
from tests.harness import run

MODEL = manifest()["all-MiniLM-L6-v2"]


class WrongFiles(BaseHTTPRequestHandler):
    """A model hub that answers every request with the same few bytes, or with the server's `status`."""

    def do_HEAD(self):
        self.send_response(self.server.status)
        for name, value in {"X-Repo-Commit": MODEL.revision, "ETag": '"abc"', "Content-Length": "2"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")


@pytest.fixture
def filled(settings, tmp_path):
    pull(MODEL, tmp_path / "filled", settings.models_dir)
    return tmp_path / "filled"


def damage(models_dir):
    with (models_dir / MODEL.name / ONNX).open("r+b") as file:
        file.seek(5000)
        file.write(b"rot")


def states(models_dir):
    listing = json.loads(run("models", "list", "--json", "--models-dir", models_dir).stdout)
    return {model["role"]: model["state"] for model in listing["models"]}


def test_a_download_leaves_the_converted_model_and_nothing_else(settings, tmp_path):
    result = run("models", "pull", "--no-llm", "--models-dir", tmp_path)
    assert result.returncode == 0, result.stderr
    assert [path.name for path in tmp_path.iterdir()] == [MODEL.name]
    assert states(tmp_path) == {"embedder": "ready", "judge": "missing", "llm": "missing"}
    assert (tmp_path / MODEL.name / RECEIPT).read_text() == (settings.models_dir / MODEL.name / RECEIPT).read_text()


@pytest.mark.parametrize(("status", "cause"), [(200, "checksum"), (404, "cannot download")])
def test_a_bad_download_installs_nothing(tmp_path, status, cause):
    with ThreadingHTTPServer(("127.0.0.1", 0), WrongFiles) as hub:
        hub.status = status
        threading.Thread(target=hub.serve_forever).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "cache")}
        result = run("models", "pull", "--no-llm", "--models-dir", tmp_path, env=env)
        hub.shutdown()
    assert result.returncode == 1
    assert cause in result.stderr and "Traceback" not in result.stderr
    assert condition(MODEL, tmp_path) == "missing"


def test_pulling_again_touches_nothing(filled):
    before = (filled / MODEL.name / ONNX).stat()
    assert not pull(MODEL, filled)
    assert (filled / MODEL.name / ONNX).stat().st_mtime_ns == before.st_mtime_ns


def test_damage_is_found_and_repaired(filled, settings):
    damage(filled)
    assert condition(MODEL, filled) == "damaged"
    assert pull(MODEL, filled, settings.models_dir)
    assert condition(MODEL, filled) == "ready"


def test_a_new_revision_outdates_the_model(filled):
    assert condition(MODEL.model_copy(update={"revision": "newer"}), filled) == "outdated"


def test_a_failed_pull_keeps_the_model_that_was_there(filled, settings):
    with pytest.raises(ModelError, match="outdated"):
        pull(MODEL.model_copy(update={"revision": "newer"}), filled, settings.models_dir)
    assert condition(MODEL, filled) == "ready"


def test_a_damaged_or_empty_origin_is_refused(filled, tmp_path):
    damage(filled)
    with pytest.raises(ModelError, match="damaged"):
        pull(MODEL, tmp_path / "device", filled)
    with pytest.raises(ModelError, match="missing"):
        pull(MODEL, tmp_path / "device", tmp_path)
    assert not list((tmp_path / "device").iterdir())


def test_what_a_file_manager_adds_to_the_origin_is_ignored(filled, tmp_path):
    (filled / MODEL.name / ".thumbnails").mkdir()
    assert pull(MODEL, tmp_path / "device", filled)


def test_an_interrupted_pull_is_cleared_away(filled, tmp_path):
    device = tmp_path / "device"
    shutil.copytree(filled, device / f".{MODEL.name}.partial")
    damage(device / f".{MODEL.name}.partial")
    assert pull(MODEL, device, filled)
    assert [path.name for path in device.iterdir()] == [MODEL.name]
    assert condition(MODEL, device) == "ready"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="cannot put"):
        pull(MODEL, tmp_path / "file" / "models")
