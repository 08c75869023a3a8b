"""Propose nets: named groups of themes, for a codeframe that is too long to take in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polytheme.clustering.same_subject import link
from polytheme.fitting.naming import numbered
from polytheme.fitting.own_names import sentence_case
from polytheme.fitting.profiles import Profile
from polytheme.model.codeframe import Codeframe
from polytheme.model.theme import Theme
from polytheme.settings import Settings
from polytheme.subjects.catalogue import root


class _Member(NamedTuple):
    theme: Theme
    profile: Profile
    weight: float

    @property
    def net(self) -> str:
        return self.profile.likely[0].net if self.profile.likely else ""


def with_nets(
    codeframe: Codeframe, profiles: Mapping[int, Profile], rows: Sequence[int], settings: Settings
) -> Codeframe:
    """Put like themes under nets. `profiles` and `rows` go by the coder's columns."""
    columns = zip(codeframe.themes, (first for first, *_ in codeframe.clusters), strict=True)
    members = [_Member(t, profiles[c], rows[c] ** 0.5) for t, c in columns if c in profiles]
    if len(members) <= settings.most_flat:
        return codeframe
    # Among reviews a likely subject is nearly always right. Among requests or news it is not.
    feedback = codeframe.coder.segmenter.focused
    known = sum(m.weight for m in members if m.profile.fit or (feedback and m.net))
    catalogued = 2 * known >= sum(member.weight for member in members)
    keys = [m.net or None for m in members] if catalogued else _broad_subjects(members, settings)
    groups, taken = defaultdict(list), codeframe.names
    for key, member in zip(keys, members, strict=True):
        groups[key].append(member)
    for key, group in groups.items():
        if key is not None and len(group) > 1:
            # A net named like a theme could not be told from it in a table.
            names = [*_names(group, members)]
            free = (name for name in names if numbered(name, taken) == name)
            taken.append(next(free, numbered(names[-1], taken)))
            codeframe = codeframe.grouping([member.theme.id for member in group], taken[-1])
    return codeframe


def _broad_subjects(members: Sequence[_Member], settings: Settings) -> Sequence[object]:
    """Group themes by likeness, into the number of groups that holds for the most thresholds."""
    centres = np.array([member.profile.centre for member in members])
    weights = np.array([member.weight for member in members])
    centred = centres - (centres * weights[:, None]).sum(axis=0) / weights.sum()
    falling = np.arange(*settings.net_range, 0.01)[::-1]
    levels: list[list[int]] = [groups.tolist() for groups in link(centred, weights, falling)][::-1]
    return max(levels, key=levels.count)


def _names(group: Sequence[_Member], everyone: Sequence[_Member]) -> Iterator[str]:
    """Yield the catalogue's net, the noun that runs through the themes, then their own names."""
    total, nets = sum(member.weight for member in group), defaultdict[str, float](float)
    for member in group:
        nets[member.net] += member.weight / total
    net, share = max(nets.items(), key=lambda item: item[1])
    if net and share >= 0.6:
        yield net
    inside, overall = _noun_shares(group), _noun_shares(everyone)
    # The shortest of the themes' names that has the noun spells it, and gives "top" its "up".
    names = sorted((member.theme.name for member in group), key=len, reverse=True)
    words = {root(word): word for name in names for word in re.findall(r"\w+(?:[ -]up)?", name)}
    words |= {root(re.split("[ -]", word)[0]): word for word in words.values()}
    common = [n for n in inside if n in words and inside[n] >= max(0.35, 1.3 * overall[n])]
    if common:
        noun = sentence_case(words[max(common, key=inside.__getitem__)])
        yield from (noun, f"{noun} (all)")
    first, *others = dict.fromkeys(member.theme.name.split(" and ")[0] for member in group)
    yield " / ".join([first, *others[:2]]) + " and more" * (len(others) > 2 or not others)


def _noun_shares(members: Sequence[_Member]) -> dict[str, float]:
    total, shares = sum(member.weight for member in members), defaultdict[str, float](float)
    for member in members:
        for noun, share in member.profile.usage.nouns.items():
            shares[noun] += share * member.weight / total
    return shares
