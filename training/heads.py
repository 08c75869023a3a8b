"""The two heads that read the encoder's states. This file needs only PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

# The sizes of the tables in polytheme.language.parser and polytheme.language.remarks.
FLAG_COUNT, TAG_COUNT, RELATION_COUNT = 3, 17, 42
KINDS, TONES, COLUMNS = slice(0, 5), slice(5, 8), 8
REACH = 32  # arcs longer than this share one distance bias
MASKED = -1e4
WIDTH, HEADS = 128, 4


class ParserHead(nn.Module):
    """A BiLSTM over tokens. A word is read at its first token; [CLS] is the root."""

    def __init__(self, inputs: int, width: int = 128, hidden: int = 64) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.case = nn.Linear(FLAG_COUNT, width, bias=False)
        self.lstm = nn.LSTM(width, hidden, 2, batch_first=True, bidirectional=True, dropout=0.2)
        self.tag = nn.Linear(width + 2 * hidden, TAG_COUNT)
        self.arc_from, self.arc_to, self.label_from, self.label_to = (
            nn.Linear(2 * hidden, 96) for _ in range(4)
        )
        self.label = nn.Linear(96, RELATION_COUNT)
        self.distance = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.drop = nn.Dropout(0.2)

    def forward(self, states: Tensor, flags: Tensor, heads: Tensor | None) -> tuple[Tensor, ...]:
        """Score tags, arcs, and the relations to `heads`, or else to the best arcs' heads."""
        x = torch.relu(self.project(self.drop(states)) + self.case(flags))
        h = self.drop(self.lstm(self.drop(x))[0])
        places = torch.arange(x.shape[1], device=x.device)
        gaps = places[None] - places[:, None]
        arcs = self.arc_from(h) @ torch.relu(self.arc_to(h)).transpose(1, 2)
        arcs = arcs + self.distance[gaps.clamp(-REACH, REACH) + REACH] + MASKED * (gaps == 0)
        arcs = arcs + MASKED * ((1 - flags[..., 0]) * (places > 0))[:, None]
        heads = arcs.argmax(-1) if heads is None else heads
        above = torch.take_along_dim(self.label_to(h), heads.clamp(min=0)[..., None], dim=1)
        labels = self.label(torch.relu(self.label_from(h) + above))
        return self.tag(torch.cat([x, h], -1)), arcs, labels


class RemarkHead(nn.Module):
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
