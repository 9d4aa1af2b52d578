"""A scene in the window: drawn again for each size and zoom, and asked about the pointer."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip, QVBoxLayout

from archclust.controller.controller import Mode
from archclust.figures.layers import Curve, Layer
from archclust.figures.layout import compose, viewport
from archclust.figures.scene import Pick, Scene, Viewport, Zoom
from archclust.figures.style import SELECTED, translucent
from archclust.model.arrays import Floats

from ..presenter import ProjectPresenter, selection_mode
from ..theme import em, screen_style
from ..widgets import tip
from .painting import qcolour
from .picture_view import PictureView
from .zooming import ZOOM_STEP, Zoomer

WHEEL_TURN_FOR_A_STEP = 240  # eighths of a degree: two notches of a mouse's wheel
MOST_LASSO_CORNERS = 200


class Canvas(QAbstractScrollArea):
    """It takes the pointer and the keys itself, since the gestures also work in the margins, outside the ViewBox."""

    chosen = Signal(object)  # the `choice` of a pick

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__()
        self.presenter = presenter
        self.scene: Scene | None = None
        self.view: Viewport | None = None  # of the scene as it was last drawn
        self.message = ""  # shown where there is no scene
        self._trail: list[QPointF] = []  # where the pointer has been since the left button went down
        self._cut_drag: object | None = None  # one token for a whole drag of the cut, so that one Undo takes it back
        self._panned_from: QPointF | None = None

        self._picture = _FadingPictureView(presenter)
        self._picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._picture.setMinimumSize(1, 1)
        layout = QVBoxLayout(self.viewport())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._picture)
        self._picture.hide()
        self._zoomer = Zoomer(self._picture.box, self)

        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(em(8), em(4))
        self.viewport().setMouseTracking(True)
        self._picture.box.sigRangeChanged.connect(self._draw_later)
        presenter.selected.connect(self._highlight_later)

    def show_scene(self, scene: Scene | None, message: str = "") -> None:
        """Show a scene, or else the message. The zoom is kept if the axes are as they were."""
        before = self.scene
        self.scene = scene
        self.message = message
        if not scene or not before or (scene.x.span, scene.y.span) != (before.x.span, before.y.span):
            self.show_all()
        self._zoomer.set_limits(scene)
        self._draw()

    @property
    def zooms(self) -> bool:
        return self.scene is not None and (self.scene.x.zooms or self.scene.y.zooms)

    @property
    def is_drawn(self) -> bool:
        return self.view is not None and not self._picture.is_drawing

    def zoom(self) -> Zoom:
        """Return the spans that are in sight, or None if the whole scene is."""
        if not self.scene:
            return None
        return self._zoomer.zoom(viewport(self.scene, self.viewport().width(), self.viewport().height()))

    def zoom_by(self, times: float, about: QPointF | None = None) -> None:
        """Magnify about a place on the canvas, or about the middle of the plot."""
        self._zoomer.zoom_by(times, about)

    def show_all(self) -> None:
        self._zoomer.show_all()

    # Drawing

    def paintEvent(self, event: QEvent) -> None:
        """Write the message. While there is a scene, its picture covers this."""
        style = screen_style()
        area = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, qcolour(style.paper))
            painter.setPen(qcolour(style.soft))
            wrapped = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
            painter.drawText(area.adjusted(em(1), 0, -em(1), 0), wrapped, self.message)

    def resizeEvent(self, event: QEvent) -> None:
        self._draw_later()

    def showEvent(self, event: QEvent) -> None:
        self._highlight_later()

    def _draw_later(self) -> None:
        self.presenter.later(self._draw_when_free)

    def _draw_when_free(self) -> None:
        """Let a crowded picture be finished first, or none would be for as long as the user kept moving it."""
        if self._picture.is_drawing:
            self._draw_later()
        else:
            self._draw()

    def _draw(self) -> None:
        self.view = None
        if self.scene:
            picture = compose(self.scene, self.viewport().width(), self.viewport().height(), self.zoom())
            self.view = picture.view
            self._picture.show_picture(picture, self._highlight_layers(), self.scene.style)
        else:
            self.viewport().update()
        self._picture.setVisible(self.scene is not None)

    def _highlight_later(self) -> None:
        if self.isVisible():
            self.presenter.later(self._highlight)

    def _highlight(self) -> None:
        self._picture.show_highlight(self._highlight_layers(), screen_style())

    def _highlight_layers(self) -> list[Layer]:
        selection = self.presenter.controller.selection
        if not self.scene or not self.view or len(selection) == 0:
            return []
        return list(self.scene.highlight(self.view, selection))

    # The wheel and the keys. Qt itself gives the arrow keys to the scroll bars.

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if not self.zooms:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._zoomer.scroll_by(turn.x() + turn.y())  # with Shift, some systems report the turn as sideways
        else:
            self.zoom_by(ZOOM_STEP ** (turn.y() / WHEEL_TURN_FOR_A_STEP), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.text():
            case "+" | "=":
                self.zoom_by(ZOOM_STEP)
            case "-":
                self.zoom_by(1 / ZOOM_STEP)
            case "0":
                self.show_all()
            case _:
                super().keyPressEvent(event)

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton:
            self._panned_from = event.position()
        elif event.button() == Qt.MouseButton.LeftButton and self._is_on_cut(event.position()):
            self._cut_drag = object()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._trail = [event.position()]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.scene or not self.view:
            return
        at = event.position()
        if self._panned_from is not None:
            self._zoomer.drag(self._panned_from, at)
            self._panned_from = at
        elif self._cut_drag:
            height, _ = self.view.value_at(at.x(), at.y())
            self.presenter.choose_k(self.scene.k_at(height), self._cut_drag)
        elif self._trail:
            self._trail.append(at)
            self._picture.show_sweep(self._sweep_layers(), screen_style())
        else:
            self._hover(self.scene.pick(self.view, at.x(), at.y()), event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_selecting = bool(self._trail)
        outline = self._sweep_outline()
        self._trail = []
        self._cut_drag = None
        self._panned_from = None
        self._picture.show_sweep([], screen_style())
        if not self.scene or not self.view or not was_selecting:
            return
        at = event.position()
        mode = selection_mode(event.modifiers())
        if outline is None:
            self._click(self.scene.pick(self.view, at.x(), at.y()), mode)
        else:
            self.presenter.controller.select(self.scene.sweep(self.view, outline), mode)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_all()

    def _click(self, pick: Pick | None, mode: Mode) -> None:
        if pick is None:
            self.presenter.controller.select([], mode)
        elif pick.k:
            self.presenter.choose_k(pick.k)
        elif pick.choice is not None:
            self.chosen.emit(pick.choice)
        else:
            self.presenter.controller.select(pick.keys, mode)

    def _hover(self, pick: Pick | None, event: QMouseEvent) -> None:
        cursor = Qt.CursorShape.ArrowCursor
        words = ""
        if self._is_on_cut(event.position()):
            cursor = Qt.CursorShape.SplitHCursor
            words = "Drag to choose the number of clusters"
        elif pick:
            words = pick.tip
            if len(pick.keys) or pick.k or pick.choice is not None:
                cursor = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(cursor)
        QToolTip.showText(event.globalPosition().toPoint(), tip(words), self.viewport())

    def _is_on_cut(self, at: QPointF) -> bool:
        if not self.scene or not self.view or self.scene.handle is None:
            return False
        is_beside_its_label = at.y() < self.view.top
        reach = em(2.2) if is_beside_its_label else em(0.4)
        return bool(abs(at.x() - self.view.x(self.scene.handle)) <= reach)

    def _sweep_outline(self) -> Floats | None:
        """The corners of the box or lasso that is being drawn, or None while the gesture could still be a click."""
        has_travelled = any((at - self._trail[0]).manhattanLength() > em(0.5) for at in self._trail)
        if not self.scene or not self.scene.sweeps or not has_travelled:
            return None
        points = np.array([(at.x(), at.y()) for at in self._trail])
        if self.scene.sweeps == "lasso":
            return points[:: 1 + len(points) // MOST_LASSO_CORNERS]
        x0, y0 = points[0]
        x1, y1 = points[-1]
        return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])

    def _sweep_layers(self) -> list[Layer]:
        outline = self._sweep_outline()
        if outline is None:
            return []
        x, y = np.vstack([outline, outline[0]]).T
        return [Curve(x, y, screen_style().ink, width=1, fill=translucent(SELECTED, 0.2))]


class _FadingPictureView(PictureView):
    """Pale while the results that it shows are out of date."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter.later)
        self._presenter = presenter
        presenter.behind_changed.connect(self._repaint)

    def _repaint(self) -> None:
        self.viewport().update()

    def drawForeground(self, painter: QPainter, area: QRectF | QRect) -> None:
        if self._presenter.is_behind:
            painter.fillRect(area, qcolour(translucent(screen_style().paper, 0.7)))
