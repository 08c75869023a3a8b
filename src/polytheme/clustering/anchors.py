"""Start clusters around common words, where the graph has no clear borders to follow."""

import heapq

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.clustering.kmeans import renumbered

# A word covers an item by as much as their cosine is above this.
_CHANCE = 0.1
# A word's cover counts for less by this power of its rank, so that "food" comes before "sushi".
_RARITY = 0.25


def around_anchors(words: Floats, items: Floats, weights: Floats, count: int) -> Ints:
    """Choose the words that together cover the items best, and give each item its nearest.

    The commonest word comes first.
    """
    cosines = words @ items.T
    covered = np.full(len(items), _CHANCE, np.float32)
    # A word's gain can only fall as others are chosen, so an old gain is an upper bound.
    queue, chosen = [(-np.inf, word) for word in range(len(words))], list[int]()
    while queue and len(chosen) < count:
        _, word = heapq.heappop(queue)
        gain = float((np.maximum(cosines[word] - covered, 0) * weights).sum())
        loss = -gain / (word + 2) ** _RARITY
        if queue and (loss, word) > queue[0]:
            heapq.heappush(queue, (loss, word))
        else:
            chosen.append(word)
            covered = np.maximum(covered, cosines[word])
    return renumbered(cosines[chosen].argmax(axis=0))
