"""How the clusters split as K grows, each coloured by its stability."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..analysis.categories import NO_GROUP, labels_in_use
from ..analysis.findings import rated_jaccards, trust_readings
from ..analysis.results import STABILITY, Results
from ..engine.labels import UNGROUPED, per_object
from ..engine.stability import READINGS, Stability, StabilityAtK
from ..model.arrays import Floats, Ints
from .colouring import neutral_grey
from .curves import chosen_k_band, k_title
from .figure import Figure
from .layers import Boxes, Curve, Layer, Text, quads
from .objects import count_clustered
from .scene import Axis, LegendEntry, Pick, Scene, Viewport
from .stability import tested_stability
from .style import Style, legible_on, translucent

HALF_WIDTH = 0.24  # of a block, where 1 is the step from one K to the next
GAPS = 0.12  # of the height, shared between the blocks of the tallest stack
MOST_KS = 9  # more blocks side by side would have no room for their numbers


@dataclass(frozen=True, eq=False)
class Stack:
    """The blocks of one K. The arrays are by label, and heights are shares of all the objects."""

    k: int
    labels: Ints  # of each object
    order: list[int]  # the labels in use, from the top
    tops: Floats
    heights: Floats
    jaccards: Floats
    rated: Floats  # the Jaccards that give the colours
    readings: list[str]

    @classmethod
    def of(cls, results: Results, at_k: StabilityAtK, gap: float) -> "Stack":
        """Stack the clusters in the order of the tree, so that few ribbons cross, with no group at the bottom."""
        labels = at_k.labels
        places_in_tree = results.tree.nodes.starts[: len(labels)]
        heights = np.bincount(labels) / len(labels)
        order = labels_in_use(labels)
        order.sort(key=lambda label: np.inf if label == UNGROUPED else places_in_tree[labels == label].mean())
        tops = np.zeros(len(heights))
        top = (GAPS - gap * (len(order) - 1)) / 2
        for label in order:
            tops[label] = top
            top += heights[label] + gap
        every_label = np.arange(len(heights))
        return cls(
            k=at_k.k,
            labels=labels,
            order=order,
            tops=tops,
            heights=heights,
            jaccards=per_object(at_k.jaccard, every_label),
            rated=per_object(rated_jaccards(results, at_k), every_label),
            readings=["", *trust_readings(results, at_k)],
        )


def _around(stability: Stability, k: int) -> tuple[StabilityAtK, ...]:
    """Take the few K nearest to this one. One that was chosen far beyond the others stands alone."""
    nearest = min(stability.ks, key=lambda tested: abs(tested - k))
    in_reach = [tested for tested in stability.ks if abs(tested - nearest) < MOST_KS]
    kept = sorted(in_reach, key=lambda tested: abs(tested - nearest))[:MOST_KS]
    return tuple(at_k for at_k in stability.by_k if at_k.k in kept)


class Flow(Scene):
    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        stability = tested_stability(results)
        shown = _around(stability, results.k)
        most_blocks = max(len(labels_in_use(at_k.labels)) for at_k in shown)
        gap = GAPS / max(most_blocks - 1, 1)
        self.results = results
        self.stacks = [Stack.of(results, at_k, gap) for at_k in shown]
        self.x = Axis((shown[0].k - 0.4, shown[-1].k + 0.4), k_title(results), "whole")
        self.y = Axis((1 + GAPS + 0.015, -0.015), scale="none")
        legend = [LegendEntry("Jaccard")]
        for upper_limit, word in reversed(READINGS):
            legend.append(LegendEntry(word.capitalize(), style.trust(min(upper_limit, 1) - 0.01)))
        if any(np.isnan(stack.rated[1:]).any() for stack in self.stacks):
            legend.append(LegendEntry("Not rated", style.trust(np.nan)))
        if any(UNGROUPED in stack.order for stack in self.stacks):
            legend.append(LegendEntry(NO_GROUP, neutral_grey(style)))
        self.legend = legend

    def draw(self, view: Viewport) -> Iterator[Layer]:
        if self.results.cut_k:
            yield chosen_k_band(view, self.results.cut_k, 0.36, self.style)
        for before, after in pairwise(self.stacks):
            yield from self._draw_ribbons(view, before, after)
        for stack in self.stacks:
            yield from self._draw_blocks(view, stack)

    def _colour(self, stack: Stack, label: int) -> str:
        return neutral_grey(self.style) if label == UNGROUPED else self.style.trust(stack.rated[label])

    def _draw_blocks(self, view: Viewport, stack: Stack) -> Iterator[Layer]:
        style = self.style
        left = view.x(stack.k - HALF_WIDTH)
        right = view.x(stack.k + HALF_WIDTH)
        for label in sorted(stack.order):
            top = view.y(stack.tops[label])
            bottom = view.y(stack.tops[label] + stack.heights[label])
            colour = self._colour(stack, label)
            yield Boxes(quads(left, top, right, max(bottom, top + style.line)), colour)
            has_room = bottom - top >= style.em and right - left >= 0.9 * style.measure(str(label))
            if has_room and label != UNGROUPED:
                yield Text(view.x(stack.k), (top + bottom) / 2, str(label), legible_on(colour))

    def _draw_ribbons(self, view: Viewport, before: Stack, after: Stack) -> Iterator[Layer]:
        along = np.linspace(0, 1, 12)
        eased = along**2 * (3 - 2 * along)
        x = view.x(before.k + HALF_WIDTH + along * (after.k - before.k - 2 * HALF_WIDTH))
        arriving_at = after.tops.copy()
        for source in before.order:
            leaving_at = before.tops[source]
            counts = np.bincount(after.labels[before.labels == source], minlength=len(after.tops))
            for target in after.order:
                if counts[target] == 0:
                    continue
                height = counts[target] / len(before.labels)
                top = leaving_at + (arriving_at[target] - leaving_at) * eased
                fill = translucent(self._colour(after, target), 0.4)
                yield Curve(np.append(x, x[::-1]), view.y(np.append(top, top[::-1] + height)), fill=fill)
                leaving_at += height
                arriving_at[target] += height

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        k, depth = view.value_at(x, y)
        stack = min(self.stacks, key=lambda stack: abs(k - stack.k))
        if abs(k - stack.k) > HALF_WIDTH:
            return None
        for label in stack.order:
            if 0 <= depth - stack.tops[label] <= stack.heights[label]:
                return self._pick_block(stack, label)
        return None

    def _pick_block(self, stack: Stack, label: int) -> Pick:
        keys = self.results.keys[stack.labels == label]
        size = count_clustered(self.results, len(keys))
        if label == UNGROUPED:
            return Pick(f"K = {stack.k}, {NO_GROUP.lower()}: {size}", keys)
        jaccard = stack.jaccards[label]
        return Pick(f"K = {stack.k}, cluster {label}: {size}\nJaccard {jaccard:.2f}, {stack.readings[label]}", keys)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        """Draw a bar beside each block, as long as its share of the selection."""
        chosen = np.isin(self.results.keys, selected)
        for stack in self.stacks:
            heights = np.bincount(stack.labels, chosen) / len(chosen)
            tops = view.y(stack.tops)
            bottoms = np.maximum(view.y(stack.tops + heights), tops + 2)
            right = view.x(stack.k - HALF_WIDTH)
            yield Boxes(quads(right - 0.3 * self.style.em, tops, right, bottoms)[heights > 0], self.style.ink)


FLOW = Figure(
    title="Flow of clusters",
    build=Flow,
    caption="How the clusters split as K grows, around the K in use. Height is size; colour, stability.",
    needs=(STABILITY,),
    report_height=70,
)
