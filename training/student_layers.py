"""A BERT's layers in PyTorch, and how the student's are first cut from the teacher's."""

import torch
from torch import Tensor
from torch.nn import functional as F

WIDTH, ATTENTION_HEADS, TEACHER_DEPTH = 384, 12, 6
KEPT_LAYERS, KEPT_UNITS = (0, 2, 4, 5), 768  # the teacher has 1,536 feed-forward units a layer

type Weights = dict[str, Tensor]  # under the names that a published BERT gives them


def embed(w: Weights, ids: Tensor) -> Tensor:
    words, positions, kinds = (
        w[f"embeddings.{part}_embeddings.weight"] for part in ("word", "position", "token_type")
    )
    return _norm(w, words[ids] + positions[: ids.shape[1]] + kinds[0], "embeddings")


def student_states(w: Weights, x: Tensor) -> list[Tensor]:
    """Return the embedded tokens, and then their states after each layer."""
    states = [x]
    for n in range(len(KEPT_LAYERS)):
        layer, fixed_first = f"encoder.layer.{n}", n < len(KEPT_LAYERS) - 1
        x = _residual(w, _attend(w, x, layer, fixed_first), x, f"{layer}.attention.output")
        states.append(x := _residual(w, _widen(w, x, layer), x, f"{layer}.output"))
    return states


@torch.no_grad()
def cut_student(teacher: Weights, sample: list[Tensor]) -> Weights:
    """Keep some layers and units, and refit each block by least squares to the teacher's output."""
    student, theirs, mine = {}, sample, sample
    for old in range(TEACHER_DEPTH):
        source, layer = f"encoder.layer.{old}", ""
        if old in KEPT_LAYERS:
            layer = f"encoder.layer.{KEPT_LAYERS.index(old)}"
            student |= {n.replace(source, layer): w for n, w in teacher.items() if source in n}
        for read, block in ((_attend, "attention.output"), (_widen, "output")):
            out = f"{source}.{block}"
            wanted = [
                x + _linear(teacher, read(teacher, x, source), f"{out}.dense") for x in theirs
            ]
            theirs = [_norm(teacher, x, out) for x in wanted]
            if not layer:
                continue
            inputs, out = _tokens([read(student, x, layer) for x in mine]), f"{layer}.{block}"
            count = min(inputs.shape[1], KEPT_UNITS)
            units, *fitted = _prune(inputs, _tokens(wanted) - _tokens(mine), count)
            student[f"{out}.dense.weight"], student[f"{out}.dense.bias"] = fitted
            if read is _widen:
                for name in (f"{layer}.intermediate.dense.{part}" for part in ("weight", "bias")):
                    student[name] = student[name][units]
            mine = [_residual(student, read(student, x, layer), x, out) for x in mine]
    return {name: w.clone().requires_grad_() for name, w in student.items()}


def _prune(inputs: Tensor, targets: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """Regress on `count` of the inputs. Return which they are, their weights and the bias.

    As in Optimal Brain Surgeon, those go first whose work the others can best take over.
    """
    means, centred = inputs.mean(0), inputs - inputs.mean(0)
    gram = (centred.T @ centred).double()
    inverse = (gram + 1e-4 * gram.diag().mean() * torch.eye(len(gram))).inverse()
    slopes, inverse = (inverse @ (centred.T @ targets).double()).float(), inverse.float()
    units = torch.arange(len(gram))
    while len(units) > count:
        costs = slopes.square().sum(1) / inverse.diag()
        gone = costs.topk(min(8, len(units) - count), largest=False).indices
        kept = ~torch.isin(torch.arange(len(units)), gone)
        shift = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, kept]).T
        slopes, units = slopes[kept] - shift @ slopes[gone], units[kept]
        inverse = inverse[kept][:, kept] - shift @ inverse[gone][:, kept]
    return units, slopes.T.contiguous(), targets.mean(0) - means[units] @ slopes


def _attend(w: Weights, x: Tensor, layer: str, fixed_first: bool = False) -> Tensor:
    parts = (_linear(w, x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
    query, key, value = (p.unflatten(-1, (ATTENTION_HEADS, -1)).transpose(1, 2) for p in parts)
    context = F.scaled_dot_product_attention(query, key, value)
    if fixed_first:  # [CLS] sees only itself, so the product need not compute it
        context = torch.cat([value[:, :, :1], context[:, :, 1:]], 2)
    return context.transpose(1, 2).flatten(2)


def _widen(w: Weights, x: Tensor, layer: str) -> Tensor:
    return F.gelu(_linear(w, x, f"{layer}.intermediate.dense"), approximate="tanh")


def _residual(w: Weights, x: Tensor, skip: Tensor, block: str) -> Tensor:
    return _norm(w, _linear(w, x, f"{block}.dense") + skip, block)


def _linear(w: Weights, x: Tensor, name: str) -> Tensor:
    return F.linear(x, w[f"{name}.weight"], w[f"{name}.bias"])


def _norm(w: Weights, x: Tensor, block: str) -> Tensor:
    scale, shift = (w[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
    return F.layer_norm(x, [WIDTH], scale, shift, eps=1e-12)


def _tokens(batches: list[Tensor]) -> Tensor:
    return torch.cat([batch.flatten(0, 1) for batch in batches])
