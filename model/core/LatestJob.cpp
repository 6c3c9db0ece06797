#include "model/core/LatestJob.h"

#include "model/core/Activity.h"
#include "model/core/JobScope.h"

#include <QCoreApplication>
#include <QPointer>

#include <optional>

namespace tensorscope {

/// All that the GUI thread and the worker share: a slot for the next request, and one for the last answer.
class LatestJob::Mailbox {
public:
    struct Request {
        Run run;
        Fail fail;
        Task task;
    };
    struct Answer {
        Delivery deliver;
        bool isFinal = false;
    };

    explicit Mailbox(LatestJob* owner)
        : m_owner(owner)
    {
    }

    /// Returns whether a worker must be started for it.
    bool put(Request request)
    {
        const std::scoped_lock lock(m_mutex);
        m_request = std::move(request);
        return !std::exchange(m_hasWorker, true);
    }

    Answer takeAnswer()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_answer, {});
    }

    /// What nobody has picked up yet, or null.
    std::shared_ptr<const void> takeLeftovers()
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_request && !m_answer.deliver)
            return nullptr;
        return std::make_shared<std::pair<std::optional<Request>, Answer>>(
            std::exchange(m_request, std::nullopt), std::exchange(m_answer, {}));
    }

    void detach()
    {
        const std::scoped_lock lock(m_mutex);
        m_owner = nullptr;
    }

    void serve()
    {
        while (const std::optional<Request> request = takeRequest()) {
            const Task& task = request->task;
            const Post post = [&](Delivery deliver) { answer(task, {std::move(deliver), false}); };
            try {
                task.throwIfStopped();
                Delivery deliver;
                {
                    const JobScope job(task);
                    deliver = request->run(task, post);
                }
                answer(task, {std::move(deliver), true});
            } catch (...) {
                answer(task, {[fail = request->fail, error = currentError()] { fail(error); }, true});
            }
        }
    }

private:
    std::optional<Request> takeRequest()
    {
        const std::scoped_lock lock(m_mutex);
        m_hasWorker = m_request.has_value();
        return std::exchange(m_request, std::nullopt);
    }

    void answer(const Task& task, Answer next)
    {
        // Checked under the lock: withdraw() stops first and empties the slot second, so nothing slips by.
        const std::scoped_lock lock(m_mutex);
        if (task.isStopped() || !m_owner)
            return;
        std::swap(m_answer, next);
        // An event and not a queued call, whose functor would cross threads under a lock of Qt's that
        // ThreadSanitizer cannot see.
        if (!next.deliver)
            QCoreApplication::postEvent(m_owner, new QEvent(QEvent::User));
    }

    std::mutex m_mutex;
    LatestJob* m_owner;
    std::optional<Request> m_request;
    Answer m_answer;
    bool m_hasWorker = false;
};

LatestJob::LatestJob(Activity& activity, QString label)
    : m_activity(activity)
    , m_label(std::move(label))
    , m_mailbox(std::make_shared<Mailbox>(this))
{
}

LatestJob::~LatestJob()
{
    m_mailbox->detach();
    cancel();
}

void LatestJob::submit(Run run, Fail fail)
{
    withdraw();

    m_stop = {};
    m_progress = std::make_shared<Task::Progress>(-1);
    m_fail = fail;
    m_running = true;
    if (m_mailbox->put({std::move(run), std::move(fail), Task(m_stop.get_token(), m_progress)}))
        m_activity.runOnWorker([mailbox = m_mailbox] { mailbox->serve(); });
    m_activity.setBusy(this, !m_label.isEmpty());
}

void LatestJob::withdraw()
{
    m_stop.request_stop();
    m_activity.discard(m_mailbox->takeLeftovers());
}

void LatestJob::cancel()
{
    withdraw();
    m_running = false;
    m_activity.setBusy(this, false);
}

void LatestJob::cancelAndReport()
{
    if (!m_running)
        return;
    const Fail fail = m_fail;
    cancel();
    fail(Error::cancelled());
}

double LatestJob::progress() const
{
    return m_progress ? m_progress->load(std::memory_order_relaxed) : -1;
}

void LatestJob::customEvent(QEvent*)
{
    const Mailbox::Answer answer = m_mailbox->takeAnswer();
    if (!answer.deliver)
        return;
    m_running = !answer.isFinal;

    // The job stays busy through its callback, so that work which follows from it leaves no idle gap.
    const QPointer<LatestJob> alive(this);
    answer.deliver();
    if (alive && !m_running)
        m_activity.setBusy(this, false);
}

} // namespace tensorscope
