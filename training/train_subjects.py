"""Train the subject space, and build the catalogue of names. It needs PyTorch.

python training/train_subjects.py DATA subjects.safetensors
"""

import argparse
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from studies import HERE, Stretch, Study, read_studies, read_subjects
from token_states import encode
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, normalize

from polytheme.arrays import unit
from polytheme.encoding.encoder import open_encoder

STEPS, BATCH, TEMPERATURE = 1500, 160, 0.1
KEEP = 2  # the weight on staying near the encoder's vector, which is what serves unseen subjects


def pooled(studies: list[Study]) -> dict[str, tuple[Tensor, list[Stretch]]]:
    """Return the vectors and labels of each study's stretches, by its title."""
    width, found = len(open_encoder(None).signature), defaultdict(list)
    for study, states, stretches in encode(studies):
        for stretch, mask in stretches:
            # As in the product, a sentence of one statement is the mean of all its tokens.
            tokens = states if mask.sum() >= len(mask) - 3 else states[mask]
            found[study.title].append((tokens[:, -width:].astype(np.float32).sum(axis=0), stretch))
    return {
        title: (normalize(torch.from_numpy(np.array([v for v, _ in rows]))), [s for _, s in rows])
        for title, rows in found.items()
    }


def train(studies: list[Study], stretches: dict) -> nn.Linear:
    """Draw a study's statements towards others of the same code, and towards the code's name."""
    tasks = []
    for study in studies:
        vectors, listed = stretches[study.title]
        classes = [*study.nets, "g", "x"]
        table = torch.tensor([[c in (s.codes or [s.label]) for c in classes] for s in listed])
        names = torch.from_numpy(open_encoder(None).encode([*study.nets]))
        tasks.append((vectors[table.any(1)], table[table.any(1)].float(), names))
    every = torch.cat([vectors for vectors, _, _ in tasks])
    change = nn.Linear(every.shape[1], every.shape[1])
    nn.init.zeros_(change.weight), nn.init.zeros_(change.bias)
    optimizer = torch.optim.AdamW(change.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, STEPS, pct_start=0.1)
    weights = [len(vectors) ** 0.5 for vectors, _, _ in tasks]
    for vectors, table, names in random.choices(tasks, weights, k=STEPS):
        rows = torch.randperm(len(vectors))[:BATCH]
        plain = torch.cat([vectors[rows], every[torch.randint(len(every), (48,))]])
        moved, named = (normalize(v + change(dropout(v, 0.1))) for v in (plain, names))
        said, table, others = moved[: len(rows)], table[rows], 1 - torch.eye(len(rows))
        # Two pieces of background have nothing in common, so they are not drawn together.
        alike = (table @ table.T).sign() * others * (1 - table[:, -1:])
        loss = _choice(said @ said.T - 1e3 * (1 - others), alike)
        loss += _choice(said @ named.T, table[:, :-2]) + KEEP * (1 - (moved * plain).sum(1)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return change


def _choice(cosines: Tensor, right: Tensor) -> Tensor:
    rows = right.any(1)
    return cross_entropy(cosines[rows] / TEMPERATURE, normalize(right[rows], 1))


def catalogue(moved: dict, project: Callable) -> tuple[list, np.ndarray, np.ndarray]:
    """Return the subjects, some vectors that stand for them, and the subject of each vector."""
    sums = defaultdict(float)
    for vectors, listed in moved.values():
        for code in {code for stretch in listed for code in stretch.codes}:
            if (rows := np.array([code in stretch.codes for stretch in listed])).sum() >= 4:
                sums[code.lower()] += unit(vectors[rows].sum(axis=0))
    subjects, exemplars, owners = [], [], []
    for line in filter(None, (HERE / "catalogue.txt").read_text().splitlines()):
        net, name, words, codes = re.fullmatch(r"(.+) > (.+): ([^=]+)(?:= (.+))?", line).groups()
        codes = [code for code in (codes or "").split("; ") if code.lower() in sums]
        meanings = project(open_encoder(None).encode([name, *codes, *words.split()]))
        found = [meanings[0] + unit(meanings[1 + len(codes) :].sum(axis=0))]
        found += [m + unit(sums[c.lower()]) for c, m in zip(codes, meanings[1:], strict=False)]
        exemplars += found
        owners += [len(subjects)] * len(found)
        # Most people write "wifi".
        others = [code.replace("Wi-Fi", "Wifi") for code in codes]
        subjects.append([net, name, words.split(), others])
    return subjects, unit(np.array(exemplars)), np.array(owners)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("out", type=Path)
    options.add_argument("--without", nargs="*", default=[], help="fields to leave out")
    args = options.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    studies = [*read_subjects(), *read_studies(args.data)]
    studies = [study for study in studies if study.nets and study.field not in args.without]
    stretches = pooled(studies)
    change = train(studies, stretches)
    matrix = np.vstack(
        [
            np.eye(change.in_features) + change.weight.detach().numpy().T,
            change.bias.detach().numpy(),
        ]
    )
    # On this grid the product with a unit vector is exact, in any batch.
    matrix = (np.rint(matrix * 2048) / 2048).astype(np.float16).astype(np.float32)

    def project(vectors: np.ndarray) -> np.ndarray:
        return unit(vectors @ matrix[:-1] + matrix[-1])

    moved = {title: (project(v.numpy()), listed) for title, (v, listed) in stretches.items()}
    vectors = np.vstack([v for v, _ in moved.values()])
    labels = np.array([s.label for _, listed in moved.values() for s in listed])
    general, background, subject = (vectors[labels == label].mean(axis=0) for label in "gxo")
    subjects, exemplars, owners = catalogue(moved, project)
    poles = unit(np.array([general, background]) - subject)
    arrays = {"matrix": matrix, "poles": poles, "exemplars": exemplars, "owners": owners}
    halves = {name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()}
    save_file(halves, args.out, {"catalogue": json.dumps(subjects)})


if __name__ == "__main__":
    main()
