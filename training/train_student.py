"""Distil MiniLM and its two heads into the student, and export all three. It needs PyTorch.

python training/train_student.py DATA src/polytheme
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from head_graphs import read_parser, read_remark_head, weights_of, write_parser, write_remark_head
from heads import ParserHead, RemarkHead
from safetensors.torch import load_file, save_file
from soap import Soap
from student_layers import WIDTH, Weights, cut_student, embed, student_states
from student_lessons import Lessons
from torch import Tensor, nn
from torch.nn import functional as F

from polytheme import language
from polytheme.cores import thread_count
from polytheme.encoding.bert import open_bert
from polytheme.encoding.onnx_graph import StudentGraph
from polytheme.encoding.published import MINILM, TOKENIZER, WEIGHTS, download

TOKENS, BATCHES = 512, 8  # a step adds up several batches, since each has only one length
RATE, WARM_UP = 1e-3, 20
SHARES = torch.tensor([10, 3, 4, 0.5, 1])  # of the five errors in the loss


class Heads(nn.Module):
    """The parser and the remark head, with the weights that they have for MiniLM."""

    def __init__(self) -> None:
        super().__init__()
        self.parser, self.remarks = ParserHead(3 * WIDTH), RemarkHead(4 * WIDTH)
        folder = Path(language.__file__).parent
        for head, weights in (
            (self.parser, read_parser(folder / "parser.onnx")),
            (self.remarks, read_remark_head(folder / "remarks.onnx")),
        ):
            head.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})
        self.parser.drop.p = self.parser.lstm.dropout = self.remarks.drop.p = 0

    def forward(
        self, last: Tensor, syntax: Tensor, flags: Tensor, masks: Tensor, heads: Tensor | None
    ) -> tuple:
        rows = torch.arange(len(last)).repeat(len(masks))
        remarks = self.remarks(torch.cat([syntax, last], -1), rows, masks.flatten(0, 1))
        return self.parser(syntax, flags, heads), remarks


class Distillation:
    """The teacher, and a student that starts as a part of it."""

    def __init__(self, teacher: Weights, sample: list[Tensor]) -> None:
        self.teacher, self.teacher_heads, self.heads = teacher, Heads(), Heads()
        self.layers = cut_student(teacher, [embed(teacher, ids) for ids in sample])

    def learn(self, batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        """Add up gradients. Return the errors in sentences, parts, tokens, parse and remarks."""
        ids, flags, masks = batch
        with torch.no_grad():
            wanted, syntax = map(torch.from_numpy, open_bert().states(ids.numpy()))
            parse, remarks = self.teacher_heads(wanted, syntax, flags, masks, None)
        states = student_states(self.layers, embed(self.teacher, ids))
        given, syntax = states[-1], torch.cat([states[n] for n in StudentGraph.parsed], -1)
        its_parse, its_remarks = self.heads(given, syntax, flags, masks, parse[1].argmax(-1))
        part = masks[1][..., None]
        errors = torch.stack(
            [
                1 - F.cosine_similarity(given.sum(1), wanted.sum(1)).mean(),
                1 - F.cosine_similarity((given * part).sum(1), (wanted * part).sum(1)).mean(),
                F.mse_loss(given, wanted) / wanted.square().mean(),
                sum(divergence(*two, flags[..., 0]) for two in zip(its_parse, parse, strict=True)),
                sum(divergence(*two) for two in zip(its_remarks, remarks, strict=True)),
            ]
        )
        (errors @ SHARES / BATCHES).backward()
        return errors.detach()

    def export(self, package: Path) -> None:
        layers = {name: w.detach().half() for name, w in self.layers.items()}
        save_file(layers, package / "encoding" / "student.safetensors")
        parser, remarks = weights_of(self.heads.parser), weights_of(self.heads.remarks)
        write_parser(parser, package / "language" / "student_parser.onnx", clipped=True)
        write_remark_head(remarks, package / "language" / "student_remarks.onnx", clipped=True)


def divergence(given: Tensor, wanted: Tensor, counts: Tensor | None = None) -> Tensor:
    logs = given.log_softmax(-1), wanted.log_softmax(-1)
    each = F.kl_div(*logs, reduction="none", log_target=True).sum(-1)
    return each.mean() if counts is None else (each * counts).sum() / counts.sum().clamp(min=1)


def train(run: Distillation, lessons: Lessons, steps: int, rng: np.random.Generator) -> None:
    torch.set_num_threads(1)  # one batch on each core is faster than threads inside a batch
    matrices = [w for w in run.layers.values() if w.ndim == 2]
    others = [*(w for w in run.layers.values() if w.ndim < 2), *run.heads.parameters()]
    optimizers = [Soap([matrix]) for matrix in matrices]
    optimizers.append(torch.optim.Adam(others, betas=(0.9, 0.98), fused=True))
    recent = []
    with ThreadPoolExecutor(thread_count()) as pool:
        for step in range(1, steps + 1):
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1 - step / steps)
                optimizer.zero_grad()
            recent += pool.map(run.learn, [lessons.draw(TOKENS, rng) for _ in range(BATCHES)])
            nn.utils.clip_grad_norm_([*matrices, *others], 1.0)
            list(pool.map(lambda optimizer: optimizer.step(), optimizers))
            if step % 50 == 0 or step == steps:
                print(step, torch.stack(recent).mean(0).numpy().round(4), flush=True)
                recent.clear()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("package", type=Path)
    options.add_argument("--steps", type=int, default=2400)
    args, rng = options.parse_args(), np.random.default_rng(0)
    torch.manual_seed(0)
    published = download(MINILM)[0]
    teacher = load_file(published / WEIGHTS)
    pieces = [*json.loads((published / TOKENIZER).read_bytes())["model"]["vocab"]]
    lessons = Lessons(args.data, pieces, teacher["embeddings.word_embeddings.weight"])
    run = Distillation(teacher, [lessons.draw(400, rng)[0] for _ in range(100)])
    train(run, lessons, args.steps, rng)
    run.export(args.package)


if __name__ == "__main__":
    main()
