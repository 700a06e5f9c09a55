"""The frame that the explorers share: a picture beside its controls, and a still of it."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from perceptron_lib.explore.canvas import WIDTH
from perceptron_lib.plot.picture import Drawing
from perceptron_lib.plot.style import DARK_THEME

_WIDGET = "application/vnd.jupyter.widget-view+json"
_LOOK = f"""{DARK_THEME}
.pl-row {{display:flex;flex-flow:row wrap;gap:4px 20px;align-items:flex-start}}
.pl-live, .pl-still {{max-width:900px}}
.pl-row > .pl-left {{flex:0 1 {WIDTH}px;min-width:0;margin:0}}
.pl-row > .pl-right {{flex:1 1 300px;min-width:0}}
.pl-left svg {{display:block;max-width:100%;height:auto}}
.pl-live .widget-html, .pl-live .widget-html-content {{line-height:1.45;min-width:0}}
.pl-live .jupyter-button:focus-visible, .pl-live .noUi-handle:focus-visible
  {{outline:2px solid var(--jp-brand-color1,#1976d2) !important;outline-offset:1px}}
.pl-live .noUi-handle {{background:var(--jp-brand-color1,#1976d2) !important;border:0 !important}}
.pl-live .widget-toggle-buttons {{display:flex;flex:0 0 auto}}
.pl-live .widget-toggle-buttons > label {{text-align:right;margin-right:8px;flex:none}}
.pl-settings {{border-bottom:1px solid #8886;padding-bottom:8px;margin-bottom:8px}}
.pl-live .widget-toggle-buttons > div {{display:flex;flex-wrap:wrap;flex:1}}
.pl-live .widget-toggle-button {{width:auto;flex:1 1 auto;padding:0 6px;margin:1px}}
.pl-live .widget-toggle-button.mod-active
  {{background:var(--md-blue-700,#1976d2);color:white;box-shadow:none}}
.pl-words {{font-size:14px;font-variant-numeric:tabular-nums}}
.pl-words table {{width:100%;border-collapse:collapse;table-layout:fixed;line-height:1.25}}
.pl-words th {{border-bottom:1px solid #8888}}
.pl-words th:first-child {{width:32%}}
.pl-words th:last-child {{width:22%}}
.pl-words th, .pl-words td {{padding:.1em .5em !important}}
.pl-words svg {{display:block;max-width:100%;height:auto}}
.pl-stage span {{opacity:.7;margin-left:.8em}}
.pl-stage {{border-left:3px solid #8886;padding:1px 0 1px 10px;margin:7px 0}}
.pl-stage.pl-changed {{border-color:#e69f00}}
"""
# Beside a still, JupyterLab's complaint that the widget has lost its kernel is only noise. And the
# still waits a moment before it shows there, so that it does not flash while the widget loads.
_STILL_LOOK = """
.jp-OutputArea-child:has(.pl-still) + .jp-OutputArea-child:not(:has(.pl-live)) {display:none}
.lm-Widget .pl-still {animation:pl-wait 1s step-end}
@keyframes pl-wait {from {visibility:hidden}}
"""


class Explorer:
    """Shows itself as two outputs: a still, and a widget that hides the still while it lives."""

    def __init__(self, controls: Sequence[widgets.Widget], above: Sequence[widgets.Widget] = ()):
        self.picture = widgets.HTML().add_class("pl-left")
        # A long table scrolls in this box, which outlasts each redraw and so keeps its place.
        self.words = widgets.HTML(layout={"max_height": "480px", "overflow": "auto"})
        self.words.add_class("pl-words")
        beside = widgets.VBox([*controls, self.words]).add_class("pl-right")
        self._name = f"pl-still-{self.picture.model_id}"
        hidden = f".{self._name}, .jp-OutputArea-child:has(.{self._name}) {{display:none}}"
        look = widgets.HTML(f"<style>{_LOOK}{hidden}</style>", layout={"display": "none"})
        row = widgets.Box([self.picture, beside]).add_class("pl-row")
        self.widget = widgets.VBox([look, *above, row]).add_class("pl-live")

    def view(self) -> tuple[Drawing, str]:
        """The picture, and the HTML beside it, for the controls as they stand."""
        raise NotImplementedError

    def still(self) -> tuple[Drawing, str]:
        """The same, for a reader who has no kernel."""
        return self.view()

    def redraw(self, _change: object = None) -> None:
        drawing, words = self.view()
        self.picture.value, self.words.value = drawing.svg, words

    def __repr__(self) -> str:
        return repr(self.view()[0])

    def _ipython_display_(self) -> None:
        drawing, words = self.still()
        still = (
            f'<div class="pl-still {self._name}"><div class="pl-row">'
            f'<div class="pl-left">{drawing._repr_html_()}</div>'
            f'<div class="pl-right pl-words">{words}</div></div>'
            "<p><em>A still picture. Run this cell in JupyterLab to get the controls.</em></p>"
            f"</div><style>{_LOOK}{_STILL_LOOK}</style>"
        )
        display({"text/html": still, "text/plain": repr(drawing)}, raw=True)
        display({_WIDGET: self.widget._repr_mimebundle_()[_WIDGET], "text/plain": ""}, raw=True)


def control(kind: type, name: str, indent: int = 56, **options: Any) -> Any:
    """A labelled widget that fills its row.

    Choices are `ToggleButtons`: in a dropdown, JupyterLab takes ↓ and letters as its own shortcuts.
    """
    look = {"style": {"description_width": f"{indent}px"}, "layout": {"width": "auto"}}
    return kind(description=name, **look, **options)
