#include "views/pages/compare/drift/DriftView.h"

#include "model/core/Numbers.h"
#include "views/common/Widgets.h"
#include "views/pages/compare/drift/DriftFigure.h"

namespace tensorscope {
namespace {

/// The part of `view` between two fractions, moved and shrunk to lie within `whole`. Nothing if that is all
/// of it.
std::optional<Interval> zoomedRange(const Interval& view, double from, double to, const Interval& whole)
{
    const double size = std::max(1.0, (to - from) * view.size());
    if (size >= whole.size())
        return std::nullopt;
    const double low = std::clamp(view.at((from + to) / 2) - size / 2, whole.low, whole.high - size);
    return low < low + size ? std::optional(Interval{low, low + size}) : std::nullopt;
}

} // namespace

DriftView::DriftView(ViewContext& context)
    : m_context(context)
{
    setAccessibleName(tr("Drift map"));
    onOutdated = [this] { redraw(); };
    setOverlay(std::bind_front(&DriftView::paintOverlay, this));
    auto* gestures = new PlotGestures(this);
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) { hover(placeAt(position)); });
    connect(gestures, &PlotGestures::left, this, [this] { hover(std::nullopt); });
    connect(gestures, &PlotGestures::clicked, this, &DriftView::open);
    connect(gestures, &PlotGestures::zoomed, this, &DriftView::zoom);
}

void DriftView::follow(const RunAddress& run)
{
    const DriftRequest request{run, m_context.workspace().spec<CompareSpec>().rules.hidesOptimizer};
    if ((m_drift && run != m_drift->run) || (m_picture && run != m_picture->drift->run)) {
        m_drawJob.cancel();
        m_drift.reset();
        m_picture.reset();
    }

    using Shared = std::shared_ptr<const Drift>;
    const auto work = [request, snapshot = m_context.snapshot(), cache = m_cache](
                          const Task& task, const LatestJob::Publish<Shared>& publish) -> Shared {
        cache->prune();
        const auto progressed = [&](const Drift& soFar) { publish(std::make_shared<Drift>(soFar)); };
        return std::make_shared<Drift>(measureDrift(snapshot, request, *cache, task, progressed));
    };
    const auto done = [this](const Result<Shared>& drift) {
        m_drift = drift.value_or(nullptr);
        setProblems(drift ? m_drift->problems : std::vector{drift.error()});
        if (!drift) {
            m_drawJob.cancel();
            setPicture(nullptr);
        }
        redraw();
    };
    if (!m_measureFeed.wantInStages<Shared>({request, filesOf(*m_context.snapshot().findRun(run))}, work,
                                            done))
        redraw();
    else if (!m_picture)
        setPicture(nullptr, tr("Reading the checkpoints…"));
}

void DriftView::pause()
{
    if (m_measureFeed.isRunning())
        forget();
}

void DriftView::forget()
{
    m_drift.reset();
    m_measureFeed.forget();
}

void DriftView::setProblems(std::vector<Error> problems)
{
    if (std::exchange(m_problems, std::move(problems)) != m_problems)
        emit problemsChanged();
}

void DriftView::redraw()
{
    update();
    const RunPointer run = m_drift ? m_context.snapshot().findRun(m_drift->run) : nullptr;
    if (!run || !hasDrift(*run))
        return;
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const auto work = [drift = m_drift, spec, snapshot = m_context.snapshot(),
                       workspace = m_context.workspace(), style = FigureStyle{size(), devicePixelRatioF()},
                       theme = &Theme::of(this)](const Task& task) {
        const std::optional<DriftCurve> curve = driftCurve(snapshot, workspace, drift->run);
        return prepareDriftPicture({drift, curve, spec, style, theme}, task);
    };
    m_drawJob.start(work, [this](const Result<DriftPicturePointer>& picture) {
        setPicture(picture.value_or(nullptr), picture ? QString() : sentence(picture.error()));
    });
}

void DriftView::setPicture(DriftPicturePointer picture, const QString& message)
{
    if (!picture || !m_picture || picture->rows != m_picture->rows || picture->drift != m_picture->drift)
        m_hovered.reset();
    m_picture = std::move(picture);
    setFigure(m_picture ? driftFigure(m_picture, {size()}, Theme::of(this)) : Figure(), message);
}

QRectF DriftView::cellArea() const
{
    return m_picture ? area(figure().panels.size() - 1) : QRectF();
}

