"""`robotmem doctor` and `robotmem backup`."""

import json
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from robotmem.store.connections import connect_writer
from robotmem.store.files import store_path
from tests.harness import run, texts
from tests.store.filling import ask, overwrite, pages_of, write_old_store


def doctor(data, socket, *flags, **settings):
    env = {f"ROBOTMEM_{name.upper()}": value for name, value in ({"llm__enabled": "false"} | settings).items()}
    result = run("doctor", "--json", "--data-dir", data, "--socket", socket, *flags, env=env)
    report = json.loads(result.stdout)
    assert result.returncode == (not report["healthy"])
    return {finding["check"]: finding for finding in report["findings"] if finding["state"] in ("fault", "mended")}


def nowhere(tmp_path):
    return f"ipc://{tmp_path.parent}/socket"


def test_doctor_names_a_bad_setting_and_a_missing_model(tmp_path):
    assert "active_people" in doctor(tmp_path, nowhere(tmp_path), active_people="0")["settings"]["detail"]
    assert "models pull" in doctor(tmp_path, nowhere(tmp_path), models_dir=str(tmp_path))["embedder"]["detail"]


def test_doctor_rebuilds_an_index_under_a_running_daemon(own_daemon):
    noor, place = own_daemon.person(), (own_daemon.data, own_daemon.socket)
    noor.says("I saw a capybara")
    with closing(connect_writer(store_path(own_daemon.data, noor.settled().id))) as db:
        db.execute("DELETE FROM words")
    learned = noor.memories()
    assert doctor(*place, "--dry-run")["store"]["state"] == "fault"
    assert doctor(*place)["store"]["state"] == "mended"
    assert doctor(*place, "--dry-run") == {}
    assert "capybara" in texts(noor.search(query="capybara").memories)
    assert noor.settled().memories() == learned


def test_doctor_salvages_without_a_daemon_and_backup_names_what_it_cannot_copy(tmp_path):
    data = tmp_path / "data"
    sound, damaged = store_path(data, "sound"), store_path(data, "damaged")
    for path in (sound, damaged):
        write_old_store(path, path.stem, ["I keep snails"], version=1)
    overwrite(damaged, pages_of(damaged, "words_data")[0])
    result = run("backup", tmp_path / "copy", "--data-dir", data)
    assert (result.returncode, damaged.name in result.stderr) == (1, True)
    assert [file.name for file in (tmp_path / "copy" / "people").iterdir()] == [sound.name]
    assert "set aside" in doctor(data, nowhere(tmp_path))["store"]["detail"]
    assert ask(damaged, "SELECT text FROM memories") == ["I keep snails"]


def test_a_backup_made_during_writes_is_whole_and_can_be_restored(own_daemon, tmp_path):
    noor, done, copy = own_daemon.person(), threading.Event(), tmp_path / "copy"
    noor.forget(ids=noor.says("A zqmistake"))
    before = noor.says("Said", "before", "it")

    def chatter():
        while not done.wait(0.01):
            noor.says("One", "of", "three")

    with ThreadPoolExecutor() as pool:
        talking = pool.submit(chatter)
        result = run("backup", copy, "--data-dir", own_daemon.data)
        done.set()
    talking.result()
    assert result.returncode == 0, result.stderr
    assert {stat.S_IMODE(path.stat().st_mode) for path in (copy, *copy.rglob("*"))} == {0o700, 0o600}
    assert b"zqmistake" not in store_path(copy, noor.id).read_bytes()
    assert "not empty" in run("backup", copy, "--data-dir", own_daemon.data).stderr
    assert doctor(copy, own_daemon.socket, "--dry-run") == {}

    own_daemon.stop()
    shutil.rmtree(own_daemon.data / "people")
    shutil.copytree(copy / "people", own_daemon.data / "people")
    own_daemon.start()
    restored = ask(store_path(own_daemon.data, noor.id), "SELECT id FROM memories WHERE kind = 'turn'")
    assert set(before) <= set(restored)
    assert len(restored) % 3 == 0
    assert noor.says("And on we go")
