"""How a check says that a project file holds something which the program would never have written."""


class Damage(ValueError):
    """Its text says what is wrong, as a clause."""


def require(holds: object, otherwise: str) -> None:
    """Raises Damage, with that clause, unless the condition holds."""
    if not holds:
        raise Damage(otherwise)
