#include "app/window/StepBar.h"

#include "app/window/PageArea.h"
#include "model/compare/CompareSpec.h"
#include "model/core/Numbers.h"
#include "model/core/Sorting.h"
#include "views/common/Theme.h"

#include <QPainter>

namespace tensorscope {
namespace {

QIcon playIcon(bool isPlaying, const QColor& color)
{
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(color);
    if (isPlaying) {
        painter.drawRect(16, 12, 8, 40);
        painter.drawRect(40, 12, 8, 40);
    } else {
        painter.drawPolygon(QPolygon{{18, 11}, {52, 32}, {18, 53}});
    }
    return pixmap;
}

std::optional<std::pair<Step, Step>> stepRangeOf(const Snapshot& snapshot)
{
    std::optional<std::pair<Step, Step>> range;
    for (const SourcePointer& source : snapshot.sources) {
        for (const RunPointer& run : source->runs) {
            if (!run->stepRange)
                continue;
            const auto [low, high] = range.value_or(*run->stepRange);
            range = {std::min(low, run->stepRange->first), std::max(high, run->stepRange->second)};
        }
    }
    return range;
}

/// A few epochs would be lost at the start of an axis that also has their iterations.
std::optional<std::pair<Step, Step>> epochRangeOf(const Snapshot& snapshot, const std::vector<Step>& stops)
{
    std::vector<Step> ends = stops;
    for (const RunEntry& entry : snapshot.runs()) {
        for (const auto& [tag, curve] : entry.run->scalars) {
            if (curve.unit() == StepUnit::Epochs)
                ends.insert(ends.end(), {curve.stepAt(0), curve.stepAt(curve.size() - 1)});
        }
        const Part* main = entry.run->mainPart();
        if (main && main->checkpoints.back().unit == StepUnit::Epochs && main->checkpoints.back().step)
            ends.insert(ends.end(), {*main->checkpoints.front().step, *main->checkpoints.back().step});
    }
    if (ends.empty())
        return std::nullopt;
    const auto [first, last] = std::ranges::minmax(ends);
    return std::pair(first, last);
}

std::vector<Step> checkpointStepsOf(const Snapshot& snapshot, const std::optional<TensorAddress>& part)
{
    if (!part)
        return {};
    const RunPointer run = snapshot.findRun(part->runAddress());
    const Part& own = *run->findPart(part->part);
    std::vector<Step> steps;
    for (const Part& other : run->parts) {
        if (!countAlike(other, own))
            continue;
        for (const Checkpoint& checkpoint : other.checkpoints) {
            if (checkpoint.step)
                steps.push_back(*checkpoint.step);
        }
    }
    sortDistinct(steps);
    return steps;
}

/// Version 1 of the workspace kept the iteration that a cursor in epochs had come from, even once it had
/// moved.
struct CursorOrigin {
    static constexpr auto key = "cursor";

    std::optional<Step> iteration;

