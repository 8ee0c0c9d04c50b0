import pytest


def with_a_past(person):
    """Unrelated talk, so that finding the right memory takes choosing."""
    person.on(-30).says("The kettle has started to whistle oddly.", "I sorted my socks by colour.")
    person.hears("That sounds satisfying.")
    person.on(-22).says("We watched a heron by the canal.", "I finally returned the library books.")
    person.on(-12).says("The lift in our building is out of order.", "I had toast and jam for supper.")
    return person.on(0)


@pytest.fixture
def noor(daemon):
    return with_a_past(daemon.person("Noor"))


@pytest.fixture
def noor_with_llm(llm_daemon):
    return with_a_past(llm_daemon.person("Noor"))
