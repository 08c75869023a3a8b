"""Train the parser's head and export it. This script alone needs PyTorch.

python training/train_parser.py DATA parser.onnx

DATA holds ewt_train.conllu and ewt_dev.conllu. A GPU is used where there is one.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
import treebank
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from polytheme.encoding.bert import open_bert
from polytheme.encoding.builder import Builder
from polytheme.encoding.onnx_graph import PARSER_LAYERS
from polytheme.language.parser import FLAG_COUNT, RELATIONS, TAGS, Parser, case_flags

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
REACH = 32  # arcs longer than this share one distance bias
BATCH_TOKENS = 1200
MASKED = -1e4


class Head(nn.Module):
    """A BiLSTM over tokens. A word is read at its first token; [CLS] is the root."""

    def __init__(self, inputs: int, width: int, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.case = nn.Linear(FLAG_COUNT, width, bias=False)
        self.lstm = nn.LSTM(width, hidden, 2, batch_first=True, bidirectional=True, dropout=0.2)
        self.tag = nn.Linear(width + 2 * hidden, len(TAGS))
        self.arc_from, self.arc_to, self.label_from, self.label_to = (
            nn.Linear(2 * hidden, 96) for _ in range(4)
        )
        self.label = nn.Linear(96, len(RELATIONS))
        self.distance = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.drop = nn.Dropout(0.2)

    def forward(self, states: Tensor, flags: Tensor, heads: Tensor) -> tuple[Tensor, ...]:
        x = torch.relu(self.project(self.drop(states)) + self.case(flags))
        h = self.drop(self.lstm(self.drop(x))[0])
        places = torch.arange(x.shape[1], device=x.device)
        gaps = places[None] - places[:, None]
        arcs = self.arc_from(h) @ torch.relu(self.arc_to(h)).transpose(1, 2)
        arcs = arcs + self.distance[gaps.clamp(-REACH, REACH) + REACH] + MASKED * (gaps == 0)
        arcs = arcs + MASKED * ((1 - flags[..., 0]) * (places > 0))[:, None]
        above = torch.take_along_dim(self.label_to(h), heads.clamp(min=0)[..., None], dim=1)
        labels = self.label(torch.relu(self.label_from(h) + above))
        return self.tag(torch.cat([x, h], -1)), arcs, labels


def export(head: Head, path: Path) -> None:
    """Write `Head.forward` as ONNX, with the large products in the encoder's int8."""
    w = {name: value.cpu().numpy() for name, value in head.state_dict().items()}
    build = Builder(w)
    op = build.op

    def linear(x: str, name: str) -> str:
        return op("Add", build.product(x, build.matrix(name)), w[f"{name}.bias"])

    def gates(name: str, layer: int) -> np.ndarray:
        # PyTorch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        sides = [np.split(w[f"lstm.{name}_l{layer}{side}"], 4) for side in ("", "_reverse")]
        return np.stack([np.concatenate([i, o, f, c]) for i, f, c, o in sides])

    x = op(
        "Relu", op("Add", linear("syntax", "project"), op("MatMul", "flags", w["case.weight"].T))
    )
    h = op("Transpose", x, perm=[1, 0, 2])
    for n in range(head.lstm.num_layers):
        bias = np.hstack([gates("bias_ih", n), gates("bias_hh", n)])
        weights = gates("weight_ih", n), gates("weight_hh", n), bias
        h = op("LSTM", h, *weights, direction="bidirectional", hidden_size=head.lstm.hidden_size)
        h = op("Reshape", op("Transpose", h, perm=[0, 2, 1, 3]), [0, 0, -1])
    h = op("Transpose", h, perm=[1, 0, 2])
    op("ArgMax", linear(op("Concat", x, h, axis=-1), "tag"), axis=-1, keepdims=0, output="tags")

    places = op("Range", 0, op("Gather", op("Shape", "flags"), 1), 1)
    gaps = op("Clip", op("Sub", places, op("Unsqueeze", places, [1])), -REACH, REACH)
    distance = w["distance"] + np.float32(MASKED) * (np.arange(2 * REACH + 1) == REACH)
    to = op("Transpose", op("Relu", linear(h, "arc_to")), perm=[0, 2, 1])
    arcs = op("MatMul", linear(h, "arc_from"), to)
    arcs = op("Add", arcs, op("Gather", distance, op("Add", gaps, REACH)))
    inner = op("Sub", np.float32(1), op("Gather", "flags", 0, axis=2))
    inner = op("Mul", inner, op("Cast", op("Greater", places, 0), to=TensorProto.FLOAT))
    op("Add", arcs, op("Unsqueeze", op("Mul", inner, np.float32(MASKED)), [1]), output="arcs")

    above = op("GatherND", linear(h, "label_to"), op("ArgMax", "arcs", axis=-1), batch_dims=1)
    labels = linear(op("Relu", op("Add", linear(h, "label_from"), above)), "label")
    op("ArgMax", labels, axis=-1, keepdims=0, output="relations")
    real, whole = TensorProto.FLOAT, TensorProto.INT64
    model = build.model(
        {"syntax": real, "flags": real}, {"tags": whole, "arcs": real, "relations": whole}
    )
    path.write_bytes(model.SerializeToString())


