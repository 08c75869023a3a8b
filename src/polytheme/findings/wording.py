"""Figures in words, the same in every output. A percentage comes with its base."""

import math

from polytheme import __version__
from polytheme.findings.comparisons import FEWEST
from polytheme.findings.estimates import FALSE_DISCOVERIES
from polytheme.findings.outcomes import Comparison, Driver, Gap, Share
from polytheme.findings.studies import Study
from polytheme.model.taught import FEWEST_CHECKED
from polytheme.plurals import plural


def percent(share: float) -> str:
    """Format a percentage. Only exactly 0 and 1 are shown as 0.0% and 100.0%."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}"


def figure(value: float, gap: Gap | None = None, sign: str = "") -> str:
    """Return a score with two decimals, or more if the gap's interval is too narrow for that."""
    width = gap.high - gap.low if gap else 0
    decimals = -math.floor(math.log10(width / 2)) if 1e-9 < width < 0.02 else 2
    return f"{value:{sign}z,.{decimals}f}"


def wave_noun(study: Study) -> str:
    """Return the noun for the unit that two waves are counted in, such as "row" or "answer"."""
    return "row" if study.earlier and study.earlier.rows else study.noun


def claim(finding: Comparison, quoted: str = '"{}"') -> str:
    """Return what a finding says, without figures."""
    name, up = quoted.format(finding.subject.name), finding.gap.difference > 0
    more, risen = ("more", "risen") if up else ("less", "fallen")
    return {
        "segment": f"{name} comes up {more} where {finding.column} is {finding.part}",
        "period": f"{name} came up {more} in {finding.part}",
        "trend": f"{name} has {risen} over time",
        "score": f"{name} goes with {'higher' if up else 'lower'} {finding.column}",
        "wave": f"{name} has {risen} since the earlier wave",
    }[finding.kind]


def support(study: Study, finding: Comparison, interval: bool = True) -> str:
    """Return the figures behind a finding, with or without the interval of their difference."""
    gap = finding.gap
    base = plural(gap.base, wave_noun(study) if finding.kind == "wave" else study.noun)
    if finding.kind == "score":
        return (
            f"Mean {figure(gap.value, gap)} in the {base} with it, against "
            f"{figure(gap.other, gap)} in the {gap.other_base:,} without"
            + f" (difference {figure(gap.low, gap, '+')} to {figure(gap.high, gap, '+')})"
            * interval
            + "."
        )
    here, there = {
        "trend": (f" in {finding.part}", f"in {finding.other_part}"),
        "wave": (
            " now",
            f"in {study.earlier.name}" if study.earlier and study.earlier.name else "before",
        ),
    }.get(finding.kind, ("", "others"))
    return (
        f"{percent(gap.value)} of {base}{here}, against {percent(gap.other)} of "
        f"{gap.other_base:,} {there}"
        + f" (difference {gap.low * 100:+.1f} to {gap.high * 100:+.1f} points)" * interval
        + "."
    )


def side_support(study: Study, share: Share, verb: str) -> str:
    """Say how many answers praise a subject, or complain of it."""
    verb += "s" * (share.mentions == 1)
    return f"{share.mentions:,} {verb} ({percent(share.value)} of {plural(share.base, study.noun)})"


def driver_support(study: Study, driver: Driver) -> str:
    """Say how a complaint goes with the score."""
    assert study.rating is not None
    direction = "higher" if driver.effect > 0 else "lower"
    return f"{abs(driver.effect):.2f} {direction} on {study.rating.column}, other things equal"


def drivers_note(study: Study) -> str:
    """Say how complaints were linked to the score, if they were."""
    if not (study.rating and study.rating.drivers):
        return ""
    return (
        f"The link of a complaint to {study.rating.column} is its coefficient in a regression on "
        "the praise and the complaints of all themes but general remarks. What to fix first is "
        "ordered by that link times the share who complain, if its interval leaves out 0, and else "
        "by that share."
    )


def waves(study: Study) -> tuple[str, str]:
    """Return the names of the earlier wave and of this one."""
    before, now = study.earlier.name if study.earlier else "", study.heading.name
    before = f"the earlier {before}" if before == now != "" else before
    return before or "the earlier wave", now or "this wave"


def wave_note(study: Study) -> str:
    """Say which waves were compared and how, and so plainly if nothing moved."""
    if not study.earlier:
        return ""
    (before, now), note = waves(study), ""
    if study.weighting:
        note = (
            " Both are weighted."
            if study.earlier.tallies
            else " The earlier wave had no weights, so neither is weighted here."
        )
    if not any(min(move.gap.base, move.gap.other_base) >= FEWEST for move in study.moves):
        return f"There are too few {study.noun}s to compare {now} with {before}."
    if any(finding.kind == "wave" for finding in study.findings):
        return f"This compares {now} with {before}.{note}"
    return f"No theme moved by more than chance would give, from {before} to {now}.{note}"


def no_themes(study: Study) -> str:
    """Say why there are no themes."""
    noun, answers = study.noun, plural(study.result.answers, study.noun)
    return f"No themes in {answers}: a theme needs two or more {noun}s on one subject."


def left_out(study: Study) -> dict[str, int]:
    """Return the number of rows left out of the shares, keyed by a description of each kind."""
    declined, blank = map(study.result.status.count, ("non-answer", "blank"))
    kinds = {'Non-answers, such as "n/a"': declined, "Blank rows": blank}
    if study.noun == "document":
        kinds = {"Documents with no text to read": declined + blank}
    return {words: count for words, count in kinds.items() if count}


