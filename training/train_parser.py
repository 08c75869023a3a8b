"""Train the parser's head and export it. It needs PyTorch.

python training/train_parser.py DATA parser.onnx

DATA holds ewt_train.conllu and ewt_dev.conllu. A GPU is used where there is one.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
import treebank
from head_graphs import weights_of, write_parser
from heads import ParserHead
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from polytheme.encoding.bert import open_bert
from polytheme.encoding.onnx_graph import BertGraph
from polytheme.language.parser import RELATIONS, TAGS, Parser, case_flags

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BATCH_TOKENS = 1200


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


def train(groups: list[list[Tensor]], head: ParserHead, epochs: int) -> ParserHead:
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
    head = ParserHead(open_bert().about["width"] * len(BertGraph.parsed), args.width, args.hidden)
    write_parser(weights_of(train(groups, head.to(DEVICE), args.epochs)), args.out)
    treebank.report(open_bert(), Parser(args.out), args.data / "ewt_dev.conllu")


if __name__ == "__main__":
    main()
