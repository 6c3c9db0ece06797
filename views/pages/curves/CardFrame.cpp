#include "views/pages/curves/CardFrame.h"

#include "views/common/Widgets.h"
#include "views/pages/curves/Zooming.h"
#include "views/plot/PlotGestures.h"

#include <QAbstractScrollArea>
#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>

namespace tensorscope {

CardFrame::CardFrame(PageState& state, Card card)
    : m_state(state)
    , m_card(std::move(card))
{
    setAccessibleName(m_card.title());
    QLabel* title = elidedHeading(m_card.title());
    title->setToolTip(plainTip(m_card.title()));
    title->setContentsMargins(6, 0, 4, 0);
    auto* more = new GlyphButton(GlyphButton::Glyph::Menu, tr("More"));
    m_heading = hbox({{title, 1}, m_pin, m_maximise, more});
    m_notes->setFont(figureFont(11));
    m_notes->setContentsMargins(6, 2, 4, 0);

    setLayout(vbox({m_heading, m_banner, {m_body, 1}, m_notes}, {6, 6, 6, 6}));
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    m_notes->hide();
    if (m_card.isCombined())
        m_pin->hide();

    connect(m_pin, &GlyphButton::clicked, this,
            [this] { m_state.edit([this](CurveSpec& spec) { toggleItem(spec.pinned, m_card.id); }); });
    connect(m_maximise, &GlyphButton::clicked, this, [this] {
        m_state.touch(m_card.id);
        m_state.edit([this](CurveSpec& spec) { spec.maximised = isMaximised() ? QString() : m_card.id; });
    });
    connect(more, &GlyphButton::clicked, this,
            [this, more] { showMenu(more->mapToGlobal(more->rect().bottomLeft()), {}); });
    connect(&state, &PageState::touchedChanged, this, qOverload<>(&QWidget::update));
}

void CardFrame::refresh()
{
    m_pin->setChecked(m_state.spec.pinned.contains(m_card.id));
    m_maximise->setChecked(isMaximised());
    refreshBody();
}

void CardFrame::addToHeading(QWidget* widget)
{
    m_heading->insertWidget(m_heading->indexOf(m_pin), widget);
}

void CardFrame::setNotes(const QStringList& notes)
{
    m_notes->setText(notes.mid(0, 20).join("    "));
    m_notes->setToolTip(plainTip(notes.join('\n')));
    m_notes->setVisible(!notes.isEmpty());
}

bool CardFrame::canPageScroll() const
{
    const auto* grid = qobject_cast<const QAbstractScrollArea*>(parentWidget()->parentWidget());
    return grid && grid->verticalScrollBar()->maximum() > 0;
}

PlotGestures* CardFrame::addGestures(QWidget* plot)
{
    auto* gestures = new PlotGestures(plot);
    gestures->setWheelTest([this, plot](Qt::KeyboardModifiers modifiers) {
        return modifiers.testFlag(Qt::ControlModifier) || plot->hasFocus() || !canPageScroll();
    });
    const auto touch = [this] { m_state.touch(m_card.id); };
    connect(gestures, &PlotGestures::clicked, this, touch);
    connect(gestures, &PlotGestures::zoomed, this, touch);
    connect(gestures, &PlotGestures::left, this, [this, plot] {
        // Once the pointer has left, the wheel is the page's again.
        plot->clearFocus();
        m_state.view.showReadout({});
    });
    return gestures;
}

PlotGestures* CardFrame::addZoomGestures(PlotWidget* plot, bool zoomsY)
{
    plot->setFocusPolicy(Qt::StrongFocus);
    PlotGestures* gestures = addGestures(plot);
    connect(gestures, &PlotGestures::zoomed, this, [this, plot, zoomsY](const ZoomGesture& gesture) {
        if (plot->figure().panels.empty())
            return;
        m_state.edit([&](CurveSpec& spec) {
            spec.setZoom(m_card, zoomedBy(gesture, spec.chartFor(m_card).zoom, plot->figure().panels.front(),
                                          plot->area(), zoomsY));
        });
    });
    return gestures;
}

Figure CardFrame::figureOf(Panel panel)
{
    panel.y.leastTickWidth = 38;
    return {.panels = {panel}, .padding = {0, 1, panel.right ? 2.0 : 16.0, 0}};
}

void CardFrame::showMenu(QPoint globalPosition, std::optional<QPoint> position)
{
    m_state.touch(m_card.id);
    QMenu* menu = popupMenu(this);
    fillMenu(*menu, position);
    menu->addSeparator();
    if (!m_state.view.workspace().hiddenRuns.empty())
        menu->addAction(tr("Show all runs"), this, [this] { m_state.showAllRuns(); });
    if (m_state.spec.chartFor(m_card).zoom != Zoom())
        menu->addAction(tr("Reset zoom"), this,
                        [this] { m_state.edit([this](CurveSpec& spec) { spec.setZoom(m_card, {}); }); });
    menu->addAction(isMaximised() ? tr("Back to all charts") : tr("Maximise"), m_maximise,
                    &GlyphButton::click);
    if (m_card.isExportable())
        menu->addAction(tr("Export…"), &m_state, m_state.view.exportFigures);
    menu->popup(globalPosition);
}

void CardFrame::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(m_state.touched() == m_card.id && !isMaximised() ? theme.accent : theme.border);
    painter.setBrush(theme.canvas);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
}

void CardFrame::mousePressEvent(QMouseEvent*)
{
    m_state.touch(m_card.id);
}

void CardFrame::contextMenuEvent(QContextMenuEvent* event)
{
    showMenu(event->globalPos(), mapFromGlobal(event->globalPos()));
}

} // namespace tensorscope
