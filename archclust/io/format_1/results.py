"""The results of a format-1 project, which had a field for each study and did not say what had computed them."""

from collections.abc import Callable
from typing import Any

import numpy as np

ONLY_RELEASE = "0.1.0"  # that wrote format 1


def upgrade(content: dict[str, Any], read_member: Callable[[str], np.ndarray]) -> None:
    ks = [analysis["recipe"]["k"] for analysis in content["project"]["analyses"]]
    content["results"] = [_as_list(saved, k, read_member) for saved, k in zip(content["results"], ks, strict=True)]


def _as_list(saved: dict[str, Any], k: int | None, read_member: Callable[[str], np.ndarray]) -> list[dict[str, Any]]:
    _upgrade_stability(saved["stability"], read_member)
    if saved["comparison"] is not None:
        _upgrade_stability(saved["comparison"]["stability"], read_member)
    by_k = saved.pop("by_k")
    comparison = {"comparison": saved.pop("comparison")}
    results = _entries(saved, k=None) + _entries(comparison, k)
    for outcomes in by_k:
        labels = read_member(outcomes["partition"]["labels"])
        results += _entries(outcomes, k=int(labels.max()))
    return results


def _upgrade_stability(stability: dict[str, Any] | None, read_member: Callable[[str], np.ndarray]) -> None:
    if stability is not None:
        stability["by_k"] = stability.pop("levels")
        stability["own"] = None
        for at_k in stability["by_k"]:
            labels, sizes = np.unique(read_member(at_k["labels"]), return_counts=True)
            at_k["lone"] = labels[sizes == 1].tolist()


def _entries(outcomes: dict[str, Any], k: int | None) -> list[dict[str, Any]]:
    return [
        {"stage": stage, "k": k, "computed_by": ONLY_RELEASE, "outcome": outcome}
        for stage, outcome in outcomes.items()
        if outcome is not None
    ]
