"""The choices by which finds are sourced."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MembershipRecipe:
    transform: tuple[str, ...] = ("log10",)
    components: int = 0  # 0 leaves the number to the program
