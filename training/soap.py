"""SOAP (Vyas et al. 2024): Adam in the eigenbasis of a matrix's gradients.

It learns more from each batch than Adam does, which counts where there is no GPU.
"""

import torch
from torch import Tensor

MOMENTUM, SQUARES, COVARIANCE = 0.9, 0.98, 0.95  # how much of each running mean a step keeps
REFRESH = 20  # steps between updates of the bases


class Soap(torch.optim.Optimizer):
    def __init__(self, matrices: list[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0})
        self.steps = -1

    @torch.no_grad()
    def step(self) -> None:
        self.steps += 1
        for matrix in self.param_groups[0]["params"]:
            gradient, state = matrix.grad, self.state[matrix]
            if self.steps < REFRESH or self.steps % 2:
                sides = zip(state.get("covariances", (0, 0)), (gradient, gradient.T), strict=True)
                state["covariances"] = [
                    COVARIANCE * c + (1 - COVARIANCE) * g @ g.T for c, g in sides
                ]
            if not self.steps:
                state["bases"] = [torch.linalg.eigh(c)[1].flip(1) for c in state["covariances"]]
                state["mean"], state["squares"] = torch.zeros(2, *matrix.shape)
                continue
            left, right = state["bases"]
            turned = left.T @ gradient @ right
            mean = state["mean"].lerp_(turned, 1 - MOMENTUM) / (1 - MOMENTUM**self.steps)
            squares = state["squares"].lerp_(turned**2, 1 - SQUARES) / (1 - SQUARES**self.steps)
            change = left @ (mean / (squares.sqrt() + 1e-12)) @ right.T
            matrix.sub_(change, alpha=self.param_groups[0]["lr"])
            if self.steps in (2, 5, 11) or self.steps % REFRESH == REFRESH - 1:
                _refresh(state)


def _refresh(state: dict) -> None:
    """Move the bases on by one round of the power method, and the running means with them."""
    bases = state["bases"]
    mean = bases[0] @ state["mean"] @ bases[1].T
    for side, covariance in enumerate(state["covariances"]):
        moved = covariance @ bases[side]
        order = (bases[side] * moved).sum(0).argsort(descending=True)
        state["squares"] = state["squares"].index_select(side, order)
        bases[side] = torch.linalg.qr(moved[:, order])[0]
    state["mean"] = bases[0].T @ mean @ bases[1]