def weights_note(study: Study) -> str:
    """Say how shares are weighted, if they are."""
    if not study.weighting:
        return ""
    column, effective, missing = study.weighting
    return (
        f'Shares are weighted by the column "{column}"; counts are not. '
        f"The base is {plural(study.base, study.noun)}, an effective sample of {effective:,.0f}"
        + f", and leaves out {missing:,} whose weight is 0 or missing" * bool(missing)
        + f". {study.missing_notes[column]}".rstrip()
    )


def accuracy_note(study: Study) -> str:
    """Say how accurate the coding is or, if no one knows, how to find out."""
    llm = study.reliability.llm
    if not (llm and llm.kappa is not None and llm.interval):
        return _agreement_with_a_person(study)
    return (
        f"{_agreement_with_a_person(study)} Agreement with the language model on "
        f"{plural(llm.checked, study.noun)} is kappa {_kappa(llm.kappa, llm.interval)}. That says "
        "how well its labels were learnt, and not how right they are."
    )


def _agreement_with_a_person(study: Study) -> str:
    measured, noun = study.reliability, study.noun
    if not study.themes:
        return ""
    if measured.kappa is None or measured.interval is None:
        few = f" Only {measured.checked} random {noun}s are checked, and it takes {FEWEST_CHECKED}."
        return (
            "Accuracy is unmeasured, and shares do not allow for coding error."
            + few * (0 < measured.checked < FEWEST_CHECKED)
            + f" To measure it, check 100 random {noun}s: use `polytheme review`, --check 100 "
            "with --out, or result.to_check(100) in Python."
        )
    how = "that were taken to be a random sample" if measured.assumed_random else "drawn at random"
    work = "blind coding" if measured.blind else "check"
    newer = sum(not subject.corrected for subject in study.themes)
    return (
        f"Agreement with a person's {work} of {plural(measured.checked, noun)} {how}: kappa "
        f"{_kappa(measured.kappa, measured.interval)}. Overall shares and their "
        "intervals are corrected for coding error; counts and comparisons are as coded."
        + f" That leaves out {plural(newer, 'theme')} with too few checks."
        * bool(newer)
    )


def methods_note(study: Study) -> str:
    """Return a paragraph for a paper's section on methods."""
    codeframe, noun, measured = study.result.codeframe, study.noun, study.reliability
    encoder = codeframe.coder.encoder.origin.get("name", "supplied by the analyst")
    codes = len(codeframe.codes)
    method = "fuzzy relational clustering" if codeframe.method == "auto" else codeframe.method
    found = len(study.themes) - codes
    llm, labelled = codeframe.llm, len(codeframe.coder.by_llm)
    author = "a language model or the analyst" if llm and llm.wrote_themes else "the analyst"
    sources = {f"found by {method or 'clustering'}": found, f"defined by {author}": codes}
    parts = [f"{plural(count, 'theme')} {how}" for how, count in sources.items() if count]
    seed = "" if codeframe.seed is None else f", seed {codeframe.seed}"
    taught = len(codeframe.checks.keys) - labelled if codeframe.checks else 0
    text = (
        f"{plural(study.result.answers, noun)} were coded with Polytheme {__version__} (encoder "
        f"{encoder}{seed}) to {' and '.join(parts) or 'no themes'}. Each {noun} could "
        "have several. "
        + "Sentiment was judged by the program from the words that show each theme. "
        * bool(study.opinions)
        + f"The model learnt from {plural(taught, f'checked {noun}')}. " * bool(taught)
    )
    if llm:
        wrote = "wrote the codeframe from the draft themes, and " * llm.wrote_themes
        text += (
            f"{llm.title} {wrote}coded {plural(labelled, noun)}, from which the "
            "program learnt to code the rest. "
        )
    if measured.kappa is None or measured.interval is None:
        return text + "Agreement with a human coder was not measured."
    drawn = "taken to be a random sample" if measured.assumed_random else "drawn at random"
    how = "coded without seeing" if measured.blind else "checked with sight of"
    return text + (
        f"On {plural(measured.checked, noun)} {drawn}, which a person {how} the program's themes, "
        + f"pooled Cohen's kappa was {_kappa(measured.kappa, measured.interval)}. "
        "Each was scored by cross-validation, with a model that had not learnt from it. Overall "
        "shares were corrected for coding error by prediction-powered inference."
    )


def _kappa(value: float, interval: tuple[float, float]) -> str:
    return f"{value:z.2f} (95% interval {interval[0]:z.2f} to {interval[1]:z.2f})"


def tests_note(study: Study) -> str:
    """Say what was tested, or return "" if the user asked for no comparison."""
    if not (study.breakdowns or study.rating or study.earlier):
        return ""
    if not study.tests:
        return f"Nothing could be compared: that takes {FEWEST} {study.noun}s on each side."
    tests = plural(study.tests, "comparison")
    if not study.findings:
        return f"No difference is larger than chance would give, in {tests}."
    return (
        f"Beyond chance: {len(study.findings):,} of {tests}. At most {FALSE_DISCOVERIES:.0%} of "
        "such findings are expected to be false. Ranges are 95% intervals."
    )
