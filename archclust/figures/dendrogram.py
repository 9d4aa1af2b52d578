"""The tree, lying on its side: the root at the left, and a row for each object."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..analysis.automatic import metric_title
from ..analysis.categories import clusters_of
from ..analysis.findings import method_title
from ..analysis.results import Results
from ..engine.labels import UNGROUPED, per_object
from ..engine.stability import RELIABLE, STABLE
from ..model.arrays import Floats, Ints
from ..model.view import CLUSTERS
from .colouring import colouring, numbered_looks
from .figure import Figure
from .labels import row_labels, visible
from .layers import Boxes, Curve, Layer, Points, Segments, Text, quads
from .objects import LABEL_COLUMN, SHOW_TRUST, count_clustered, describe, object_labels
from .rows import places_touched, tinted_rows
from .scene import Axis, Margins, Pick, Scene, Viewport
from .style import Style, legible_on, translucent

MOST_K_BY_DRAG = 99
MOST_TAGS = 99
TRUST_MARKS = "any tag gives a cluster's number and Jaccard coefficient, and the bars give its members' reliability"
HEADROOM = 1.04  # the axis's end, over the height of the root
STRIP = 1.6  # ems beside the leaves, for their class
BAR = 2.6  # ems beside that, for their reliability
TAG_HALF_HEIGHT = 0.6  # ems
MOST_TAGS_ABREAST = 4


@dataclass(frozen=True)
class TagCell:
    text: str
    colour: str
    width: float


class Dendrogram(Scene):
    """Nodes are numbered as in `Tree`: the leaves first, and then one for each merge."""

    sweeps = "box"

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        tree = results.tree
        self.results = results
        self.tree = tree
        self.rows = len(results.keys)
        self.colouring = colouring(results, style)
        self.names = object_labels(results)[tree.order]
        self.label_room = style.widest(self.names.tolist(), 14) if style.labels else 0
        self.stability = results.stability_at_k if SHOW_TRUST.value(results.project) else None
        # In a learned metric groups may lie a hundred times their width apart, which would squeeze them to specks.
        drawn_heights = np.sqrt(tree.heights) if results.method.chooses_k else tree.heights
        self.heights = np.concatenate([np.zeros(self.rows), drawn_heights])  # of each node
        self.rising = np.maximum.accumulate(drawn_heights)  # the heights themselves may fall, as with centroids
        self.branch_labels = self._shared_labels(self.colouring.labels)
        self.tagged = self._cluster_branches()
        self.caption = self._caption()

        self.x = Axis((HEADROOM * float(self.rising[-1]), 0), _height_title(results))
        self.y = Axis((self.rows - 0.5, -0.5), scale="none", zooms=True)
        self.is_cut = results.cuts_the_tree and not results.is_own_partition
        if self.is_cut:
            self.handle = self._height_above(merges_made=self.rows - max(results.k, 1))
        elif results.cuts_the_tree and style.on_screen:  # no one height gives these groups, so it waits above the root
            self.handle = self._height_above(merges_made=self.rows - 1)
        if not style.on_screen:
            self.legend = self.colouring.legend()

    def _caption(self) -> str:
        tree = f"The tree of the {len(self.names):,} {'objects' if self.results.of_objects else 'variables'}"
        return f"{tree}; {TRUST_MARKS}." if self.stability else f"{tree}."

    def _height_above(self, merges_made: int) -> float:
        """Midway between the last merge that is made and the first that is not."""
        levels = np.concatenate([[0], self.rising, [HEADROOM * self.rising[-1]]])
        return float(levels[merges_made] + levels[merges_made + 1]) / 2

    def _shared_labels(self, labels: Ints) -> Ints:
        """For each node, the label that all its leaves have, or 0 if they differ."""
        nodes = self.tree.nodes
        by_row = labels[self.tree.order]
        changes_so_far = np.concatenate([[0], np.cumsum(by_row[1:] != by_row[:-1])])
        last_rows = nodes.starts + nodes.sizes - 1
        return np.where(changes_so_far[nodes.starts] == changes_so_far[last_rows], by_row[nodes.starts], 0)

    def _cluster_branches(self) -> dict[int, int]:
        """The node of each cluster's largest branch, by label, with the larger clusters first."""
        if not self.results.cuts_the_tree:
            return {}
        shared = self._shared_labels(self.results.labels)
        if shared[-1] != UNGROUPED:  # the whole tree is one cluster
            return {}
        by_size = np.argsort(-self.tree.nodes.sizes, kind="stable")
        by_size = by_size[shared[by_size] != UNGROUPED]
        _, first_of_each = np.unique(shared[by_size], return_index=True)
        return {int(shared[node]): int(node) for node in by_size[np.sort(first_of_each)][:MOST_TAGS]}

    def _names_offset(self) -> float:
        """How far to the right of the leaves their names start."""
        ems = STRIP + BAR if self.stability else STRIP
        return ems * self.style.em

    def margins(self, width: float, height: float) -> Margins:
        return Margins(top=0.9 * self.style.em, right=self._names_offset() + min(self.label_room, width / 4))

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        segments, nodes = self._branches(view)
        colour_of_label = [style.soft, *(look.colour for look in self.colouring.looks[1:])]
        colours, number_of_label = np.unique(colour_of_label, return_inverse=True)
        colour_numbers = number_of_label[self.branch_labels[nodes]]
        width = 1.3 * style.line if _row_height(view) > 0.4 * style.em else style.line
        for number in np.unique(colour_numbers):
            yield Segments(segments[colour_numbers == number], colours[number], width)
        if self.handle is not None:
            x = view.x(self.handle)
            yield Curve(np.full(2, x), np.array([view.top, view.bottom]), style.alert, 1.2 * style.line, dashed=True)
        yield from self._draw_tags(view)

    def _branches(self, view: Viewport) -> tuple[Floats, Ints]:
        """The segments in sight, and the node of each. A branch too small to see is one line to the leaves."""
        nodes = self.tree.nodes
        in_sight = (nodes.starts <= max(view.ys)) & (nodes.starts + nodes.sizes - 1 >= min(view.ys))
        is_open = (nodes.sizes * _row_height(view) >= 2 * self.style.grain) & (nodes.sizes > 1)
        merges = np.flatnonzero((in_sight & is_open)[self.rows :])
        parents = self.rows + merges
        children = nodes.children[merges]
        x = view.x(self.heights[parents])
        y = view.y(nodes.middles[children]).clip(view.top - 9, view.bottom + 9)
        tips = view.x(np.where(is_open[children], self.heights[children], 0))
        crossbars = quads(x, y[:, 0], x, y[:, 1])
        arms = quads(x[:, None], y, tips, y)
        return np.vstack([crossbars, arms]), np.concatenate([parents, children.ravel()])

    def _draw_tags(self, view: Viewport) -> Iterator[Layer]:
        """Each cluster's tag, at the cut or else at its branch. One that would cover another moves towards the root."""
        style = self.style
        half_height = TAG_HALF_HEIGHT * style.em
        looks = numbered_looks(clusters_of(self.results), style)
        shows_trust = len(self.tagged) * 2 * half_height <= view.height  # a crowd has room for the numbers only
        taken = np.empty((0, 4))  # the left, top, right and bottom of each tag so far
        for label, node in self.tagged.items():
            x = view.x(self.handle if self.is_cut else self.heights[node])
            y = view.y(self.tree.nodes.middles[node])
            if not view.holds(x, y):
                continue
            y = float(np.clip(y, view.top + half_height, view.bottom - half_height))
            colour = looks[label].colour if self.colouring.source == CLUSTERS else style.soft
            cells = self._tag_cells(label, colour, shows_trust)
            width = sum(cell.width for cell in cells)
            left = self._free_left(view, max(x - 0.4 * style.em - width, view.left), y, width, taken)
            if left is None:
                continue
            taken = np.vstack([taken, quads(left, y - half_height, left + width, y + half_height)])
            for cell in cells:
                yield Boxes(quads(left, y - half_height, left + cell.width, y + half_height), cell.colour)
                yield Text(left + cell.width / 2, y, cell.text, legible_on(cell.colour))
                left += cell.width

    def _tag_cells(self, label: int, cluster_colour: str, shows_trust: bool) -> list[TagCell]:
        style = self.style
        colour_of_text = {str(label): cluster_colour}
        if self.stability and shows_trust:
            jaccard = per_object(self.stability.jaccard, np.array([label])).item()
            colour_of_text[f"{jaccard:.2f}"] = style.faint if jaccard > STABLE else style.trust(jaccard)
        return [TagCell(text, colour, style.measure(text) + 0.6 * style.em) for text, colour in colour_of_text.items()]

    def _free_left(self, view: Viewport, left: float, y: float, width: float, taken: Floats) -> float | None:
        """The left edge, at `left` or before it, at which a tag is clear of those that are `taken`."""
        gap = 0.15 * self.style.em
        half_height = TAG_HALF_HEIGHT * self.style.em
        abreast = taken[(taken[:, 1] < y + half_height) & (taken[:, 3] > y - half_height)]
        for _ in range(MOST_TAGS_ABREAST):
            covered = abreast[(abreast[:, 0] < left + width) & (abreast[:, 2] > left)]
            if not len(covered):
                return left if left >= view.left else None
            left = float(covered[:, 0].min()) - gap - width
        return None

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        em = style.em
        step = max(1, int(style.grain / _row_height(view)))
        rows = visible(view.ys, self.rows)[::step]
        edges = view.y(np.append(rows, rows[-1:] + 1) - 0.5).clip(view.top, view.bottom)
        yield from self._draw_classes(view, rows, edges)
        if self.stability:
            yield from self._draw_reliability(view, self.stability.reliability[self.tree.order[rows]], edges)
        if style.labels:
            left = view.right + self._names_offset()
            room = min(self.label_room, (left + self.label_room) / 4)
            yield from row_labels(view, self.names, left, room, style)
        if self.handle is not None:
            x = float(np.clip(view.x(self.handle), view.left + 2 * em, view.right - 2.4 * em))
            text = f"K = {self.results.k}" if self.is_cut else "Cut"
            yield Text(x, view.top - 0.75 * em, f"‹ {text} ›" if style.on_screen else text, style.alert)

    def _draw_classes(self, view: Viewport, rows: Ints, edges: Floats) -> Iterator[Layer]:
        """A symbol for each leaf if there is room, and otherwise a strip of colour."""
        em = self.style.em
        leaves = self.tree.order[rows]
        if _row_height(view) < 0.8 * em:
            yield from self.colouring.strip(leaves, edges, view.right + 0.4 * em, view.right + 1.2 * em, down=True)
            return
        labels = self.colouring.labels[leaves]
        for label in np.unique(labels):
            look = self.colouring.looks[label]
            y = view.y(rows[labels == label])
            yield Points(np.full(len(y), view.right + 0.8 * em), y, look.colour, look.symbol or 0, 0.65 * em)

    def _draw_reliability(self, view: Viewport, reliability: Floats, edges: Floats) -> Iterator[Layer]:
        style = self.style
        shares = np.nan_to_num(reliability)
        left = view.right + STRIP * style.em
        longest = (BAR - 0.4) * style.em
        gap = max(_row_height(view) - 0.5 * style.em, 0) / 2
        bars = quads(left, edges[:-1] + gap, left + longest * shares, edges[1:] - gap)
        yield Boxes(bars[reliability >= RELIABLE], translucent(style.ink, 0.25))
        yield Boxes(bars[reliability < RELIABLE], style.alert)
        yield Text(left + longest / 2, view.top - 0.8 * style.em, "Reliability", style.soft, scale=0.9)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.results.keys[self.tree.order], selected)
        return tinted_rows(view, chosen, view.left, view.right + self._names_offset() + self.label_room)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        row = round(view.value_at(x, y)[1])
        if not (view.top <= y <= view.bottom and 0 <= row < self.rows):
            return None
        node = self._branch_near(view, x, y) if x < view.right else int(self.tree.order[row])
        if node is None:
            return None
        keys = self.results.keys[self.tree.leaves(node)]
        if len(keys) == 1:
            return Pick(describe(self.results, keys[0]), keys)
        height = self.tree.heights[node - self.rows]
        return Pick(f"{count_clustered(self.results, len(keys))}, joined at {height:.4g}", keys)

    def _branch_near(self, view: Viewport, x: float, y: float) -> int | None:
        segments, nodes = self._branches(view)
        # Every segment is level or upright, so its nearest point is the pointer clipped to its box.
        low = np.minimum(segments[:, :2], segments[:, 2:])
        high = np.maximum(segments[:, :2], segments[:, 2:])
        gaps = np.linalg.norm(np.clip([x, y], low, high) - [x, y], axis=1)
        return int(nodes[gaps.argmin()]) if gaps.min() <= 0.6 * self.style.em else None

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        _, rows = view.value_at(outline[:, 0], outline[:, 1])
        return self.results.keys[self.tree.order[places_touched(rows, self.rows)]]

    def k_at(self, x: float) -> int:
        return int(np.clip(1 + (self.rising > x).sum(), 2, min(self.rows, MOST_K_BY_DRAG)))


def _height_title(results: Results) -> str:
    if results.method.chooses_k:
        return f"Square root of height ({metric_title(results)})"
    if not results.cuts_the_tree:
        return "Height (Ward's tree, for comparison)"
    return f"Height ({method_title(results.project)})"


def _row_height(view: Viewport) -> float:
    return abs(view.y(1) - view.y(0))


DENDROGRAM = Figure(
    title="Dendrogram",
    build=Dendrogram,
    caption=f"The tree of the objects. Where stability was tested, {TRUST_MARKS}.",
    settings=(LABEL_COLUMN, SHOW_TRUST),
    names_rows=True,
    report_height=130,
)