    Fields fields() { return {windowOnly(field("iteration", iteration, {}, {}))}; }
};

} // namespace

StepBar::StepBar(ViewContext& context, PageArea& pages)
    : m_context(context)
    , m_pages(pages)
    , m_play(flatButton({}, tr("Play through the steps (Space)"), [this] { togglePlaying(); }))
{
    m_play->setAccessibleName(tr("Play"));
    m_track->setToolTip(
        tr("The step that every page shows. Marks are checkpoints or logged values (← and →)"));
    m_number->setAccessibleName(tr("Step"));
    m_number->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_number->setFixedWidth(96);
    m_number->setTextMargins(0, 0, 4, 0);
    m_follow->setText(tr("Follow newest"));
    m_follow->setCheckable(true);
    m_follow->setToolTip(tr("Keep the cursor on the newest step as the run grows"));

    setLayout(vbox({divider(), hbox({m_play, {m_track, 1}, m_unit, m_number, m_follow}, {8, 5, 10, 5}, 8)}));

    m_playTimer.setInterval(350);
    connect(&m_playTimer, &QTimer::timeout, this, &StepBar::playNext);
    connect(m_track, &StepTrack::moved, this, &StepBar::moveTo);
    addContextMenu(m_track, std::bind_front(&StepBar::fillMenu, this));
    connect(m_follow, &QToolButton::clicked, this,
            [this](bool follows) { moveTo(follows ? std::nullopt : std::optional(m_range->second)); });
    connect(m_number, &QLineEdit::editingFinished, this, [this] {
        const auto typed = m_number->isModified() ? parseInteger(m_number->text().remove(',')) : std::nullopt;
        m_number->setModified(false);
        if (typed)
            moveTo(typed);
        refresh();
    });
    // The arrow keys then go on from the step that was typed.
    connect(m_number, &QLineEdit::returnPressed, m_number, &QWidget::clearFocus);
    connect(&context.store, &Store::changed, this, &StepBar::refresh);
    connect(&context.session, &Session::changed, this, &StepBar::refresh);
    connect(&pages, &PageArea::stepsChanged, this, &StepBar::refresh);
    setPlaying(false);
    hide();
}

std::optional<TensorAddress> StepBar::countedPart() const
{
    const TensorAddress& address = m_counted;
    const RunPointer run = m_context.snapshot().findRun(address.runAddress());
    const Part* part = !run ? nullptr : address.isWholeRun() ? run->mainPart() : run->findPart(address.part);
    if (part && part->checkpoints.back().step)
        return TensorAddress{address.source, address.run, part->name};
    return selectedModel(m_context.snapshot(), m_context.workspace());
}

std::optional<StepScale> StepBar::scale() const
{
    return stepScaleOf(m_context.snapshot(), m_context.workspace(), m_counted);
}

std::vector<Step> StepBar::stops() const
{
    if (const Page* page = m_pages.currentPage()) {
        std::vector<Step> steps = page->steps();
        if (!steps.empty())
            return steps;
    }
    const std::optional<TensorAddress> part = countedPart();
    std::vector<Step> steps = checkpointStepsOf(m_context.snapshot(), part);
    if (const std::optional<StepScale> own = scale(); own && part) {
        const Timeline timeline = timelineOf(m_context.snapshot(), m_context.workspace(), part->runAddress());
        const std::optional<StepScale> saved =
            stepScaleOf(m_context.snapshot(), m_context.workspace(), *part);
        for (Step& step : steps)
            step = timeline.estimate({step, saved}, *own);
        sortDistinct(steps);
    }
    return steps;
}

/// A workspace may give a bare number, which is meant as its page counts.
void StepBar::adoptBareCursor()
{
    const std::optional<Moment>& cursor = m_context.workspace().cursor;
    const Page* page = m_pages.currentPage();
    const std::optional<StepScale> own =
        cursor && !cursor->scale && page && page->shownAddress() ? scale() : std::nullopt;
    // The sources of the workspace before this one may not be closed yet.
    const SourcePointer source = m_context.snapshot().findSource(m_counted.source);
    if (!own || !source || std::ranges::count(m_context.workspace().sources, source->spec) == 0)
        return;
    // Charts of both units may be on show.
    const bool isPastEpochs = own->unit == StepUnit::Epochs && cursor->step > m_range->second;
    Moment adopted{cursor->step, isPastEpochs ? StepScale() : own};
    if (const std::optional<Step> iteration = m_context.workspace().spec<CursorOrigin>().iteration) {
        const Moment origin{*iteration, StepScale()};
        const Timeline timeline =
            timelineOf(m_context.snapshot(), m_context.workspace(), m_counted.runAddress());
        if (timeline.estimate(origin, *adopted.scale) == adopted.step)
            adopted = origin;
    }
    m_context.session.amend([&](Workspace& workspace) {
        workspace.cursor = adopted;
        workspace.specs.erase(CursorOrigin::key);
    });
}

void StepBar::refresh()
{
    const Page* page = m_pages.currentPage();
    const std::optional<TensorAddress> shown = page ? page->shownAddress() : std::nullopt;
    m_counted =
        shown ? *shown : selectedModel(m_context.snapshot(), m_context.workspace()).value_or(TensorAddress());
    m_range = stepRangeOf(m_context.snapshot());
    setVisible(m_range && m_range->first < m_range->second);
    if (!m_range)
        return setPlaying(false);

    const std::vector<Step> steps = stops();
    const bool countsEpochs = scale().value_or(StepScale()).unit == StepUnit::Epochs;
    if (const auto epochs = countsEpochs ? epochRangeOf(m_context.snapshot(), steps) : std::nullopt;
        epochs && epochs->first < epochs->second)
        m_range = epochs;
    m_unit->setText(countsEpochs ? tr("Epoch") : tr("Step"));
    adoptBareCursor();

    const std::optional<Step> cursor = m_context.cursorFor(m_counted);
    m_track->display(*m_range, steps, cursor.value_or(m_range->second));
    m_follow->setChecked(!cursor);
    if (!m_number->isModified())
        m_number->setText(groupedText(cursor.value_or(m_range->second)));
}

void StepBar::moveTo(std::optional<Step> step)
{
    const std::optional<Moment> moment = step ? std::optional(Moment{*step, scale()}) : std::nullopt;
    m_context.session.edit([&](Workspace& workspace) { workspace.cursor = moment; });
}

bool StepBar::advance(int direction)
{
    // Scrolling may have brought another chart to the fore.
    refresh();
    if (!m_range)
        return false;
    const Step current = m_context.cursorFor(m_counted).value_or(m_range->second);
    const std::vector<Step> steps = stops();
    if (steps.size() < 2) {
        const Step stride = std::max<Step>(1, Step(stepDistance(m_range->first, m_range->second) / 100));
        const Step end = direction > 0 ? m_range->second : m_range->first;
        moveTo(stepDistance(current, end) <= std::uint64_t(stride) ? end : current + direction * stride);
        return current != end;
    }
    // From the stop that the pages are showing, so that every press changes the picture.
    const auto next =
        std::ranges::lower_bound(steps, nearestStep(steps, current)) - steps.begin() + direction;
    if (next < 0 || next >= std::ssize(steps))
        return false;
    moveTo(steps[next]);
    return true;
}

void StepBar::togglePlaying()
{
    setPlaying(!m_playTimer.isActive() && m_range);
    if (m_playTimer.isActive() && !advance(1)) {
        const std::vector<Step> steps = stops();
        moveTo(steps.size() < 2 ? m_range->first : steps.front());
    }
}

void StepBar::playNext()
{
    // Every frame is seen: the next waits for this one's work.
    if (!m_context.activity.isBusy() && !advance(1))
        setPlaying(false);
}

void StepBar::setPlaying(bool playing)
{
    if (playing)
        m_playTimer.start();
    else
        m_playTimer.stop();
    m_play->setIcon(playIcon(playing, Theme::of(this).text));
}

void StepBar::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        setPlaying(m_playTimer.isActive());
}

void StepBar::fillMenu(QMenu& menu, QPoint position)
{
    const auto part = countedPart();
    const std::vector<Step> steps = checkpointStepsOf(m_context.snapshot(), part);
    if (steps.empty())
        return;
    Workspace pointed = m_context.workspace();
    pointed.cursor = {m_track->stepAt(position.x()), scale()};
    const Step step = nearestStep(steps, *cursorStep(m_context.snapshot(), pointed, *part));
    const StepUnit unit =
        m_context.snapshot().findRun(part->runAddress())->findPart(part->part)->checkpoints.back().unit;

    for (const CompareSide side : {CompareSide::A, CompareSide::B}) {
        const QString text =
            tr("Compare %1 as %2").arg(stepText(step, unit), side == CompareSide::A ? "A" : "B");
        menu.addAction(text, this, [=, this] {
            m_context.session.edit([&](Workspace& workspace) {
                setCompareSide(workspace, side, {part->source, part->run}, step);
                workspace.page = pageName::compare;
            });
        });
    }
}

} // namespace tensorscope
