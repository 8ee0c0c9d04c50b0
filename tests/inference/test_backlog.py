from robotmem.inference.backlog import MAX_WAITING, Backlog, Ticket
from robotmem.inference.jobs import Priority, Rank


def ticket(serial, priority=Priority.BACKGROUND):
    return Ticket(Rank("", ()), priority, serial)


def test_conversation_goes_newest_first_and_background_oldest_first():
    backlog = Backlog()
    for serial, priority in enumerate([Priority.BACKGROUND, Priority.NEXT_TURN, Priority.NOW] * 2):
        backlog.add(ticket(serial, priority))
    assert [taken.serial for taken in iter(backlog.take, None)] == [5, 2, 4, 1, 0, 3]


def test_a_full_backlog_sheds_what_matters_least():
    backlog = Backlog()
    assert not any(backlog.add(ticket(serial)) for serial in range(MAX_WAITING))
    assert backlog.add(ticket(1000)).serial == 1000
    assert backlog.add(ticket(1001, Priority.NOW)).serial == MAX_WAITING - 1


def test_a_cancelled_job_neither_runs_nor_interrupts():
    backlog, urgent = Backlog(), ticket(0, Priority.NOW)
    backlog.add(urgent)
    assert backlog.is_urgent()
    urgent.future.cancel()
    assert not backlog.is_urgent()
    assert backlog.take() is None
