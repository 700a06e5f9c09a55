"""The colours and marks that every picture shares, drawn on white."""

INK = "#1f2933"
MUTED = "#5f6b7a"
FAINT = "#d5dae1"
WRONG = "#c2185b"
ACCENT = "#00795b"
HALO, HALO_EDGE = "#ffd966", "#9a6b00"

# Indexed by class. Orange and blue stay apart for colour-blind readers, and the shapes differ too.
COLOURS = ("#c85f00", "#0072b2")
SHADES = ("#fdf0e0", "#e2f0fa")
MARKERS = ("o", "^")

SERIES = (COLOURS[1], COLOURS[0], ACCENT, WRONG, "#6a4fc2", MUTED)

# A dark theme turns the lightness of a picture over and keeps its hues.
DARK_THEME = '[data-jp-theme-light="false"] .pl-picture{filter:invert(.933) hue-rotate(180deg)}'
