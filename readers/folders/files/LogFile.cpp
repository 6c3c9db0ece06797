#include "readers/folders/files/LogFile.h"

#include "model/core/Limits.h"
#include "model/core/Parallel.h"

#include <QElapsedTimer>

#include <numeric>

namespace tensorscope {
namespace {

constexpr std::int64_t turnBytes = 32 * limits::mebibyte;

std::int64_t backlogOf(const std::vector<LogFile*>& logs)
{
    return std::transform_reduce(logs.begin(), logs.end(), std::int64_t(0), std::plus(),
                                 std::mem_fn(&LogFile::backlog));
}

/// The first logs that are behind, and that together have about one turn's work for each core.
std::vector<LogFile*> nextRound(const std::vector<LogFile*>& logs)
{
    std::vector<LogFile*> round;
    std::int64_t room = turnBytes * coreCount();
    for (LogFile* log : logs) {
        if (log->backlog() > 0 && room > 0) {
            round.push_back(log);
            room -= std::min(log->backlog(), turnBytes);
        }
    }
    return round;
}

} // namespace

LogFile::LogFile(Location location, const Format& format)
    : m_location(std::move(location))
    , m_format(format)
    , m_contents(std::make_shared<LogContents>())
{
}

bool LogFile::hasNewsElsewhere()
{
    return m_tail && !m_failure && attempt([this] { return m_tail->hasNewsElsewhere(); }).value_or(true);
}

void LogFile::expect(std::int64_t size)
{
    m_backlog = std::max<std::int64_t>(1, size < m_size ? size : m_backlog + size - m_size);
    m_size = size;
}

void LogFile::readMore(std::int64_t budget, const Task& task)
{
    const bool wasCollected = std::exchange(m_isCollected, false);
    const Result<bool> hasMore = attempt([&] {
        return withErrorPath(path(), [&] {
            if (!m_tail)
                m_tail = m_format.openLog(m_location);
            return m_tail->readMore(budget, task);
        });
    });
    // A file that vanishes is no fault, and one that changes under the reader is read again.
    const bool isAtFault = !hasMore && hasMore.error().kind() != Error::Kind::Changed
                        && (hasMore.error().kind() == Error::Kind::Io || m_location.isKnownToExist());
    const std::optional<Error> failure = isAtFault ? std::optional(hasMore.error()) : std::nullopt;
    if (failure && failure == m_failure)
        m_isCollected = wasCollected;
    m_failure = failure;
    m_isLockedOut = failure && failure->kind() == Error::Kind::Io;
    m_backlog = hasMore.value_or(false) ? std::max<std::int64_t>(1, m_backlog - budget) : 0;
}

void LogFile::collect()
{
    if (m_isCollected)
        return;
    auto contents = std::make_shared<LogContents>(m_tail ? m_tail->contents() : LogContents());
    if (m_failure)
        contents->problems.push_back(*m_failure);
    for (Error& problem : contents->problems)
        problem = problem.naming(path());
    m_contents = std::move(contents);
    m_isCollected = true;
}

void readLogs(const std::vector<LogFile*>& logs, const Task& task, const std::function<void()>& showProgress)
{
    const std::int64_t total = backlogOf(logs);
    QElapsedTimer sinceShown;
    sinceShown.start();
    // The first chart comes at once. Later ones come ever less often, as each costs the window a redraw.
    qint64 pauseMilliseconds = 0;
    for (auto round = nextRound(logs); !round.empty(); round = nextRound(logs)) {
        parallelForIo(std::ssize(round), task.quiet(), [&](std::int64_t index) {
            round[index]->readMore(turnBytes, task.quiet());
            if (round[index]->backlog() == 0)
                round[index]->collect();
        });
        const std::int64_t left = backlogOf(logs);
        task.report(double(total - left), double(total));
        if (showProgress && left > 0 && sinceShown.elapsed() >= pauseMilliseconds) {
            std::ranges::for_each(logs, &LogFile::collect);
            showProgress();
            pauseMilliseconds = std::min<qint64>(pauseMilliseconds + 250, 1500);
            sinceShown.restart();
        }
    }
}

} // namespace tensorscope
