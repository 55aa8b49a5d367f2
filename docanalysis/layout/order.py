"""Reading order, as a graph of which block has to come before which."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Mask


def precedence(blocks: Boxes, gutters: Boxes) -> Mask:
    """[a, b] is true where block a is above b, or to its left: level with it, or across a gutter beside both."""
    left, top, right, bottom = blocks.T
    middle = (top + bottom) / 2
    shared_x = np.minimum(right[:, None], right) - np.maximum(left[:, None], left)
    shared_y = np.minimum(bottom[:, None], bottom) - np.maximum(top[:, None], top)
    heights, areas = bottom - top, (right - left) * (bottom - top)
    beside = shared_y > 0.3 * np.minimum(heights[:, None], heights)
    above = (shared_x > 0) & ~beside & (middle[:, None] < middle)
    level = (shared_x <= 0) & beside & (left[:, None] < left)
    around = (shared_x > 0) & beside & (areas[:, None] > areas)  # text that flows around a caption or a picture
    flanks = (gutters[:, 1] < middle[:, None]) & (middle[:, None] < gutters[:, 3])
    before, after = flanks & (right[:, None] <= gutters[:, 0]), flanks & (left[:, None] >= gutters[:, 0])
    across = before.astype(np.float32) @ after.T.astype(np.float32) > 0
    return around | ((above | level | across) & ~around.any(0)[:, None])


def reading_order(blocks: Boxes, gutters: Boxes) -> list[int]:
    """Block numbers in an order that respects the graph and otherwise goes down the page."""
    downward = np.lexsort((blocks[:, 0], blocks[:, 1]))
    edges = precedence(blocks[downward], gutters)
    if not np.tril(edges).any():  # spares a page of one column the import
        return downward.tolist()
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(blocks)))
    graph.add_edges_from((first, second) for first, second in np.argwhere(edges).tolist())
    acyclic = nx.condensation(graph)  # blocks that contradict each other are read down the page
    knots = {node: sorted(acyclic.nodes[node]["members"]) for node in acyclic}
    order = nx.lexicographical_topological_sort(acyclic, key=lambda node: knots[node][0])
    return [int(downward[block]) for node in order for block in knots[node]]
