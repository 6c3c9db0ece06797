#include "app/window/StepBar.h"

#include "app/window/PageArea.h"
#include "app/window/StepTrack.h"
#include "model/core/Numbers.h"
#include "model/core/Sorting.h"
#include "views/common/Theme.h"
#include "views/common/Widgets.h"
#include "views/pages/StepLine.h"
#include "views/pages/compare/ComparePage.h"
#include "views/pages/layers/LayersPage.h"

#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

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

/// Those of `line`, and of the models of other runs that count epochs too.
std::pair<Step, Step> epochRangeOf(const Snapshot& snapshot, const StepLine& line)
{
    std::pair range(line.first, line.last);
    for (const SourcePointer& source : snapshot.sources) {
        for (const RunPointer& run : source->runs) {
            const Part* main = run->mainPart();
            if (!main || main->checkpoints.back().unit != StepUnit::Epochs || !main->checkpoints.back().step)
                continue;
            range = {std::min(range.first, *main->checkpoints.front().step),
                     std::max(range.second, *main->checkpoints.back().step)};
        }
    }
    return range;
}

/// The part whose steps the bar counts.
std::optional<TensorAddress> countedPart(const Snapshot& snapshot, const Workspace& workspace)
{
    const std::optional<StepLine> line = savedLineOf(snapshot, workspace);
    return line ? line->part : layersPartOf(snapshot, workspace);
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

} // namespace

StepBar::StepBar(ViewContext& context, PageArea& pages)
    : m_context(context)
    , m_pages(pages)
    , m_play(new QToolButton)
    , m_track(new StepTrack)
    , m_unit(mutedLabel())
    , m_number(new QLineEdit)
    , m_follow(new QToolButton)
{
    m_play->setAutoRaise(true);
    m_play->setAccessibleName(tr("Play"));
    m_play->setToolTip(tr("Play through the steps (Space)"));
    m_track->setToolTip(
        tr("The step that every page shows. Marks are checkpoints or logged values (← and →)"));
    m_track->setContextMenuPolicy(Qt::CustomContextMenu);
    m_number->setAccessibleName(tr("Step"));
    m_number->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_number->setFixedWidth(96);
    m_number->setTextMargins(0, 0, 4, 0);
    m_follow->setText(tr("Follow newest"));
    m_follow->setCheckable(true);
    m_follow->setToolTip(tr("Keep the cursor on the newest step as the run grows"));

    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 5, 10, 5);
    row->setSpacing(8);
    row->addWidget(m_play);
    row->addWidget(m_track, 1);
    row->addWidget(m_unit);
    row->addWidget(m_number);
    row->addWidget(m_follow);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(divider());
    layout->addLayout(row);

    m_playTimer.setInterval(350);
    connect(&m_playTimer, &QTimer::timeout, this, &StepBar::playNext);
    connect(m_play, &QToolButton::clicked, this, &StepBar::togglePlaying);
    connect(m_track, &StepTrack::moved, this, &StepBar::moveTo);
    connect(m_track, &QWidget::customContextMenuRequested, this, &StepBar::showMenu);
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

std::vector<Step> StepBar::stops() const
{
    if (const Page* page = m_pages.currentPage()) {
        std::vector<Step> steps = page->steps();
        if (!steps.empty())
            return steps;
    }
    return checkpointStepsOf(m_context.snapshot(), countedPart(m_context.snapshot(), m_context.workspace()));
}

void StepBar::refresh()
{
    m_range = stepRangeOf(m_context.snapshot());
    setVisible(m_range && m_range->first < m_range->second);
    if (!m_range)
        return setPlaying(false);

    // A few epochs would be lost at the start of an axis that also has their iterations.
    const std::optional<StepLine> line = savedLineOf(m_context.snapshot(), m_context.workspace());
    const bool countsEpochs = line && line->unit == StepUnit::Epochs;
    if (countsEpochs && line->first < line->last) {
        const Step endOfRun =
            m_context.snapshot().findRun(line->part.runAddress())->stepRange.value_or(*m_range).second;
        if (!countAlike(line->unit, line->last, StepUnit::Iterations, endOfRun))
            m_range = epochRangeOf(m_context.snapshot(), *line);
    }
    m_unit->setText(countsEpochs ? tr("Epoch") : tr("Step"));

    const std::optional<Step> cursor = m_context.workspace().cursor;
    m_track->display(*m_range, stops(), cursor.value_or(m_range->second));
    m_follow->setChecked(!cursor);
    if (!m_number->isModified())
        m_number->setText(groupedText(cursor.value_or(m_range->second)));
}

void StepBar::moveTo(std::optional<Step> step)
{
    m_context.session.edit([step](Workspace& workspace) { workspace.cursor = step; });
}

bool StepBar::advance(int direction)
{
    if (!m_range)
        return false;
    const Step current = m_context.workspace().cursor.value_or(m_range->second);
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

void StepBar::showMenu(const QPoint& position)
{
    const auto part = countedPart(m_context.snapshot(), m_context.workspace());
    const std::vector<Step> steps = checkpointStepsOf(m_context.snapshot(), part);
    if (steps.empty())
        return;
    const Step step = nearestStep(steps, m_track->stepAt(position.x()));
    const StepUnit unit =
        m_context.snapshot().findRun(part->runAddress())->findPart(part->part)->checkpoints.back().unit;

    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const CompareSide side : {CompareSide::A, CompareSide::B}) {
        const QString text =
            tr("Compare %1 as %2").arg(stepText(step, unit), side == CompareSide::A ? "A" : "B");
        menu->addAction(text, this, [=, this] {
            m_context.session.edit([&](Workspace& workspace) {
                setCompareSide(workspace, side, {part->source, part->run}, step);
                workspace.page = PageId::Compare;
            });
        });
    }
    menu->popup(m_track->mapToGlobal(position));
}

} // namespace tensorscope
