"""The sentences that the student learns from. The teacher gives their labels."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from studies import read_studies, read_subjects, source_texts
from torch import Tensor
from torch.nn import functional as F

from polytheme.encoding.bert import open_bert
from polytheme.language.parser import mark_words
from polytheme.language.sentences import clean, split_sentences
from polytheme.language.words import split_words

# Each set, and its share of the draws. The treebank has the widest range of subjects.
SETS = {
    "ewt_train": 14,
    "multi_cebab": 4,
    "opinions_dmaste": 11,
    "multi_argkp": 4,
    "multi_steam": 4,
    "plain_app_reviews": 4,
    "plain_cfpb": 7,
    "plain_clothing": 5,
    "plain_digex": 1,
    "plain_polis": 2,
    "plain_remesh": 2,
    "single_clinc150_oos": 3,
    "single_massive_en": 4,
    "single_snips": 1,
}
WRITTEN_SHARE, WORDS_SHARE, MOST_TOKENS = 28, 1, 200
FUNCTION_WORDS = 120  # this many of the commonest tokens are never swapped
NEIGHBOURS, CANDIDATES = 256, 12
LOWER, UPPER = 1, 3  # the case marks of a word's first token


def sources(data: Path) -> list[tuple[list[str], float]]:
    """Return sentences with some whole texts, and then single words, each with their share."""
    studies = [study for study in (*read_subjects(), *read_studies(data)) if not study.real]
    written = [answer.text for study in studies for answer in study.answers]
    written += [name for study in studies for pair in study.nets.items() for name in pair]
    groups = [(source_texts(data, name), share) for name, share in SETS.items()]
    found = []
    for texts, share in [*groups, (written, WRITTEN_SHARE)]:
        texts = [*map(clean, texts)]
        sentences = {text[a:b] for text in texts for a, b in split_sentences(text)}
        found.append((sorted({*sentences, *texts[::20]}), share))
    words = {word for texts, _ in found for text in texts for word in re.findall(r"\w+", text)}
    return [*found, (sorted({word.lower() for word in words}), WORDS_SHARE)]


class Lessons:
    """Draws batches of sentences that have one length, and varies them."""

    def __init__(self, data: Path, pieces: list[str], embeddings: Tensor) -> None:
        teacher, by_length = open_bert(), defaultdict(list)
        for texts, share in sources(data):
            ids = teacher.tokenizer.ids(texts)
            starts = teacher.tokenizer.starts(texts, ids)
            for text, tokens, offsets in zip(texts, ids, starts, strict=True):
                if 2 < len(tokens) <= MOST_TOKENS:
                    cases = mark_words(text, split_words(text), offsets).cases
                    by_length[len(tokens)].append((tokens, cases, share / len(texts)))
        self.groups = [[*map(torch.tensor, zip(*rows, strict=True))] for rows in by_length.values()]
        # A batch has a fixed number of tokens, so long sentences need more batches.
        self.odds = np.array([its.sum().item() * len(ids[0]) ** 0.7 for ids, _, its in self.groups])

        self.swappable = torch.tensor([bool(re.fullmatch("[a-z]{2,}", p)) for p in pieces])
        self.continues = torch.tensor([piece.startswith("##") for piece in pieces])
        self.words, self.endings = self.swappable.nonzero()[:, 0], self.continues.nonzero()[:, 0]
        uses = torch.cat([ids.flatten() for ids, _, _ in self.groups]).bincount()
        self.swappable[uses.topk(FUNCTION_WORDS).indices] = False
        self.usage = F.normalize(embeddings - embeddings.mean(0))
        meanings = torch.from_numpy(teacher.encode([pieces[n] for n in self.words]))
        meanings = F.normalize(meanings - meanings.mean(0))
        nearest = [(some @ meanings.T).topk(NEIGHBOURS).indices for some in meanings.split(2048)]
        self.related = self.words[torch.cat(nearest)]

    def draw(self, tokens: int, rng: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
        """Return token ids, their case flags, and masks of each sentence and of a part of it."""
        ids, cases, chances = self.groups[rng.choice(len(self.odds), p=self.odds / self.odds.sum())]
        length = ids.shape[1]
        drawn, kept = torch.multinomial(chances, max(tokens // length, 1), True), [*range(length)]
        if length > 5 and rng.random() < 0.25:  # people also write fragments
            first = rng.integers(1, length - 3)
            kept = [0, *range(first, rng.integers(first + 2, length)), length - 1]
        ids, cases = self._varied(ids[drawn][:, kept], cases[drawn][:, kept])
        places = torch.arange(len(kept))
        inner = (places > 0) & (places < len(kept) - 1)
        ends = torch.randint(1, len(kept) - 1, (len(ids), 2)).sort().values
        part = (places >= ends[:, :1]) & (places <= ends[:, 1:])
        flags = (cases[..., None] > torch.arange(3)).float()
        return ids, flags, torch.stack([inner.expand_as(part), part])

    def _varied(self, ids: Tensor, cases: Tensor) -> tuple[Tensor, Tensor]:
        """Move most sentences to a random subject, since the open sets cover few subjects.

        Some content words give way to words related to one random word, chosen to be used alike.
        """
        count = len(ids)
        topics = (torch.rand(count) ** 1.5 * len(self.words)).long()  # common words come first
        ranks = (torch.rand(*ids.shape, CANDIDATES) ** 2 * NEIGHBOURS).long()
        candidates = self.related[topics[:, None, None], ranks]
        fits = (self.usage[candidates] * self.usage[ids][:, :, None]).sum(-1)
        swaps = candidates.gather(-1, fits.argmax(-1, keepdim=True))[..., 0]
        swaps = torch.where(torch.rand(ids.shape) < 0.25, _pick(self.words, ids), swaps)
        rate = (torch.rand(count, 1) * 1.3 - 0.4).clamp(min=0)
        whole = self.swappable[ids] & ~self.continues[ids.roll(-1, 1)]
        swapped = whole & (torch.rand(ids.shape) < rate)
        # Jargon and typing mistakes come in several pieces.
        glued = swapped & whole.roll(1, 1) & (torch.rand(ids.shape) < 0.25)
        ids = torch.where(glued, _pick(self.endings, ids), torch.where(swapped, swaps, ids))
        cases = torch.where(torch.rand(count, 1) < 0.25, cases.clamp(max=LOWER), cases)
        cases = torch.where(torch.rand(count, 1) < 0.04, UPPER * cases.sign(), cases)
        return ids, cases * ~glued


def _pick(choices: Tensor, like: Tensor) -> Tensor:
    return choices[torch.randint_like(like, len(choices))]
