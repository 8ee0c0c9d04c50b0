"""The places that hold towns, so that "I live in Ohio" does not replace "I live in Akron"."""

from functools import cache
from importlib.resources import files

_OTHER_REGIONS = """
    america, usa, us, states, uk, england, scotland, wales, northern ireland, holland, korea, europe, asia, africa,
    alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida, hawaii, idaho, illinois,
    indiana, iowa, kansas, kentucky, louisiana, maine, maryland, massachusetts, michigan, minnesota, mississippi,
    missouri, montana, nebraska, nevada, new hampshire, new jersey, new mexico, north carolina, north dakota, ohio,
    oklahoma, oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont,
    virginia, west virginia, wisconsin, wyoming, ontario, quebec, alberta, british columbia, queensland
"""


def is_region(name: str) -> bool:
    return name.lower() in _regions()


@cache
def _regions() -> frozenset[str]:
    table = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text(encoding="utf-8")
    countries = [line.split("\t")[1].split("(")[0] for line in table.splitlines() if not line.startswith("#")]
    return frozenset(name.strip().lower() for name in (*countries, *_OTHER_REGIONS.split(",")))
