import re
import subprocess
import sys
from os import environ
from pathlib import Path

import pytest

from robotmem.protocol import OPERATIONS
from robotmem.protocol.reference import reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_current():
    stale = "run `python -m robotmem.protocol.reference > docs/reference.md`"
    assert (ROOT / "docs/reference.md").read_text() == reference(), stale


@pytest.mark.parametrize("request_class", OPERATIONS.values(), ids=OPERATIONS)
def test_every_operation_and_field_is_explained(request_class):
    assert request_class.__doc__
    for model in (request_class, request_class.reply):
        assert [name for name, field in model.model_fields.items() if not field.description] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


def test_the_readmes_example_runs(daemon):
    [example] = re.findall(r"```python\n(.*?)```", PAGES[0].read_text(), re.S)
    patient = re.sub(r"(\.context\(.*?)\)", r"\1, budget_ms=30_000)", example)
    environment = environ | {"ROBOTMEM_SOCKET": daemon.socket}
    done = subprocess.run([sys.executable, "-c", patient], capture_output=True, text=True, env=environment, check=True)
    assert "recalled" in done.stdout
    assert "Admiral" in done.stdout
