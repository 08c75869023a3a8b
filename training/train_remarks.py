"""Train the head that tells a statement's kind and tone, and export it. It needs PyTorch.

python training/train_remarks.py DATA remarks.onnx
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from head_graphs import weights_of, write_remark_head
from heads import RemarkHead
from studies import Answer, Stretch, Study, read_studies, read_subjects, records, source_texts
from token_states import Encoded, encode
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from polytheme.language.analysis import parse_texts

KIND_LABELS, TONE_LABELS = "ognxb", "-0+"  # in the order of the head's columns
SIGNS = {"positive": "+", "negative": "-"}
ASPECTS = {
    "food": {"food", "meal", "dish", "dishes", "steak", "pasta", "dessert", "tasted"},
    "service": {"service", "staff", "waiter", "waitress", "server", "servers", "waitstaff"},
    "ambiance": {"ambiance", "ambience", "atmosphere", "decor"},
    "noise": {"noise", "noisy", "loud", "quiet"},
}
BATCH_TOKENS = 700
PRAISE_KEPT = 0.4  # of the reviews that hold only praise, in each epoch


def by_statement(title: str, rows: list[dict], tones_of: Callable) -> Study:
    """Give each statement the tone that `tones_of(row, start, end)` finds, if it finds just one."""
    answers = []
    for row, sentences in zip(rows, parse_texts([row["text"] for row in rows]), strict=True):
        stretches, offset = [], 0
        for sentence in sentences:
            offset = row["text"].find(sentence.text, offset)
            for words in sentence.statements:
                start, end = (offset + edge for edge in sentence.span(*words))
                tones = tones_of(row, start, end)
                if len(tones) == 1 and (tone := SIGNS.get(tones.pop())):
                    stretches.append(Stretch(start, end, "", (), tone))
        answers.append(Answer(row["text"], stretches))
    return Study(title, "reviews", {}, answers, True)


def opinions_in(row: dict, start: int, end: int) -> set[str]:
    return {found["polarity"] for found in row["opinions"] if start <= found["start"] < end}


def aspects_in(row: dict, start: int, end: int) -> set[str | None]:
    """CEBaB marks no spans, so a statement takes the tone of the aspects that it names."""
    words = {*re.findall("[a-z]+", row["text"][start:end].lower())}
    return {row["sentiment"].get(aspect) for aspect, names in ASPECTS.items() if words & names}


def public_studies(data: Path) -> Iterator[Study]:
    """Yield what the open sets say of tone, and their requests as neutral subjects."""
    yield by_statement("DMASTE", records(data, "opinions_dmaste"), opinions_in)
    # Most rows are edits of another, so half of them say nearly all that there is to learn.
    yield by_statement("CEBaB", records(data, "multi_cebab")[::2], aspects_in)
    for name in ("single_massive_en", "single_snips"):
        texts = source_texts(data, name)
        answers = [Answer(text, [Stretch(0, len(text), "o", (), "0")]) for text in texts]
        yield Study(name, "requests", {}, answers, True)


def batches(sentences: list[Encoded]) -> list[list[Encoded]]:
    """Return one epoch's batches, each of sentences with the same number of tokens."""
    by_length = defaultdict(list)
    for sentence in random.sample(sentences, len(sentences)):
        praise = all(s.tone == "+" for s, _ in sentence.stretches)
        if not (praise and sentence.study.title == "DMASTE") or random.random() < PRAISE_KEPT:
            by_length[len(sentence.states)].append(sentence)
    found = [
        group[start : start + size]
        for length, group in by_length.items()
        for size in [max(1, BATCH_TOKENS // length)]
        for start in range(0, len(group), size)
    ]
    return random.sample(found, len(found))


def loss_of(head: RemarkHead, batch: list[Encoded]) -> Tensor:
    states = torch.from_numpy(np.stack([sentence.states for sentence in batch])).bfloat16()
    rows, stretches, masks = zip(
        *((n, *pair) for n, sentence in enumerate(batch) for pair in sentence.stretches),
        strict=True,
    )
    with torch.autocast("cpu"):
        kinds, tones = head(states, torch.tensor(rows), torch.from_numpy(np.stack(masks)))
    kind = torch.tensor([KIND_LABELS.index(s.label) if s.label else -100 for s in stretches])
    tone = torch.tensor([TONE_LABELS.index(s.tone) for s in stretches])
    loss = cross_entropy(tones, tone, reduction="sum", label_smoothing=0.03)
    return (loss + cross_entropy(kinds, kind, reduction="sum")) / 60


def train(sentences: list[Encoded], epochs: int) -> RemarkHead:
    head = RemarkHead(sentences[0].states.shape[1])
    order = [batch for _ in range(epochs) for batch in batches(sentences)]
    optimizer = torch.optim.AdamW(
        head.parameters(), betas=(0.9, 0.98), weight_decay=0.1, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 2e-3, len(order), pct_start=0.1, cycle_momentum=False
    )
    average = AveragedModel(head, multi_avg_fn=get_ema_multi_avg_fn(0.999))
    for batch in order:
        optimizer.zero_grad()
        loss_of(head, batch).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        average.update_parameters(head)
    return average.module


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("out", type=Path)
    options.add_argument("--epochs", type=int, default=7)
    options.add_argument("--without", nargs="*", default=[], help="fields to leave out")
    args = options.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    studies = [*read_subjects(), *read_studies(args.data), *public_studies(args.data)]
    sentences = [*encode(study for study in studies if study.field not in args.without)]
    write_remark_head(weights_of(train(sentences, args.epochs)), args.out)


if __name__ == "__main__":
    main()
