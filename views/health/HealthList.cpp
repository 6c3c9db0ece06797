#include "views/health/HealthList.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "views/common/Widgets.h"

namespace tensorscope {
namespace {

constexpr std::int64_t unaskedBytes = 256 * limits::mebibyte;
/// A window that is never idle, as during playback, is still checked this often.
constexpr int longestWaitMilliseconds = 5000;

} // namespace

HealthList::HealthList(ViewContext& context)
    : m_context(context)
{
    const QString tip =
        tr("Large checkpoints have not been read. Read them to find NaNs, frozen layers, dead "
           "channels and the suspects for each spike.");
    m_readAll = flatButton(tr("Check tensors"), tip, [this] {
        m_readInFull = m_context.workspace().sources;
        m_readAll->hide();
        m_sinceCheck.invalidate();
        m_checked = {};
        checkWhenIdle();
    });
    m_readAll->hide();
    m_verdict->setContentsMargins(10, 2, 10, 0);
    m_verdict->setAlignment(Qt::AlignTop);
    m_verdict->setWordWrap(true);
    m_tree->hide();

    m_heading->setContentsMargins(10, 7, 0, 5);
    setLayout(vbox({hbox({{m_heading, 1}, m_readAll}), {m_verdict, 1}, {m_tree, 1}}));

    // A timer, so that the page hears of a change first and starts its own jobs.
    m_soon.setSingleShot(true);
    m_sinceCheck.start();
    connect(&m_soon, &QTimer::timeout, this, &HealthList::checkWhenIdle);
    connect(&context.store, &Store::changed, &m_soon, qOverload<>(&QTimer::start));
    connect(&context.session, &Session::changed, &m_soon, qOverload<>(&QTimer::start));
    connect(&context.activity, &Activity::busyChanged, &m_soon, qOverload<>(&QTimer::start));
}

void HealthList::checkWhenIdle()
{
    const Workspace& workspace = m_context.workspace();
    HealthRequest request{m_context.snapshot(), workspace};
    if (workspace.sources != m_readInFull)
        request.budget = unaskedBytes;
    const bool isKnown =
        request.snapshot == m_checked.snapshot && workspace.curveLinks == m_checked.workspace.curveLinks;
    const bool isRoutine = workspace.sources == m_checked.workspace.sources;
    const bool isOverdue =
        !m_sinceCheck.isValid() || (isRoutine && m_sinceCheck.hasExpired(longestWaitMilliseconds));
    const bool isLoading = std::ranges::any_of(request.snapshot.sources, &Source::isLoading);
    // A growing run must not keep stopping a check that is under way.
    if (isKnown || isLoading || (m_job.isRunning() && isRoutine)
        || (m_context.activity.isBusy() && !isOverdue))
        return;

    if (!isRoutine && m_tree->isHidden())
        m_verdict->setText(tr("Checking…"));
    // Following a run is housekeeping, which the status bar does not flicker for.
    const bool isQuiet = isRoutine && request.budget && !m_checked.snapshot.sources.empty();
    m_job.cancel();
    m_job.setLabel(isQuiet ? QString() : tr("Checking health"));
    m_checked = request;
    m_sinceCheck.start();
    const auto work = [request, check = m_check](const Task& task,
                                                 const LatestJob::Publish<HealthReport>& publish) {
        return check->run(request, task, publish);
    };
    m_job.startInStages<HealthReport>(work, [this](const Result<HealthReport>& report) {
        showReport(report);
        m_soon.start();
    });
}

void HealthList::showReport(const Result<HealthReport>& report)
{
    if (!report) {
        // A rewritten file is checked again when the store has it. After a cancel, the user decides.
        const bool isCancelled = report.error().kind() == Error::Kind::Cancelled;
        if (isCancelled)
            m_readInFull.clear();
        m_readAll->setVisible(isCancelled);
        m_verdict->setText(sentence(report.error()));
        return;
    }

    m_heading->setText(report->findings.empty()
                           ? tr("Health")
                           : tr("Health (%1)").arg(groupedText(std::ssize(report->findings))));
    m_readAll->setVisible(report->unreadRuns > 0);
    if (m_checked.snapshot.sources.empty())
        m_verdict->clear();
    else if (m_job.isRunning())
        m_verdict->setText(tr("Checking…"));
    else
        m_verdict->setText(report->unreadRuns > 0
                               ? tr("No problems so far. Large checkpoints are read only when you ask.")
                               : tr("No problems found."));
    m_verdict->setVisible(report->findings.empty());
    m_tree->setVisible(!report->findings.empty());
    m_tree->setFindings(report->findings);
}

} // namespace tensorscope
