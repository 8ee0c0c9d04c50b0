from tests.faults.kills import Trial
from tests.faults.rig import RiggedDaemon


def test_kills_lose_nothing_acknowledged_and_bring_nothing_back(hub):
    with RiggedDaemon() as daemon:
        trial = Trial(daemon, hub, seed=1)
        trial.run(kills=5)
    assert trial.kept
