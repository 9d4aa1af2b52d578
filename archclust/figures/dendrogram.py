"""The tree, lying on its side: the root at the left, and a row for each object."""

from collections.abc import Iterator

import numpy as np

from ..analysis.categories import object_labels
from ..analysis.findings import method_title
from ..analysis.results import Results
from ..engine.stability import RELIABLE, STABLE
from ..model.arrays import Floats, Ints
from ..model.messages import count
from ..model.view import CLUSTERS
from .colouring import colouring, describe
from .labels import row_labels, visible
from .layers import Boxes, Curve, Layer, Points, Segments, Text, quads
from .scene import Axis, Pick, Scene, Viewport
from .style import SELECTED, Style, legible_on, translucent

MOST_K_BY_DRAG = 99
STRIP, BAR = 1.6, 2.6  # ems beside the leaves, for the cluster and for the reliability


class Dendrogram(Scene):
    sweeps = "box"

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        tree, n = results.tree, len(results.keys)
        self.results, self.tree, self.rows = results, tree, n
        self.colouring, self.names = colouring(results, style), object_labels(results)[tree.order]
        self.stability_at_k = results.stability_at_k if results.project.view.show_trust else None
        self.heights = np.concatenate([np.zeros(n), tree.heights])
        self.rising = np.maximum.accumulate(tree.heights)  # the heights themselves may fall, as with centroids
        self.label_room = style.widest(self.names.tolist(), 14) * style.labels
        top = float(self.rising[-1])
        title = (
            f"Height ({method_title(results.project)})"
            if results.cuts_the_tree
            else "Height (Ward's tree, for comparison)"
        )
        self.x, self.y = Axis((1.04 * top, 0), title), Axis((n - 0.5, -0.5), scale="none", zooms=True)
        if results.cuts_the_tree:
            self.handle = float(np.concatenate([[0], self.rising, [1.04 * top]])[n - results.k :][:2].mean())
        if not style.on_screen:
            self.legend = self.colouring.legend()

        # A branch takes the colour of its leaves if they all have the same.
        leaves, nodes = self.colouring.labels[tree.order], tree.nodes
        changes = np.concatenate([[0], np.cumsum(leaves[1:] != leaves[:-1])])
        self.branch_labels = np.where(
            changes[nodes.starts] == changes[nodes.starts + nodes.sizes - 1], leaves[nodes.starts], 0
        )

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        em = self.style.em
        return 0, 0.9 * em, self._labels_start() + min(self.label_room, width / 4), 0

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, (ends, nodes) = self.style, self._branches(view)
        colours = np.array([style.soft, *(look.colour for look in self.colouring.looks[1:])])
        palette, of_label = np.unique(colours, return_inverse=True)
        of_branch = of_label[self.branch_labels[nodes]]
        width = style.line * (1.3 if abs(view.y(1) - view.y(0)) > 0.4 * style.em else 1)
        yield from (Segments(ends[of_branch == shade], palette[shade], width) for shade in np.unique(of_branch))
        if self.handle is not None:
            x = np.full(2, view.x(self.handle))
            yield Curve(x, np.array([view.top, view.bottom]), style.alert, 1.2 * style.line, dashed=True)
            yield from self._cluster_tags(view, x[0])

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style, em, shown = self.style, self.style.em, visible(view.ys, self.rows)
        pitch = abs(view.y(1) - view.y(0))
        shown = shown[:: max(1, int(style.grain / pitch))]
        items, edges = (
            self.tree.order[shown],
            view.y(np.append(shown, shown[-1:] + 1) - 0.5).clip(view.top, view.bottom),
        )
        if pitch >= 0.8 * em:
            for label in np.unique(self.colouring.labels[items]):
                ys, look = view.y(shown[self.colouring.labels[items] == label]), self.colouring.looks[label]
                yield Points(np.full(len(ys), view.right + 0.8 * em), ys, look.colour, look.symbol or 0, 0.65 * em)
        else:
            yield from self.colouring.strip(items, edges, view.right + 0.4 * em, view.right + 1.2 * em, down=True)
        if self.stability_at_k:
            shares, start = np.nan_to_num(self.stability_at_k.reliability[items]), view.right + STRIP * em
            gap = max(pitch - 0.5 * em, 0) / 2
            bars = quads(start, edges[:-1] + gap, start + (BAR - 0.4) * em * shares, edges[1:] - gap)
            yield Boxes(bars[shares >= RELIABLE], translucent(style.ink, 0.25))
            yield Boxes(bars[shares < RELIABLE], style.alert)
            yield Text(start + (BAR - 0.4) * em / 2, view.top - 0.8 * em, "Reliability", style.soft, scale=0.9)
        room = min(self.label_room, (view.right + self.label_room + self._labels_start()) / 4)
        if style.labels:
            yield from row_labels(view, self.names, view.right + self._labels_start(), room, style)
        if self.handle is not None:
            x = float(np.clip(view.x(self.handle), view.left + 2 * em, view.right - 2.4 * em))
            text = f"K = {self.results.k}"
            yield Text(x, view.top - 0.75 * em, f"‹ {text} ›" if style.on_screen else text, style.alert)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        yield from selected_rows(
            view,
            np.isin(self.results.keys[self.tree.order], selected),
            self.style,
            view.left,
            view.right + self._labels_start() + self.label_room,
        )

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        row = round(view.value_at(x, y)[1])
        if not (view.top <= y <= view.bottom and 0 <= row < self.rows):
            return None
        node = int(self.tree.order[row])
        if x < view.right:
            ends, nodes = self._branches(view)
            low, high = np.minimum(ends[:, :2], ends[:, 2:]), np.maximum(ends[:, :2], ends[:, 2:])
            gaps = np.hypot(*(np.clip([x, y], low, high) - [x, y]).T)
            if gaps.min() > 0.6 * self.style.em:
                return None
            node = int(nodes[gaps.argmin()])
        keys = self.results.keys[self.tree.leaves(node)]
        if len(keys) == 1:
            return Pick(describe(self.results, keys[0]), keys)
        return Pick(f"{count(len(keys), self.results.recipe.subject[:-1])}, joined at {self.heights[node]:.4g}", keys)

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        rows = view.value_at(*outline.T)[1]
        return self.results.keys[self.tree.order[visible((rows.min() - 0.5, rows.max() + 0.5), self.rows)]]

    def k_at(self, x: float) -> int:
        return int(np.clip(1 + (self.rising > x).sum(), 2, min(self.rows, MOST_K_BY_DRAG)))

    def _labels_start(self) -> float:
        return (STRIP + (BAR if self.stability_at_k else 0)) * self.style.em

    def _branches(self, view: Viewport) -> tuple[Floats, Ints]:
        """The segments in sight, and the node of each. A branch too small to see is one line to the leaves."""
        nodes, n = self.tree.nodes, self.rows
        in_sight = (nodes.starts <= max(view.ys)) & (nodes.starts + nodes.sizes - 1 >= min(view.ys))
        is_open = (nodes.sizes * abs(view.y(1) - view.y(0)) >= 2 * self.style.grain) & (nodes.sizes > 1)
        merges = np.flatnonzero((in_sight & is_open)[n:])
        children, x = nodes.children[merges], view.x(self.heights[n + merges])
        y = view.y(nodes.middles[children]).clip(view.top - 9, view.bottom + 9)
        tips = view.x(np.where(is_open[children], self.heights[children], 0))
        ends = np.vstack([quads(x, y[:, 0], x, y[:, 1]), quads(x[:, None], y, tips, y)])
        return ends, np.concatenate([n + merges, children.ravel()])

    def _cluster_tags(self, view: Viewport, x: float) -> Iterator[Layer]:
        """Each cluster's number and Jaccard, where its branch meets the cut; the larger first, where they crowd."""
        style, nodes, results = self.style, self.tree.nodes, self.results
        last_merges = nodes.children[self.rows - results.k :].ravel()
        roots, placed = last_merges[last_merges < 2 * self.rows - results.k], list[float]()
        for root in roots[np.argsort(-nodes.sizes[roots])][:MOST_K_BY_DRAG]:
            y, label = view.y(nodes.middles[root]), results.labels[self.tree.leaves(root)[0]]
            half_height = 0.6 * style.em
            y = float(np.clip(y, view.top + half_height, view.bottom - half_height)) if view.holds(x, y) else np.inf
            if y == np.inf or any(abs(y - other) < 2.1 * half_height for other in placed):
                continue
            placed.append(y)
            yield from self._tag(view, x, y, label)

    def _tag(self, view: Viewport, x: float, y: float, label: int) -> Iterator[Layer]:
        style, top, bottom = self.style, y - 0.6 * self.style.em, y + 0.6 * self.style.em
        parts = [(str(label), style.colour(label - 1) if self.colouring.source == CLUSTERS else style.soft)]
        if self.stability_at_k:
            jaccard = self.stability_at_k.jaccard[label - 1]
            parts.append((f"{jaccard:.2f}", style.faint if jaccard > STABLE else style.trust(jaccard)))
        widths = [style.measure(text) + 0.6 * style.em for text, _ in parts]
        left = max(x - 0.4 * style.em - sum(widths), view.left)
        for (text, colour), width in zip(parts, widths):
            yield Boxes(quads(left, top, left + width, bottom), colour)
            yield Text(left + width / 2, y, text, legible_on(colour))
            left += width


def selected_rows(view: Viewport, chosen: np.ndarray, style: Style, left: float, right: float) -> Iterator[Layer]:
    """A tint over each chosen row, at least a line thick."""
    edges = view.y(np.arange(len(chosen) + 1) - 0.5)
    rows = np.flatnonzero(chosen & (edges[1:] > view.top) & (edges[:-1] < view.bottom))
    covered = np.zeros(int(view.bottom) + 3, int)
    np.add.at(covered, edges[rows].clip(view.top).astype(int), 1)
    np.add.at(covered, np.ceil(edges[rows + 1].clip(max=view.bottom)).astype(int), -1)
    changes = np.flatnonzero(np.diff(np.cumsum(covered) > 0, prepend=False))
    yield Boxes(quads(left, changes[::2], right, changes[1::2]), translucent(SELECTED, 0.33))
