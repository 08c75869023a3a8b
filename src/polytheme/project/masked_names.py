"""Rename the themes and nets whose names hold a term that the user has since asked to mask."""

from polytheme.privacy.mask import mask_label
from polytheme.privacy.terms import active_terms
from polytheme.project.decisions import Decisions
from polytheme.project.ledger import Ledger
from polytheme.reading.codebook import Entry


def mask_names(ledger: Ledger) -> None:
    """Add a step for that, so that all files agree. The names of a user's own codes stay."""
    if not active_terms() or (ledger.basis.source and not ledger.basis.wave):
        return
    codeframe, edits = ledger.state().codeframe, []
    nets = {id: _renamed(net.name, net.themes[0]) for net in codeframe.nets for id in net.themes}
    for theme in codeframe.themes:
        name, parent = _renamed(theme.name, theme.id), nets.get(theme.id)
        if name or parent:
            edits.append(Entry(name or "", id=theme.id, parent=parent))
    if edits and (step := ledger.decide(Decisions(edits), "masking")):
        ledger.context.notice(f"To mask your terms: {'; '.join(step.summary)}")


def _renamed(name: str, number: int) -> str | None:
    # The number keeps two names apart that have become the same dots.
    return f"{masked} {number}" if (masked := mask_label(name)) != name else None