def typed_copies(sentences: list[treebank.Sentence]) -> list[treebank.Sentence]:
    """Return the treebank without punctuation, and with neighbouring sentences run together."""
    bare = [words for words in map(treebank.unpunctuated, sentences) if words]
    pairs = zip(bare[::2], bare[1::2], strict=False)
    return bare + [treebank.run_on(a, b) for a, b in pairs if len(a) + len(b) <= 40]


def tensors(sentences: list[treebank.Sentence]) -> list[list[Tensor]]:
    """Return [states, flags, gold] for each token length. Gold is -100 where no word starts."""
    ids, marks, places = treebank.tokenize(sentences)
    groups: dict[int, list[list[np.ndarray]]] = {}
    for rows, states in open_bert().run(ids, lambda rows, _, s: (rows, s.astype(np.float16))):
        gold = np.full((*states.shape[:2], 3), -100)
        for table, row in zip(gold, rows, strict=True):
            token = dict(zip(places[row], marks[row].anchors, strict=True)) | {-1: 0}
            for n in places[row]:
                w = sentences[row][n]
                labels = TAGS.index(w.tag), token.get(w.head, -100), RELATIONS.index(w.relation)
                table[token[n]] = labels
        flags = case_flags([marks[row] for row in rows])
        groups.setdefault(states.shape[1], []).append([states, flags, gold])
    return [
        [torch.from_numpy(np.concatenate(part)).to(DEVICE) for part in zip(*group, strict=True)]
        for group in groups.values()
    ]


def recase(flags: Tensor) -> Tensor:
    """Lower-case a quarter of the sentences, and upper-case one in sixteen."""
    draw = torch.rand(len(flags), 1, 1, device=flags.device)
    first = torch.tensor([1.0, 0, 0], device=flags.device)
    flags = torch.where(draw < 0.25, flags * first, flags)
    return torch.where(draw > 0.9375, flags[..., :1].expand_as(flags), flags)


def train(groups: list[list[Tensor]], head: Head, epochs: int) -> Head:
    def batches() -> list[tuple[list[Tensor], Tensor]]:
        return [
            (group, rows)
            for group in groups
            for rows in torch.randperm(len(group[0]), device=DEVICE).split(
                max(1, BATCH_TOKENS // group[0].shape[1])
            )
        ]

    optimizer = torch.optim.AdamW(head.parameters(), betas=(0.9, 0.95), weight_decay=0.05)
    steps = epochs * len(batches())
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 3e-3, steps, pct_start=0.05, cycle_momentum=False
    )
    average = AveragedModel(head, multi_avg_fn=get_ema_multi_avg_fn(0.998))
    for epoch in range(epochs):
        order = batches()
        random.shuffle(order)
        for group, rows in order:
            states, flags, gold = (part[rows] for part in group)
            outputs = head(states.float(), recase(flags), gold[..., 1])
            loss = sum(
                cross_entropy(out.flatten(0, 1), gold[..., n].flatten(), reduction="sum")
                for n, out in enumerate(outputs)
            )
            optimizer.zero_grad()
            (loss / BATCH_TOKENS).backward()
            nn.utils.clip_grad_norm_(head.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            average.update_parameters(head)
        print(f"epoch {epoch + 1} of {epochs}", flush=True)
    return average.module


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("out", type=Path)
    options.add_argument("--epochs", type=int, default=36)
    options.add_argument("--width", type=int, default=128)
    options.add_argument("--hidden", type=int, default=64)
    args = options.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    sentences = treebank.read(args.data / "ewt_train.conllu")
    groups = tensors(sentences + typed_copies(sentences))
    head = Head(open_bert().about["width"] * len(PARSER_LAYERS), args.width, args.hidden)
    export(train(groups, head.to(DEVICE), args.epochs), args.out)
    treebank.report(Parser(args.out), args.data / "ewt_dev.conllu")


if __name__ == "__main__":
    main()
