"""A scene on the screen: drawn once into a pixmap, zoomed by its scroll bars, and asked about the pointer."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from archclust.figures.layers import Curve
from archclust.figures.layout import compose, viewport
from archclust.figures.scene import Scene, Span, Viewport, Zoom
from archclust.figures.style import SELECTED, translucent
from archclust.model.arrays import Floats

from ..presenter import ProjectPresenter, selection_mode
from ..theme import em, screen_style
from ..widgets import tip
from .painting import paint, paint_picture, qcolour

PAGE = 1000  # steps of a scroll bar in one screenful
MOST_ZOOM = 2000
ZOOM_STEP = 1.6


class Canvas(QAbstractScrollArea):
    chosen = Signal(object)  # the `choice` of a pick

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(em(8), em(4))
        self.viewport().setMouseTracking(True)
        self.presenter, self.message, self.factor = presenter, "", 1.0
        self.scene: Scene | None = None
        self.view: Viewport | None = None
        self._plain = self._marked = QPixmap()
        self._trail: list[QPointF] = []
        self._cut_drag: object | None = None
        self._panned_from: QPointF | None = None
        presenter.selected.connect(self._mark_later)

    def show_scene(self, scene: Scene | None, message: str = "") -> None:
        before, self.scene, self.message = self.scene, scene, message
        if not scene or not before or (scene.x.span, scene.y.span) != (before.x.span, before.y.span):
            self._set_factor(1)
        self._draw()

    @property
    def zooms(self) -> bool:
        return bool(self.scene and (self.scene.x.zooms or self.scene.y.zooms))

    def zoom(self) -> Zoom:
        if not self.scene or self.factor == 1:
            return None
        whole = viewport(self.scene, self.viewport().width(), self.viewport().height())
        xs = self._part(whole.xs, self.horizontalScrollBar().value()) if self.scene.x.zooms else whole.xs
        ys = self._part(whole.ys[::-1], self.verticalScrollBar().value())[::-1] if self.scene.y.zooms else whole.ys
        return xs, ys

    def zoom_by(self, times: float, about: QPointF | None = None) -> None:
        if not self.view or not self.zooms:
            return
        view, bars, before = self.view, (self.horizontalScrollBar(), self.verticalScrollBar()), self.factor
        shares = ((about.x() - view.left) / view.width, (about.y() - view.top) / view.height) if about else (0.5, 0.5)
        held = [bar.value() + PAGE * share for bar, share in zip(bars, np.clip(shares, 0, 1))]
        most = max(self.scene.rows / 4, 1) if self.scene and self.scene.rows else MOST_ZOOM
        self._set_factor(float(np.clip(before * times, 1, most)))
        for bar, place, share in zip(bars, held, np.clip(shares, 0, 1)):
            bar.setValue(round(place * self.factor / before - PAGE * share))
        self.presenter.later(self._draw)

    def paintEvent(self, event: QEvent) -> None:
        style, area = screen_style(), self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, qcolour(style.paper))
            if not self.scene:
                painter.setPen(qcolour(style.soft))
                wrapped = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(area.adjusted(em(1), 0, -em(1), 0), wrapped, self.message)
                return
            painter.drawPixmap(0, 0, self._marked)
            if self._is_sweeping():
                x, y = self._outline().T
                paint(
                    painter,
                    [Curve(np.append(x, x[0]), np.append(y, y[0]), style.ink, 1, translucent(SELECTED, 0.2))],
                    style,
                )
            if self.presenter.is_behind:
                painter.fillRect(area, qcolour(translucent(style.paper, 0.7)))

    def resizeEvent(self, event: QEvent) -> None:
        self.presenter.later(self._draw)

    def showEvent(self, event: QEvent) -> None:
        self._mark_later()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.presenter.later(self._draw)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.zooms:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() - event.angleDelta().y() - event.angleDelta().x())
        else:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        times = {"+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, "0": 0}.get(event.text())
        super().keyPressEvent(event) if times is None else self.zoom_by(times)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton:
            self._panned_from = event.position()
        elif event.button() == Qt.MouseButton.LeftButton and self._is_on_cut(event.position()):
            self._cut_drag = object()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._trail = [event.position()]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if not self.scene or not self.view:
            return
        if self._panned_from:
            moved, self._panned_from = (at - self._panned_from) * PAGE, at
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - round(moved.x() / self.view.width))
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - round(moved.y() / self.view.height))
        elif self._cut_drag:
            self.presenter.choose_k(self.scene.k_at(self.view.value_at(at.x(), at.y())[0]), self._cut_drag)
        elif self._trail:
            self._trail.append(at)
            self.viewport().update()
        else:
            self._hover(self.scene, self.view, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scene, view, mode, at = self.scene, self.view, selection_mode(event.modifiers()), event.position()
        outline, clicked = self._outline() if self._is_sweeping() else None, bool(self._trail)
        self._trail, self._cut_drag, self._panned_from = [], None, None
        self.viewport().update()
        if not scene or not view or not clicked:
            return
        if outline is not None:
            self.presenter.controller.select(scene.sweep(view, outline), mode)
        elif (pick := scene.pick(view, at.x(), at.y())) and pick.k:
            self.presenter.choose_k(pick.k)
        elif pick and pick.choice is not None:
            self.chosen.emit(pick.choice)
        else:
            self.presenter.controller.select(pick.keys if pick else [], mode)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(0)

    def _hover(self, scene: Scene, view: Viewport, event: QMouseEvent) -> None:
        at, shapes = event.position(), Qt.CursorShape
        pick, on_cut = scene.pick(view, at.x(), at.y()), self._is_on_cut(at)
        clickable = pick and (len(pick.keys) or pick.k or pick.choice is not None)
        self.viewport().setCursor(
            shapes.SplitHCursor if on_cut else shapes.PointingHandCursor if clickable else shapes.ArrowCursor
        )
        text = "Drag to choose the number of clusters" if on_cut else pick.tip if pick else ""
        QToolTip.showText(event.globalPosition().toPoint(), tip(text), self.viewport())

    def _is_on_cut(self, at: QPointF) -> bool:
        if not self.scene or not self.view or self.scene.handle is None:
            return False
        return bool(abs(at.x() - self.view.x(self.scene.handle)) <= em(2.2 if at.y() < self.view.top else 0.4))

    def _is_sweeping(self) -> bool:
        far = any((at - self._trail[0]).manhattanLength() > em(0.5) for at in self._trail)
        return bool(self.scene and self.scene.sweeps and far)

    def _outline(self) -> Floats:
        points = np.array([(at.x(), at.y()) for at in self._trail])
        if self.scene and self.scene.sweeps == "box":
            return np.column_stack([points[[0, -1, -1, 0], 0], points[[0, 0, -1, -1], 1]])
        return points[:: 1 + len(points) // 200]

    def _part(self, span: Span, value: int) -> Span:
        length = (span[1] - span[0]) / self.factor
        return span[0] + length * value / PAGE, span[0] + length * (value / PAGE + 1)

    def _set_factor(self, factor: float) -> None:
        self.factor = factor if factor > 1.02 else 1.0
        axes = (self.scene.x.zooms, self.scene.y.zooms) if self.scene else (False, False)
        for bar, zooms in zip((self.horizontalScrollBar(), self.verticalScrollBar()), axes):
            bar.setRange(0, int(PAGE * (self.factor - 1)) * zooms)
            bar.setPageStep(PAGE)
            bar.setSingleStep(PAGE // 10)

    def _draw(self) -> None:
        self.view, size, ratio = None, self.viewport().size(), self.devicePixelRatioF()
        if self.scene:
            picture = compose(self.scene, size.width(), size.height(), self.zoom())
            self.view, self._plain = picture.view, QPixmap(size * ratio)
            self._plain.setDevicePixelRatio(ratio)
            self._plain.fill(qcolour(self.scene.style.paper))
            with QPainter(self._plain) as painter:
                paint_picture(painter, picture, self.scene.style)
        self._mark()

    def _mark_later(self) -> None:
        if self.isVisible():
            self.presenter.later(self._mark)

    def _mark(self) -> None:
        self._marked, selection = self._plain, self.presenter.controller.selection
        if self.scene and self.view and len(selection):
            self._marked = self._plain.copy()
            with QPainter(self._marked) as painter:
                paint(painter, self.scene.highlight(self.view, selection), self.scene.style)
        self.viewport().update()
