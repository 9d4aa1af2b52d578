"""Asking what a lab means by n.d."""

from PySide6.QtWidgets import QWidget

from .messages import ask_which


def ask_if_below(parent: QWidget, holder: str) -> bool:
    """Ask whether the n.d. in `holder`, such as "The clipboard", is below detection, or else missing."""
    question = f"{holder} holds “n.d.”, which labs use in two ways. What does it mean here?"
    return ask_which(parent, question, {True: "Not detected (below the limit)", False: "Not determined (missing)"})
