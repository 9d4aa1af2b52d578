"""Which K to suggest, for a method that takes one."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..engine.cloud import Band
from ..engine.stability import NEAR_THE_BEST, Stability, StabilityAtK
from .artefacts import Artefact, followed_by


@dataclass(frozen=True, eq=False)
class Suggestion:
    """What the stability of each K, the clouds and the artefacts say together. Every view of them reads this."""

    k: int | None  # None if no K deserves it, or if the method chooses for itself
    k_to_show: int  # the same or, where there is none, the most stable
    supported: list[int] | None  # the K that are more stable than in a cloud; None until that is known
    followed: Mapping[int, Artefact]  # by each K whose clusters follow one

    @classmethod
    def of(cls, stability: Stability, band: Band | None, artefacts: tuple[Artefact, ...], max_k: int) -> "Suggestion":
        """Take the largest supported K that is nearly as stable as the best supported one, and follows no artefact.

        Without a `band`, every K is taken as supported. One beyond `max_k` was tested only because the user chose it.
        """
        followed = {}
        for at_k in stability.by_k:
            if artefact := followed_by(at_k.labels, artefacts):
                followed[at_k.k] = artefact
        supported = None
        if band:
            supported = [at_k.k for at_k in stability.by_k if band.is_beaten(at_k.k, at_k.ari)]

        tried = [at_k for at_k in stability.by_k if at_k.k <= max_k] or list(stability.by_k)
        false_splits = [at_k for at_k in tried if at_k.k in followed]
        candidates = [at_k.k for at_k in tried if not any(_rests_on(at_k, split) for split in false_splits)]
        if supported is not None:
            candidates = [k for k in candidates if k in supported]
        if not candidates or stability.own:
            most_stable = stability.most_stable([at_k.k for at_k in tried])
            return cls(k=None, k_to_show=most_stable, supported=supported, followed=followed)
        k = stability.most_stable(candidates)
        return cls(k=k, k_to_show=k, supported=supported, followed=followed)

    def is_unsupported(self, k: int) -> bool:
        """Say whether a cloud is known to do as well at this K."""
        return self.supported is not None and k not in self.supported

    def doubts(self, k: int) -> bool:
        """Say whether stability at this K is known to be no sign of groups."""
        return self.is_unsupported(k) or k in self.followed


def _rests_on(at_k: StabilityAtK, false_split: StabilityAtK) -> bool:
    """A finer and less stable partition beats the clouds only by the false split that it holds."""
    if at_k.k > false_split.k:
        return at_k.ari < false_split.ari - NEAR_THE_BEST
    return at_k is false_split
