"""The manual's links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/*.md"))


def prose(path):
    return re.sub("```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(path):
    """The file and the heading of each relative link."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(path))
    return [((path.parent / name).resolve() if name else path, anchor) for name, anchor in found]


def anchors(path):
    headings = re.findall("^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *PAGES], ids=lambda path: str(path.relative_to(ROOT))
)
def test_every_relative_link_leads_to_a_file_and_its_heading(page):
    assert not [
        (target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "README.md").resolve()
    assert {page.resolve() for page in PAGES} - {index} <= dict(links(index)).keys()