QRectF DriftView::cellRect(const QString& tensor, Step step) const
{
    for (std::size_t row = 0; m_picture && row < m_picture->rows.size(); ++row) {
        const std::vector<Step>& steps = m_picture->drift->steps;
        const auto end = std::find(steps.begin() + 1, steps.end(), step);
        if (m_picture->rowAt(row).name == tensor && end != steps.end())
            return driftCellRect(*m_picture, cellArea(), row, end - steps.begin() - 1);
    }
    return {};
}

std::optional<DriftView::Place> DriftView::placeAt(QPointF position) const
{
    const QRectF area = cellArea();
    if (!area.contains(position))
        return std::nullopt;
    const std::vector<Step>& steps = m_picture->drift->steps;
    const double step = m_picture->steps.at((position.x() - area.left()) / area.width());
    const auto end = std::lower_bound(steps.begin() + 1, steps.end() - 1, step,
                                      [](Step known, double wanted) { return double(known) < wanted; });
    const double row = m_picture->rowRange.at((position.y() - area.top()) / area.height());
    const std::size_t place = std::min(std::size_t(row), m_picture->rows.size() - 1);
    return Place{place, m_picture->rowAt(place).measuredColumn(end - steps.begin() - 1)};
}

void DriftView::hover(std::optional<Place> place)
{
    m_hovered = place;
    setCursor(place ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
    if (!place)
        return m_context.showReadout({});

    const Drift& drift = *m_picture->drift;
    const DriftRow& row = m_picture->rowAt(place->row);
    const DriftCell cell = row.cells[place->column];
    const Step from = cell.kind == DriftCell::Kind::Missing ? drift.steps[place->column] : cell.from;
    QString text = tr("%1   %2 to %3   %4")
                       .arg(row.label, stepText(from, drift.unit),
                            groupedText(drift.steps[place->column + 1]), driftKindText(cell.kind));
    if (cell.relativeL2.value_or(0) > 0)
        text += tr("   relative change %1").arg(roundedText(*cell.relativeL2, 6));
    m_context.showReadout(text);
}

void DriftView::open(QPointF position)
{
    const std::optional<Place> place = placeAt(position);
    if (!place)
        return;
    const DriftRow& row = m_picture->rowAt(place->row);
    const DriftCell cell = row.cells[place->column];
    if (cell.kind == DriftCell::Kind::Missing)
        return;
    const TensorAddress whole{row.address.source, row.address.run};
    const Sides sides{{whole, cell.from}, {whole, m_picture->drift->steps[place->column + 1]}};
    m_context.showReadout({});
    m_context.session.edit(
        [&](Workspace& workspace) { showComparison(workspace, m_context.snapshot(), sides, row.name); });
}

void DriftView::zoom(const ZoomGesture& gesture)
{
    if (!m_picture)
        return;
    const QRectF area = cellArea();
    const QRectF box = gesture.target(area);
    const Interval across{area.left(), area.right()};
    const Interval down{area.top(), area.bottom()};
    const Interval allSteps{double(m_picture->drift->steps.front()), double(m_picture->drift->steps.back())};
    const Interval allRows{0, double(m_picture->rows.size())};
    m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) {
        // From the spec, which a quick drag has moved on since the picture was made.
        spec.stepRange = zoomedRange(spec.stepRange.value_or(allSteps), across.fractionOf(box.left()),
                                     across.fractionOf(box.right()), allSteps);
        spec.rowRange = zoomedRange(spec.rowRange.value_or(allRows), down.fractionOf(box.top()),
                                    down.fractionOf(box.bottom()), allRows);
    });
}

void DriftView::paintOverlay(QPainter& painter, const QRectF& first, const Theme& theme) const
{
    const std::optional<Step> cursor =
        m_context.cursorFor({m_picture->drift->run.source, m_picture->drift->run.run});
    if (cursor && m_picture->steps.contains(double(*cursor))) {
        const double x = placeOf(double(*cursor), 0).x();
        painter.setPen(QPen(theme.text, 1, Qt::DashLine));
        painter.drawLine(QPointF(x, first.top()), QPointF(x, cellArea().bottom()));
    }
    if (m_hovered) {
        painter.setPen(QPen(theme.text, 2));
        painter.drawRect(driftCellRect(*m_picture, cellArea(), m_hovered->row, m_hovered->column));
    }
}

} // namespace tensorscope
