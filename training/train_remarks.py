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
from onnx import TensorProto
from studies import Answer, Stretch, Study, read_studies, read_subjects, records, source_texts
from token_states import Encoded, encode
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from polytheme.encoding.builder import RUNTIME, Builder
from polytheme.language.analysis import parse_texts
from polytheme.language.remarks import COLUMNS, KINDS, TONES

KIND_LABELS, TONE_LABELS = "ognxb", "-0+"  # in the order of the head's columns
SIGNS = {"positive": "+", "negative": "-"}
ASPECTS = {
    "food": {"food", "meal", "dish", "dishes", "steak", "pasta", "dessert", "tasted"},
    "service": {"service", "staff", "waiter", "waitress", "server", "servers", "waitstaff"},
    "ambiance": {"ambiance", "ambience", "atmosphere", "decor"},
    "noise": {"noise", "noisy", "loud", "quiet"},
}
WIDTH, HEADS, BATCH_TOKENS = 128, 4, 700
PRAISE_KEPT = 0.4  # of the reviews that hold only praise, in each epoch


class Head(nn.Module):
    """A projection, then a convolution on either side of one layer of attention."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.project, self.out = nn.Linear(inputs, WIDTH), nn.Linear(WIDTH, COLUMNS + 2)
        self.before, self.after = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.attention = nn.MultiheadAttention(WIDTH, HEADS, batch_first=True)
        self.drop = nn.Dropout(0.15)

    def convolve(self, layer: nn.Linear, x: Tensor) -> Tensor:
        wide = pad(self.drop(x), (0, 0, 1, 1))
        return x + relu(layer(torch.cat([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]], -1)))

    def forward(self, states: Tensor, rows: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        states = states * self.drop(torch.ones_like(states[:, :1]))
        x = self.convolve(self.before, relu(self.project(states)))
        x = x + self.attention(*[self.drop(x)] * 3, need_weights=False)[0]
        tokens = self.out(self.drop(self.convolve(self.after, x))).float()[rows]
        says = tokens[..., COLUMNS:].clamp(-10, 10).masked_fill(~masks[..., None], -1e4).softmax(1)
        kinds, tones = tokens[..., KINDS] * says[..., :1], tokens[..., TONES] * says[..., 1:]
        return kinds.sum(1), tones.sum(1)


def export(head: Head, path: Path) -> None:
    """Write the tokens' scores as ONNX. Products in int8 are the same in any batch."""
    w = {name: value.numpy() for name, value in head.state_dict().items()}
    build = Builder(w)
    op = build.op

    def linear(x: str, name: str, output: str = "") -> str:
        return op("Add", build.product(x, build.matrix(name)), w[f"{name}.bias"], output=output)

    def convolve(x: str, name: str) -> str:
        wide = op("Pad", x, [0, 1, 0, 0, 1, 0])
        ends = ((0, -2), (1, -1), (2, 2**31))
        windows = op("Concat", *(op("Slice", wide, [a], [b], [1]) for a, b in ends), axis=-1)
        return op("Add", x, op("Relu", linear(windows, name)))

    x = convolve(op("Relu", linear(op("Concat", "syntax", "last", axis=-1), "project")), "before")
    packed = build.product(x, w["attention.in_proj_weight"].T)
    parts = (op("Slice", packed, [n * WIDTH], [(n + 1) * WIDTH], [2]) for n in range(3))
    bias = w["attention.in_proj_bias"]
    context = op("MultiHeadAttention", *parts, bias, num_heads=HEADS, domain=RUNTIME)
    linear(convolve(op("Add", x, linear(context, "attention.out_proj")), "after"), "out", "tokens")
    real = TensorProto.FLOAT
    model = build.model({"syntax": real, "last": real}, {"tokens": real})
    path.write_bytes(model.SerializeToString())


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


def loss_of(head: Head, batch: list[Encoded]) -> Tensor:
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


def train(sentences: list[Encoded], epochs: int) -> Head:
    head = Head(sentences[0].states.shape[1])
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
    export(train(sentences, args.epochs), args.out)


if __name__ == "__main__":
    main()
