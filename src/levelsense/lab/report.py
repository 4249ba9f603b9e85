"""Gathers a night's evidence by experiment, and writes its page."""

from pathlib import Path

from levelsense.errors import ArgumentError
from levelsense.lab.folder import read_about
from levelsense.lab.journal import (
    FILE,
    read_journal,
)
from levelsense.lab.judge import Review, reviews_of
from levelsense.lab.lineage import current_lines
from levelsense.lab.page import KIND, NOT_RUN, Page, Story
from levelsense.pages.document import check_is_free, write_page


def write_report(folder: Path, output: Path, *, is_judged: bool = False) -> list[Review]:
    if not (folder / FILE).is_file():
        raise ArgumentError(f"there is no {folder / FILE}; give a queue that ran, or its folder")
    about, attempts = read_about(folder), read_journal(folder / FILE)
    planned, undone = (about.queue, about.undone) if about else ([], {})
    stories = {
        (each.id, each.edition, False): Story(
            each.id, each.question, each.claims, [], False, undone.get(each.id)
        )
        for each in planned
    }
    current = {
        e.number for e in (current_lines(about, attempts) if about and planned else attempts)
    }
    for each in attempts:
        is_retired = each.number not in current
        story = Story(each.experiment, each.question, each.claims, [], is_retired)
        stories.setdefault((each.experiment, each.edition, is_retired), story).attempts.append(each)
    check_is_free(output, KIND)
    judged = [s.attempts[-1] for s in stories.values() if s.result not in ("BLOCKED", NOT_RUN)]
    reviews = reviews_of(folder, judged) if is_judged else {}
    title = f"Lab report: {about.name if about else folder.name}"
    write_page(output, Page(folder, reviews).whole(title, list(stories.values()), attempts))
    return list(reviews.values())
