"""What the model is told. It is short, since a small model reads it on every turn."""

from levelsense.lab.journal import Attempt
from levelsense.lab.queue import Experiment
from levelsense.notes.records import Note
from levelsense.notes.search import matching
from levelsense.server.profiles import FULL

PLANNER = "You plan and review experiments on a game level. Answer in one or two sentences."
WORKER = (
    "You carry out one experiment on a game level, and nobody is there to ask. Call a tool in "
    "every turn: a turn with no call ends the attempt. Then the claims are measured, and your "
    f"words count for nothing. {FULL.instructions}"
)

_MOST_NOTES, _MOST_EARLIER, _LONGEST = 2, 4, 400


def briefing(experiment: Experiment, notes: list[Note], failed: list[Attempt], now: str) -> str:
    rules = experiment.forbidden
    lines = [f"Task: {experiment.question}", f"Claims that must pass: {experiment.claims}"]
    lines += [f"A vision model must answer yes to: {experiment.look}"] * bool(experiment.look)
    lines += [f"Do not change: {', '.join(rules.change)}"] * bool(rules.change)
    if rules.change_all_but is not None:
        lines.append(f"Change nothing that is there, but: {', '.join(rules.change_all_but) or '-'}")
    lines += [f"Forbidden: {each}" for each in rules.other]
    lines.append(f"As the level is now: {now[: 2 * _LONGEST]}")
    for kind, label in ("recipe", "A recipe that may help"), ("failure", "A known failure"):
        found = matching([each for each in notes if each.kind == kind], experiment.question)
        lines += [f"{label}: {note.text[: 2 * _LONGEST]!r}" for note, _ in found[:_MOST_NOTES]]
    lines += [
        f"Strategy {each.strategy}, attempt {each.attempt} failed. It tried: "
        f"{each.hypothesis[:_LONGEST]} Lesson: {each.lesson[:_LONGEST]}"
        for each in failed[-_MOST_EARLIER:]
    ]
    return "\n".join(lines)


def for_hypothesis(brief: str, attempt: Attempt, tools: list[str]) -> str:
    if attempt.attempt > 1:
        turn = "Keep the last strategy, and correct what went wrong. "
    else:
        turn = "Take a strategy unlike the earlier ones. " if attempt.strategy > 1 else ""
    return (
        f"{brief}\nYou will have these tools: {', '.join(tools)}.\n"
        f"{turn}State your hypothesis: what will make the claims pass?"
    )


def for_work(brief: str, attempt: Attempt) -> str:
    return f"{brief}\nYour hypothesis: {attempt.hypothesis or 'none'}\nNow do it, with the tools."


def for_lesson(attempt: Attempt) -> str:
    steps = [f"{e.tool} {e.arguments!s:.200} -> {e.reply[-160:]}" for e in attempt.steps[-6:]]
    return "\n".join(
        [
            f"Task: {attempt.question[: 2 * _LONGEST]}",
            f"Hypothesis: {attempt.hypothesis}",
            *steps,
            f"Result: {attempt.result}, {attempt.reason[: 2 * _LONGEST]}",
            "State the lesson for the next time.",
        ]
    )
