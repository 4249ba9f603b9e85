"""Two runs, on the questions that both have."""

from math import comb

from msgspec import Struct, structs

from levelsense.errors import ArgumentError
from levelsense.evaluation.records import UNCOUNTED, Run
from levelsense.evaluation.scores import Summary, rates_of, summary_of


class Change(Struct):
    id: str
    category: str
    question: str
    a: float  # how often it was right
    b: float


class Comparison(Struct, kw_only=True):
    a: Summary
    b: Summary
    paired: int
    better: list[Change]  # in b
    worse: list[Change]
    chance: float  # of a split as uneven as that, if neither were better
    warnings: list[str]


def compare(a: Run, b: Run) -> Comparison:
    """A question is paired only if its words, its answer and its level's file are the same."""
    if not {each.edition for each in a.traces} & {each.edition for each in b.traces}:
        raise ArgumentError(
            "these runs share no question, so their banks differ; run both with one --bank, "
            f"or with one --seed (they have {a.about.seed} and {b.about.seed})"
        )
    rates = rates_of(a.traces), rates_of(b.traces)
    if not (paired := rates[0].keys() & rates[1].keys()):
        raise ArgumentError("no question was scored in both runs; finish them first")
    changes = {
        key: Change(each.id, each.category, each.question, rates[0][key], rates[1][key])
        for each in a.traces
        if (key := each.edition) in paired
    }
    better = [each for each in changes.values() if each.b > each.a]
    worse = [each for each in changes.values() if each.b < each.a]
    return Comparison(
        a=_summary(a, paired),
        b=_summary(b, paired),
        paired=len(paired),
        better=better,
        worse=worse,
        chance=sign_test(len(better), len(worse)),
        warnings=_warnings(a, b, len(paired)),
    )


def sign_test(better: int, worse: int) -> float:
    """Exact, and two-sided."""
    count = better + worse
    return min(2 * sum(comb(count, each) for each in range(min(better, worse) + 1)) / 2**count, 1.0)


def _summary(run: Run, editions: set[str]) -> Summary:
    """Of these questions alone, so its cautions about the rest would mislead."""
    traces = [e for e in run.traces if e.edition in editions and e.outcome not in UNCOUNTED]
    return structs.replace(summary_of(Run(run.about, traces)), cautions=[])


def _warnings(a: Run, b: Run, paired: int) -> list[str]:
    counts = f"{paired} questions, of {a.about.questions} in A and {b.about.questions} in B"
    warnings = []
    if a.about.digest != b.about.digest:
        warnings.append(f"The banks differ. Every figure is for the same {counts}")
    elif paired < a.about.questions:
        warnings.append(f"Not all were scored in both. Every figure is for the same {counts}")
    for key in "timeout", "calls", "judge":
        if (ours := getattr(a.about, key)) != (theirs := getattr(b.about, key)):
            warnings.append(f"They differ in {key}: {ours or 'none'} in A, {theirs or 'none'} in B")
    return warnings
