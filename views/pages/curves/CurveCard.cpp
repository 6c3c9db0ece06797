#include "views/pages/curves/CurveCard.h"

#include "views/common/Elision.h"
#include "views/common/GlyphButton.h"
#include "views/common/Widgets.h"
#include "views/pages/curves/DeriveDialog.h"
#include "views/pages/curves/StepSlider.h"
#include "views/pages/curves/TagPicker.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/lines/CurvePainter.h"

#include <QPainter>

namespace tensorscope {

CurveCard::CurveCard(PageState& state, const Card& card)
    : CardFrame(state, card)
{
    m_plot->setAccessibleName(tr("Chart of %1").arg(card.title()));
    m_plot->setOverlay(std::bind_front(&CurveCard::paintOverlay, this));
    m_plot->onOutdated = [this] { request(); };
    body().addWidget(m_plot, 1);
    body().addWidget(m_table);
    if (card.kind == SeriesKind::PrCurve) {
        m_slider = new StepSlider(state, card);
        body().addSpacing(4);
        body().addWidget(m_slider);
    } else if (card.kind == SeriesKind::Scalar) {
        m_log = new GlyphButton(GlyphButton::Glyph::Log, tr("Log y in this chart"));
        addToHeading(m_log);
        connect(m_log, &GlyphButton::clicked, this, [&state, id = card.id] {
            state.edit([&](CurveSpec& spec) { toggleItem(spec.otherScale, id); });
        });
    }

    PlotGestures* gestures = addZoomGestures(m_plot, true);
    connect(gestures, &PlotGestures::hovered, this, &CurveCard::hoverAt);
    connect(gestures, &PlotGestures::left, this, [this] { hoverAt(std::nullopt); });
    connect(gestures, &PlotGestures::zoomed, this, [this](const ZoomGesture& gesture) {
        if (gesture.kind == ZoomGesture::Kind::Pan)
            hoverAt(std::nullopt);
    });
    connect(gestures, &PlotGestures::clicked, this, [this](QPointF position) {
        if (const auto pick = pickUnder(position))
            choose(*pick);
    });
    connect(m_table, &ReadoutTable::pointChosen, this, [this](std::size_t curve, std::size_t position) {
        choose({curve, position});
    });
    connect(m_table, &ReadoutTable::curveHovered, this, [this](std::optional<std::size_t> curve) {
        if (std::exchange(m_overlay.highlighted, curve) == curve)
            return;
        m_table->highlight(curve);
        m_plot->update();
    });
    connect(&state, &PageState::hoverChanged, this, &CurveCard::followPointerAndCursor);
}

CurveCard::~CurveCard()
{
    // The table holds the picture too, and must not be the last to.
    delete m_table;
    state().view.activity.discard(std::move(m_picture));
    state().view.activity.discard(std::move(m_source));
}

void CurveCard::refreshBody()
{
    const ChartSpec spec = state().spec.chartFor(card());
    if (m_log)
        m_log->setChecked(spec.options.isLogY);
    if (m_slider)
        m_slider->refresh();
    if (std::exchange(m_reversedTags, state().spec.reversedTags) != state().spec.reversedTags && m_picture)
        m_table->setPicture(m_picture, m_reversedTags);
    m_table->setVisible(height() >= 220);
    m_table->setMostRows(std::clamp((height() - 150) / 48, 2, 10));

    // While a slow drawing is under way, the old one is stretched to where the axes are going.
    if (m_picture && m_feed.isRunning() && spec.options == m_feed.request()->spec.options
        && spec.zoom != m_feed.request()->spec.zoom)
        showAxes();
    request();
    followPointerAndCursor();
}

void CurveCard::request()
{
    // The first picture is drawn for the room that most charts have.
    const QRectF area = m_picture ? m_plot->area() : layOut(figureOf({}), m_plot->rect()).panels.front().area;
    Request next{state().runs, state().spec.chartFor(card()), area.size(), devicePixelRatioF(),
                 &Theme::of(this)};
    if (card().kind == SeriesKind::PrCurve)
        next.spec.step = state().cursor(card());
    if (!isVisible() || next.area.isEmpty())
        return;
    // Only a drag or a growing log waits for its turn.
    if (m_feed.request() && next.spec.options != m_feed.request()->spec.options)
        m_feed.forget();

    auto draw = [source = m_source, kind = card().kind, next](const Task& task) {
        const ChartCurves curves = source->curves(*next.runs, kind, next.spec, task);
        const int columns = int(next.area.width() * next.pixelRatio);
        const auto picture =
            std::make_shared<const ChartPicture>(chartPicture(curves, next.spec, columns, task));
        return Drawing{picture, renderCurves(*picture, next.area, next.pixelRatio, *next.theme, task)};
    };
    m_feed.want(next, std::move(draw), [this, zoom = next.spec.zoom](Result<Drawing> drawing) {
        m_drawnZoom = zoom;
        if (accept(drawing))
            display(std::move(*drawing));
        request();
    });
}

void CurveCard::display(Drawing drawing)
{
    std::shared_ptr<const ChartPicture> previous = std::exchange(m_picture, std::move(drawing.picture));
    m_image = std::move(drawing.image);
    m_overlay.pick.reset();
    m_overlay.highlighted.reset();
    m_table->setPicture(m_picture, m_reversedTags);
    state().view.activity.discard(std::move(previous));
    const QStringList formulas = m_feed.request() ? m_feed.request()->spec.derived : QStringList();
    setNotes(m_picture->curves.empty() && m_picture->notes.isEmpty()
                 ? QStringList(tr("None of the shown runs has this"))
                 : formulas + m_picture->notes);
    layout()->activate();
    showAxes();
    if (m_pointer)
        hoverAt(m_pointer);
}

void CurveCard::showAxes()
{
    Panel panel = chartPanel(*m_picture, false);
    panel.paint = [this](QPainter& painter, const QRectF& area, const Theme&) {
        paintContent(painter, area);
    };
    const ChartSpec spec = state().spec.chartFor(card());
    if (spec.options.isLogX == m_picture->x.isLog() && spec.options.isLogY == m_picture->y.isLog()
        && spec.zoom != m_drawnZoom) {
        panel.x.scale = ValueScale(spec.zoom.x.value_or(m_picture->x.range()), m_picture->x.kind());
        panel.y.scale = ValueScale(spec.zoom.y.value_or(m_picture->y.range()), m_picture->y.kind());
    }
    m_plot->setFigure(figureOf(std::move(panel)));
}

void CurveCard::paintContent(QPainter& painter, const QRectF& area) const
{
    const QRectF target(m_plot->placeOf(m_picture->x.range().low, m_picture->y.range().high),
                        m_plot->placeOf(m_picture->x.range().high, m_picture->y.range().low));
    painter.setClipRect(area);
    if (target.width() < 100 * area.width() && target.height() < 100 * area.height())
        painter.drawImage(target, m_image);
}

void CurveCard::paintOverlay(QPainter& painter, const QRectF& area, const Theme& theme) const
{
    const Panel& axes = m_plot->figure().panels.front();
    if (axes.x.scale == m_picture->x && axes.y.scale == m_picture->y)
        m_overlay.paint(painter, area, *m_picture, theme);
}

std::optional<Pick> CurveCard::pickUnder(QPointF position) const
{
    const QRectF area = m_plot->area();
    if (!m_picture || !area.adjusted(-4, -4, 4, 4).contains(position))
        return std::nullopt;
    return pickAt(*m_picture, area.size(), position - area.topLeft());
}

void CurveCard::hoverAt(std::optional<QPointF> position)
{
    m_pointer = position;
    const std::optional<Pick> pick = position ? pickUnder(*position) : std::nullopt;
    if (std::exchange(m_overlay.pick, pick) == pick && pick)
        return;
    m_overlay.highlighted = pick ? std::optional(pick->curve) : std::nullopt;
    m_overlay.hoveredStep.reset();
    if (pick && card().kind != SeriesKind::PrCurve)
        m_overlay.hoveredStep = m_picture->curves[pick->curve].curve->series.stepAt(pick->position);
    state().view.showReadout(pick ? describePick(*m_picture, *pick).join("   ") : QString());
    state().hover(state().spec.isUnlinked ? std::nullopt : m_overlay.hoveredStep);
    m_table->highlight(m_overlay.highlighted);
    m_table->setStep(m_overlay.hoveredStep ? m_overlay.hoveredStep : m_overlay.cursor);
    m_plot->update();
}

void CurveCard::followPointerAndCursor()
{
    const std::optional<Step> hovered = m_overlay.pick ? m_overlay.hoveredStep : state().hoveredStep();
    if (hovered == m_overlay.hoveredStep && state().cursor(card()) == m_overlay.cursor)
        return;
    m_overlay.hoveredStep = hovered;
    m_overlay.cursor = state().cursor(card());
    m_table->setStep(hovered ? hovered : m_overlay.cursor);
    m_plot->update();
}

void CurveCard::choose(const Pick& pick)
{
    const DrawnCurve& drawn = m_picture->curves[pick.curve];
    state().touch(card().id);
    state().pick(card(), drawn.runs.front(), drawn.curve->series.stepAt(pick.position));
}

void CurveCard::fillMenu(QMenu& menu, std::optional<QPoint> position)
{
    if (const auto pick = position ? pickUnder(m_plot->mapFrom(this, *position)) : std::nullopt) {
        const DrawnCurve& drawn = m_picture->curves[pick->curve];
        const Step step = drawn.curve->series.stepAt(pick->position);
        menu.addAction(tr("What changed here?"), this,
                       [this, run = drawn.runs.front(), tag = state().loggedTagOf(drawn.tag), step] {
                           state().view.explainChange(run, tag, step);
                       });
        addRunEntries(menu, drawn);
    } else if (const auto curve = position ? m_table->curveAt(m_table->viewport()->mapFrom(this, *position))
                                           : std::nullopt) {
        addRunEntries(menu, m_picture->curves[*curve]);
    }
    menu.addSeparator();
    if (card().kind == SeriesKind::Scalar)
        addTagEntries(menu);
}

void CurveCard::addRunEntries(QMenu& menu, const ChartCurve& curve)
{
    const QString name = plainMenuText(elidedAmong(
        state().index->runLabels, curve.runName == "." ? curve.label : curve.runName, font(), 260));
    menu.addAction(tr("Show only %1").arg(name), this, [this, runs = curve.runs] { state().showOnly(runs); });
    menu.addAction(tr("Hide %1").arg(name), this, [this, runs = curve.runs] {
        state().view.session.edit(
            [&](Workspace& workspace) { workspace.hiddenRuns.insert(runs.begin(), runs.end()); });
    });
}

void CurveCard::addDerivingEntries(QMenu& menu, const QString& tag)
{
    // The card may go while its dialog is open.
    const auto addAsking = [&](const QString& text, bool isEditing) {
        menu.addAction(text, this, [this, tag, isEditing] {
            askForDerivation(state(), *parentWidget(), tag, isEditing);
        });
    };
    addAsking(tr("Derive a curve…"), false);
    if (state().loggedTagOf(tag) == tag)
        return;
    addAsking(tr("Change the formula…"), true);
    menu.addAction(tr("Remove this derived curve"), this, [this, tag] {
        if (const Result<void> removed = removeDerivation(state(), tag); !removed)
            state().view.showMessage(removed.error().cause());
    });
}

void CurveCard::addTagEntries(QMenu& menu)
{
    const QStringList own = card().tags + card().rightTags;
    const auto addTag = [this, own](bool isOnRight) {
        QStringList others = state().index->scalarTags();
        others.removeIf([&](const QString& tag) { return own.contains(tag); });
        pickTag(*this, others, [this, isOnRight](const QString& tag) {
            QString id;
            state().edit([&](CurveSpec& spec) {
                id = spec.combine(card(), tag, isOnRight);
                if (isMaximised())
                    spec.maximised = id;
            });
            state().wanted = id;
        });
    };
    menu.addAction(tr("Add a tag…"), this, [addTag] { addTag(false); });
    menu.addAction(tr("Add a tag on a second y axis…"), this, [addTag] { addTag(true); });

    const auto addEdit = [&](const QString& text, const std::function<void(CurveSpec&)>& change) {
        menu.addAction(text, this, [this, change] { state().edit(change); });
    };
    if (!card().isCombined()) {
        const QString& tag = own.front();
        const bool isHigher = isHigherBetter(tag, m_picture ? m_picture->trendOf(tag) : 0, m_reversedTags);
        addEdit(isHigher ? tr("Take the lowest as best") : tr("Take the highest as best"),
                [tag](CurveSpec& spec) { toggleItem(spec.reversedTags, tag); });
        return addDerivingEntries(menu, tag);
    }
    for (const QString& tag : own)
        addEdit(tr("Remove %1").arg(plainMenuText(tag)),
                [id = card().id, tag](CurveSpec& spec) { spec.separate(id, tag); });
    addEdit(tr("Close this chart"), [id = card().id, own](CurveSpec& spec) {
        for (const QString& tag : own)
            spec.separate(id, tag);
    });
}

} // namespace tensorscope
