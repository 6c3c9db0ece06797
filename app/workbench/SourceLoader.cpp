#include "app/workbench/SourceLoader.h"

#include "app/files/WorkspaceUpgrade.h"
#include "app/workbench/HugePages.h"
#include "model/core/Activity.h"
#include "model/core/LatestJob.h"
#include "model/core/Paths.h"
#include "model/graph/KeptResults.h"
#include "model/spec/InputFiles.h"
#include "readers/folders/SourceReader.h"

#include <QDeadlineTimer>

#include <ranges>

namespace tensorscope {

struct SourceLoader::Follower {
    Follower(Activity& activity, const SourceSpec& source, bool isModelInput)
        : spec(source)
        , isInput(isModelInput)
        , reader(std::make_shared<SourceReader>(source))
        , job(activity, SourceLoader::tr("Loading %1").arg(fileNameOf(source.name)))
    {
    }

    SourceSpec spec;
    bool isInput;
    std::shared_ptr<SourceReader> reader;
    LatestJob job;
    bool hasStarted = false;
    bool isCancelled = false;
    /// A server is asked less often, and the less the longer that it has had no news: S3 bills each request.
    std::chrono::milliseconds pause{0};
    QDeadlineTimer due;
};

SourceLoader::SourceLoader(ViewContext& context)
    : m_context(context)
{
    m_timer.setInterval(500);
    connect(&m_timer, &QTimer::timeout, this, &SourceLoader::poll);
    connect(&context.session, &Session::changed, this, &SourceLoader::matchWorkspace);
}

SourceLoader::~SourceLoader() = default;

void SourceLoader::matchWorkspace()
{
    std::vector<SourceSpec> wanted = m_context.workspace().sources;
    const std::vector<SourceSpec> inputs = inputSpecs(m_context.workspace());
    wanted.insert(wanted.end(), inputs.begin(), inputs.end());
    // Whoever hears of a closing may amend the workspace, which leads back here, so each search starts
    // afresh.
    const auto findUnwanted = [&] {
        return std::ranges::find_if(m_followers, [&](const auto& entry) {
            return std::ranges::count(wanted, entry.second->spec) == 0;
        });
    };
    for (auto unwanted = findUnwanted(); unwanted != m_followers.end(); unwanted = findUnwanted())
        close(QString(unwanted->first));

    for (const SourceSpec& spec : wanted) {
        if (m_followers.contains(spec.name))
            continue;
        const bool isInput = std::ranges::count(inputs, spec) > 0;
        Follower& follower =
            *(m_followers[spec.name] = std::make_unique<Follower>(m_context.activity, spec, isInput));
        put(follower, std::make_shared<Source>(Source{.spec = spec, .isLoading = true}));
        read(follower);
    }

    if (!m_followers.empty() && !m_timer.isActive())
        m_timer.start();
}

void SourceLoader::put(const Follower& follower, const SourcePointer& source)
{
    if (follower.isInput)
        m_context.store.putInput(source);
    else
        m_context.store.put(source);
}

void SourceLoader::close(const QString& name)
{
    // They do not say which source they came of, and are made again when they are asked for.
    if (!m_followers.at(name)->isInput)
        m_closed.push_back(inference::KeptResults::takeAll());
    m_closed.push_back(m_followers.at(name)->reader);
    m_closed.push_back(m_context.snapshot().findInput(name));
    m_followers.erase(name);
    std::erase_if(m_provisionalColors, [&](const RunAddress& run) { return run.source == name; });
    m_context.store.remove(name);
    m_timer.start();
}

void SourceLoader::poll()
{
    for (std::shared_ptr<const void>& closed : std::exchange(m_closed, {}))
        m_context.activity.discard(std::move(closed));
    if (m_followers.empty())
        m_timer.stop();
    for (const auto& [name, follower] : m_followers) {
        if (follower->job.isRunning() || follower->isCancelled || !follower->due.hasExpired())
            continue;
        follower->job.setLabel({});
        read(*follower);
    }
}

void SourceLoader::reload()
{
    for (const auto& [name, follower] : m_followers) {
        follower->isCancelled = false;
        follower->job.setLabel(tr("Loading %1").arg(fileNameOf(name)));
        read(*follower);
    }
}

void SourceLoader::read(Follower& follower)
{
    const bool isFirst = !std::exchange(follower.hasStarted, true);
    const auto refresh = [reader = follower.reader,
                          isFirst](const Task& task, const LatestJob::Publish<SourcePointer>& publish) {
        std::optional<HugePages> hugePages;
        if (isFirst)
            hugePages.emplace();
        return reader->refresh(task, publish);
    };
    follower.job.startInStages<SourcePointer>(
        refresh, [this, &follower](const auto& result) { accept(follower, result); });
}

void SourceLoader::accept(Follower& follower, const Result<SourcePointer>& result)
{
    const SourcePointer shown = m_context.snapshot().findInput(follower.spec.name);
    if (isRemotePath(follower.spec.path)) {
        using namespace std::chrono_literals;
        const std::chrono::milliseconds longest = follower.spec.path.startsWith(u"ssh") ? 3s : 15s;
        follower.pause = result && *result == shown ? std::min(follower.pause * 5 / 4, longest) : 800ms;
        follower.due = QDeadlineTimer(follower.pause);
    }
    if (result && *result == shown)
        return;
    if (result) {
        put(follower, *result);
    } else {
        // What was read stays, marked as incomplete.
        follower.isCancelled = true;
        Source stopped = *shown;
        stopped.isLoading = false;
        const bool wasCancelled = result.error().kind() == Error::Kind::Cancelled;
        stopped.problems.push_back(
            wasCancelled ? Error(tr("loading was cancelled; press F5 to go on"), follower.spec.path)
                         : result.error());
        put(follower, std::make_shared<Source>(std::move(stopped)));
    }
    m_context.session.amend([this](Workspace& workspace) {
        for (const RunAddress& run : std::exchange(m_provisionalColors, {}))
            workspace.runColors.erase(run);
        upgradeNames(workspace, m_context.snapshot());
        const std::map<RunAddress, int> settled = workspace.runColors;
        workspace.assignRunColors(m_context.snapshot());
        if (std::ranges::any_of(m_context.snapshot().sources, &Source::isLoading)) {
            std::ranges::set_difference(workspace.runColors | std::views::keys, settled | std::views::keys,
                                        std::back_inserter(m_provisionalColors), std::less<>());
        }
    });
}

} // namespace tensorscope
