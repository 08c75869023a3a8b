"""Keep the decisions on answers whose spelling was put right in the input."""

from difflib import SequenceMatcher

from polytheme.model.corrected import text_key
from polytheme.plurals import plural
from polytheme.project.decisions import Decisions
from polytheme.project.ledger import Ledger
from polytheme.project.replay import in_batches
from polytheme.reading.values import Rows


def follow_retyped(ledger: Ledger, before: Rows) -> None:
    """Carry the decisions on an answer over to the same row, if its spelling was put right."""
    now, made = ledger.held.rows, Decisions()
    for _, decisions in in_batches(ledger.chain()[1:], ledger.basis.last_id):
        made = Decisions(
            (), [*made.checks, *decisions.checks], [*made.mentions, *decisions.mentions]
        )
    decided = {text_key(c.text) for c in made.checks} | {text_key(m.text) for m in made.mentions}
    gone = (decided & {*map(text_key, before.distinct)}) - {*map(text_key, now.distinct)}
    pairs = zip(before.texts, now.texts, strict=False) if gone else ()
    known = {*before.distinct}
    retyped = {
        key: new
        for old, new in pairs
        if new not in known and (key := text_key(old)) in gone
        if SequenceMatcher(None, old[:2000], new[:2000], autojunk=False).ratio() >= 0.8
    }
    checks = [
        c._replace(text=retyped[k]) for c in made.checks if (k := text_key(c.text)) in retyped
    ]
    mentions = [
        m._replace(text=retyped[k]) for m in made.mentions if (k := text_key(m.text)) in retyped
    ]
    if retyped:
        ledger.decide(Decisions((), checks, mentions), "run")
        ledger.context.notice(
            f"Your checks follow {plural(len(retyped), 'answer')} that you retyped."
        )
    if left := len(gone) - len(retyped):
        ledger.context.notice(
            f"The input no longer has {plural(left, 'checked answer')}. "
            "The model still learns from what you said."
        )
