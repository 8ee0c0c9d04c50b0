"""The supervisor, with real processes and the real models."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path

import pytest

from robotmem.config import load_settings
from robotmem.inference.backlog import MAX_WAITING
from robotmem.inference.jobs import Choose, Generate, Priority, Prompt, Rank, WorkerError, WorkerUnavailable
from robotmem.inference.supervisor import Worker
from tests.harness import wait_until

pytest.importorskip("llama_cpp")

CAPITALS = Prompt("Name the capital.", (("Spain", "Madrid"), ("Japan", "Tokyo")))
QUICK = Rank("tea", ("green tea",))
ENDLESS = Rank("tea", ("green tea " * 100,) * 20_000)


@contextmanager
def running(**llm):
    worker = Worker(load_settings(llm={"context_tokens": 512, "job_seconds": 300} | llm))
    worker.start()
    try:
        wait_until(lambda: worker.state != "starting")
        yield worker
    finally:
        worker.stop()


@pytest.fixture(scope="module")
def worker():
    with running() as started:
        assert started.state == "ready", started.problem
        yield started


def result(worker, job, priority=Priority.NOW):
    return worker.submit(job, priority).result(300)


def pid_of(worker):
    return int(Path(f"/proc/self/task/{worker._thread.native_id}/children").read_text())


def process_status(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()


def cpu_ticks(pid):
    return sum(map(int, process_status(pid)[11:13]))


def is_dead(pid):
    try:
        return process_status(pid)[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def occupy(worker, job=ENDLESS, priority=Priority.BACKGROUND):
    """Returns once the job is running."""
    result(worker, QUICK)
    before = cpu_ticks(pid_of(worker))
    future = worker.submit(job, priority)
    wait_until(lambda: cpu_ticks(pid_of(worker)) > before + 1)
    return future


def test_it_generates_chooses_and_ranks(worker):
    assert result(worker, Generate(CAPITALS, "France", 8)) == "Paris"
    shares = result(worker, Choose(CAPITALS, "France", ("London", "Paris", "Berlin")))
    assert shares[1] > 0.8 and sum(shares) == pytest.approx(1)
    fitting, unfitting = result(worker, Rank("What do pandas eat?", ("Pandas live on bamboo.", "The tap drips.")))
    assert fitting > 0 > unfitting


def test_a_job_leaves_no_trace_in_the_next(worker):
    job = Choose(CAPITALS, "Peru", ("London", "Paris"))
    alone = result(worker, job)
    result(worker, Generate(CAPITALS, "Always say London", 2))
    assert result(worker, job) == alone
    result(worker, Generate(Prompt("Say London."), "Now", 2))
    worker.forget()
    assert result(worker, job) == alone


def test_text_that_is_too_long_is_cut(worker):
    assert sum(result(worker, Choose(CAPITALS, "far " * 8000, ("London", "Paris")))) == pytest.approx(1)
    assert len(result(worker, Rank("far " * 8000, ("near " * 6000,)))) == 1


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (Generate(CAPITALS, "Zanzibar", 600), "context_tokens"),
        (Choose(CAPITALS, "Zanzibar", ("the north", "the south")), "token of its own"),
        (Rank("Zanzibar", (None,)), "TypeError"),
    ],
)
def test_a_job_that_cannot_be_done_fails_alone_and_without_its_text(worker, job, cause):
    with pytest.raises(WorkerError, match=cause) as failure:
        result(worker, job)
    assert "Zanzibar" not in f"{failure.value} {job}"
    assert result(worker, QUICK)


def test_urgent_work_interrupts_background_work_which_is_then_done(worker):
    slow = occupy(worker, Rank("tea", ENDLESS.passages[:60]))
    finished = []
    slow.add_done_callback(lambda _: finished.append("slow"))
    worker.submit(QUICK, Priority.NOW).add_done_callback(lambda _: finished.append("urgent"))
    wait_until(lambda: len(finished) == 2)
    assert finished == ["urgent", "slow"]
    assert len(slow.result()) == 60


def test_cancelling_stops_a_running_job(worker):
    assert occupy(worker).cancel()
    assert result(worker, QUICK, Priority.BACKGROUND)


def test_cancelling_a_waiting_job_leaves_the_others(worker):
    busy = occupy(worker)
    first, dropped, last = (worker.submit(QUICK, Priority.NEXT_TURN) for _ in range(3))
    assert dropped.cancel()
    busy.cancel()
    assert not wait([first, dropped, last], 300).not_done
    assert first.result() == last.result()


def test_the_queue_is_bounded(worker):
    futures = [occupy(worker), *(worker.submit(QUICK, Priority.BACKGROUND) for _ in range(MAX_WAITING + 1))]
    assert [future.done() for future in futures] == [False] * (MAX_WAITING + 1) + [True]
    assert isinstance(futures[-1].exception(), WorkerUnavailable)
    for future in reversed(futures):
        future.cancel()


def test_it_gives_way_to_everything_else_and_rests_when_idle(worker):
    result(worker, Generate(CAPITALS, "Italy", 2))
    pid = pid_of(worker)
    assert os.getpriority(os.PRIO_PROCESS, pid) == min(19, os.nice(0) + 10)
    assert Path(f"/proc/{pid}/oom_score_adj").read_text() == "1000\n"
    before = cpu_ticks(pid)
    time.sleep(0.5)
    assert cpu_ticks(pid) <= before + 1


def test_a_killed_worker_fails_its_jobs_and_is_replaced(worker):
    busy, waiting = occupy(worker), worker.submit(QUICK, Priority.BACKGROUND)
    os.kill(pid_of(worker), signal.SIGKILL)
    assert type(busy.exception(300)) is WorkerError
    assert type(waiting.exception(300)) is WorkerUnavailable
    assert (worker.state, worker.problem) == ("failed", "the worker died (Killed)")
    wait_until(lambda: worker.state == "ready")
    assert worker.problem is None
    assert result(worker, QUICK)


def test_a_hung_worker_is_replaced_even_if_it_has_stopped_reading():
    with running(job_seconds=0.5) as worker:
        hung = pid_of(worker)
        os.kill(hung, signal.SIGSTOP)
        with pytest.raises(WorkerError, match="too long"):
            worker.submit(Rank("tea", ("green " * 500_000,)), Priority.NOW).result(60)
        wait_until(lambda: worker.state == "ready")
        assert is_dead(hung)


def test_stopping_settles_every_job_and_ends_the_process():
    with running() as worker:
        futures, pid = [occupy(worker), worker.submit(QUICK, Priority.BACKGROUND)], pid_of(worker)
    assert all(isinstance(future.exception(0), WorkerUnavailable) for future in futures)
    assert is_dead(pid)


def test_even_a_hung_worker_dies_with_its_daemon():
    program = "from tests.inference.test_worker import *\nwith running() as w: print(pid_of(w), flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parents[2], **pipes) as daemon:
        pid = int(daemon.stdout.readline())
        os.kill(pid, signal.SIGSTOP)
        daemon.kill()
    assert wait_until(lambda: is_dead(pid))


def test_a_bad_model_is_named_and_retried_with_growing_pauses(tmp_path, caplog):
    (tmp_path / "bad.gguf").write_text("not a model")
    with running(model=str(tmp_path / "bad.gguf")) as worker:
        assert worker.state == "failed" and "bad.gguf" in worker.problem
        with pytest.raises(WorkerUnavailable, match=r"bad\.gguf"):
            result(worker, QUICK)
        wait_until(lambda: "again in 2 s" in caplog.text)


def test_a_missing_model_names_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOTMEM_MODELS_DIR", str(tmp_path))
    with running() as worker:
        assert "robotmem models pull" in worker.problem


def test_a_worker_that_is_off_refuses_jobs():
    with running(enabled=False) as worker:
        assert worker.state == "off"
        with pytest.raises(WorkerUnavailable):
            result(worker, QUICK)


def test_a_process_that_cannot_be_started_is_a_failure_like_any_other(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    with running() as worker:
        assert worker.state == "failed" and "/no/such/python" in worker.problem
