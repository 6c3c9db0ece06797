#include "views/pages/compare/drift/DriftView.h"

#include "model/core/Numbers.h"
#include "views/common/Widgets.h"
#include "views/pages/compare/drift/DriftFigure.h"
#include "views/pages/compare/drift/RowLens.h"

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
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) { hover(position); });
    connect(gestures, &PlotGestures::left, this, [this] { hover(std::nullopt); });
    connect(gestures, &PlotGestures::clicked, this, &DriftView::open);
    connect(gestures, &PlotGestures::zoomed, this, &DriftView::zoom);
}

void DriftView::follow(const RunAddress& run)
{
    const auto request = DriftRequest::ofMap(run, m_context.workspace().spec<CompareSpec>().map);
    if (const auto& before = m_measureFeed.request(); !before || before->first != request) {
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

std::shared_ptr<const Drift> DriftView::measured(const DriftRequest& request) const
{
    const auto& own = m_measureFeed.request();
    return own && own->first == request && !m_measureFeed.isRunning() ? m_drift : nullptr;
}

void DriftView::pause()
{
    m_pointer.reset();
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
    if (!run || run->parts.empty())
        return;
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const auto work = [drift = m_drift, spec, snapshot = m_context.snapshot(),
                       workspace = m_context.workspace(), style = FigureStyle{size(), devicePixelRatioF()},
                       theme = &Theme::of(this)](const Task& task) {
        const std::optional<DriftCurve> curve = driftCurve(snapshot, workspace, drift->run);
        const std::optional<Step> step = cursorStep(snapshot, workspace, {drift->run.source, drift->run.run});
        return prepareDriftPicture({drift, curve, spec, step, style, theme}, task);
    };
    m_drawJob.start(work, [this](const Result<DriftPicturePointer>& picture) {
        // The rows that it lacks may yet come.
        if (picture || !m_measureFeed.isRunning())
            setPicture(picture.value_or(nullptr), picture ? QString() : sentence(picture.error()));
    });
}

void DriftView::setPicture(DriftPicturePointer picture, const QString& message)
{
    m_picture = std::move(picture);
    setFigure(m_picture ? driftFigure(m_picture, {size()}, Theme::of(this)) : Figure(), message);
    if (m_pointer)
        hover(m_pointer);
}

QRectF DriftView::cellArea() const
{
    return m_picture ? area(figure().panels.size() - 1) : QRectF();
}

QRectF DriftView::cellRect(const QString& name, Step step) const
{
    if (!m_picture)
        return {};
    const std::optional<DepthGrid>& grid = m_picture->grid;
    for (std::size_t index = 0; index < (grid ? grid->rows.size() : m_picture->drift->rows.size()); ++index) {
        const CellPlace place = grid ? CellPlace{index / grid->kinds.size(), index % grid->kinds.size()}
                                     : CellPlace{index, m_picture->drift->columnAt(step)};
        if (const DriftRow* row = contentsAt(place).first; row && row->name == name)
            return driftCellRect(*m_picture, cellArea(), place);
    }
    return {};
}

std::optional<CellPlace> DriftView::placeAt(QPointF position) const
{
    const QRectF area = cellArea();
    if (!m_picture || !area.contains(position))
        return std::nullopt;
    if (m_picture->grid)
        return m_picture->table.placeAt(area, position);
    const std::vector<double>& edges = m_picture->edges;
    const double step = m_picture->steps.at((position.x() - area.left()) / area.width());
    const std::size_t column = std::lower_bound(edges.begin() + 1, edges.end() - 1, step) - edges.begin() - 1;

    // Of the rows that share a pixel, the one whose colour it has.
    const std::vector<DriftRow>& rows = m_picture->drift->rows;
    const auto rowAt = [&](double y) {
        return std::min(std::size_t(m_picture->rowRange.at((y - area.top()) / area.height())),
                        rows.size() - 1);
    };
    const bool isShared = m_picture->rowRange.size() > area.height();
    const auto first =
        rows.begin() + std::ptrdiff_t(rowAt(isShared ? std::floor(position.y()) : position.y() + 0.5));
    const auto last =
        isShared ? rows.begin() + std::ptrdiff_t(rowAt(std::floor(position.y()) + 1)) + 1 : first + 1;
    const auto row = std::ranges::max_element(first, last, {}, [&](const DriftRow& own) {
        return m_picture->notability(own.cells[own.measuredColumn(column)]);
    });
    return CellPlace{std::size_t(row - rows.begin()), row->measuredColumn(column)};
}

std::pair<const DriftRow*, std::size_t> DriftView::contentsAt(CellPlace place) const
{
    if (!m_picture->grid)
        return {&m_picture->drift->rows[place.row], place.column};
    const std::optional<DriftRow>& row = m_picture->grid->at(place.row, place.column);
    return {row ? &*row : nullptr, row ? row->measuredColumn(m_picture->gridColumn) : 0};
}

void DriftView::hover(std::optional<QPointF> position)
{
    m_pointer = position;
    const std::optional<CellPlace> place = position ? placeAt(*position) : std::nullopt;
    const auto [row, column] = place ? contentsAt(*place) : std::pair<const DriftRow*, std::size_t>();
    setCursor(row ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
    if (!row)
        return m_context.showReadout({});

    const Drift& drift = *m_picture->drift;
    const DriftCell cell = row->cells[column];
    QStringList words{row->folded > 0 ? tr("%1 (%2 tensors)").arg(row->label, groupedText(Step(row->folded)))
                                      : row->label,
                      driftStepsText(drift, cell, column)};
    if (cell.kind != DriftCell::Kind::Moved || drift.isOfIntervals() || !cell.value)
        words << driftKindText(cell.kind, drift.measure);
    if (cell.value && (*cell.value > 0 || !drift.isOfIntervals()))
        words << measureText(m_picture->choice) + ' ' + roundedText(*cell.value, 6);
    m_context.showReadout(words.join("   "));
}

void DriftView::open(QPointF position)
{
    const std::optional<CellPlace> place = placeAt(position);
    const auto [shown, column] = place ? contentsAt(*place) : std::pair<const DriftRow*, std::size_t>();
    if (!shown)
        return;
    const DriftRow row = *shown;
    if (row.folded > 0 && !m_picture->grid) {
        return m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) {
            spec.map.unfolded << row.block;
            spec.rowRange.reset();
        });
    }
    const DriftCell cell = row.cells[column];
    if (cell.kind == DriftCell::Kind::Missing)
        return;
    const std::shared_ptr<const Drift> drift = m_picture->drift;
    const Step step = drift->stepOf(column);
    hover(std::nullopt);
    m_context.session.edit([&](Workspace& workspace) {
        const TensorAddress whole{row.address.source, row.address.run};
        if (drift->isOfIntervals())
            return showComparison(workspace, m_context.snapshot(), {{whole, cell.from}, {whole, step}},
                                  row.name);
        workspace.selection = row.address;
        workspace.page = pageName::tensor;
        if (drift->hasSteps)
            workspace.cursor = momentAt(m_context.snapshot(), workspace, row.address, step);
    });
}

void DriftView::zoom(const ZoomGesture& gesture)
{
    if (!m_picture || m_picture->grid)
        return;
    const QRectF area = cellArea();
    const QRectF box = gesture.target(area);
    const Interval across{area.left(), area.right()};
    const Interval down{area.top(), area.bottom()};
    const Interval allSteps{m_picture->edges.front(), m_picture->edges.back()};
    const Interval allRows{0, double(m_picture->drift->rows.size())};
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
    if (!m_picture)
        return;
    const std::optional<Step> cursor =
        m_context.cursorFor({m_picture->drift->run.source, m_picture->drift->run.run});
    if (cursor && !m_picture->grid && m_picture->drift->steps.size() > 1
        && m_picture->steps.contains(double(*cursor))) {
        const double x = placeOf(double(*cursor), 0).x();
        painter.setPen(QPen(theme.text, 1, Qt::DashLine));
        painter.drawLine(QPointF(x, first.top()), QPointF(x, cellArea().bottom()));
    }
    const std::optional<CellPlace> place = m_pointer ? placeAt(*m_pointer) : std::nullopt;
    if (!place)
        return;
    painter.setPen(QPen(theme.text, 2));
    painter.drawRect(driftCellRect(*m_picture, cellArea(), *place));
    if (!m_picture->grid && cellArea().height() / m_picture->rowRange.size() < lowestNamedRow)
        paintRowLens(painter, *m_picture, *place, *m_pointer, rect(), theme);
}

} // namespace tensorscope
