"""Units of concentration."""

# The share of the whole that 1 of each unit stands for.
FRACTIONS = {"wt%": 1e-2, "ppm": 1e-6, "ppb": 1e-9}
