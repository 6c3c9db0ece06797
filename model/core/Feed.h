#pragma once

#include "model/core/LatestJob.h"

namespace tensorscope {

/// Keeps a result in line with a request that may change many times a second, as in a drag.
///
/// A new request stops the running one, but only once that has delivered something. Otherwise a steady
/// stream of requests would never show anything at all.
template <class Request, class T>
class Feed {
public:
    using Work = std::function<T(const Request&, const Task&, const LatestJob::Publish<T>&)>;

    Feed(Activity& activity, QString label, Work work, std::function<void(Result<T>)> deliver)
        : m_job(activity, std::move(label))
        , m_work(std::move(work))
        , m_deliver(std::move(deliver))
    {
    }

    /// Does nothing for the same request as last time.
    void want(Request request)
    {
        if (m_wanted == request)
            return;
        m_wanted = std::move(request);
        m_isStarted = false;
        if (!m_job.isRunning() || m_hasDelivered)
            start();
    }

    /// Stops unfinished work, which the next want() then begins again.
    void pause()
    {
        if (m_job.isRunning())
            forget();
    }

    void forget()
    {
        m_job.cancel();
        m_wanted.reset();
    }

    bool isRunning() const { return m_job.isRunning(); }

private:
    void start()
    {
        m_isStarted = true;
        m_hasDelivered = false;
        const auto work = [work = m_work, request = *m_wanted](const Task& task,
                                                               const LatestJob::Publish<T>& publish) {
            return work(request, task, publish);
        };
        m_job.startInStages<T>(work, [this](Result<T> result) {
            m_hasDelivered = true;
            const bool isCancelled = !result && result.error().kind() == Error::Kind::Cancelled;
            if (!m_isStarted && !isCancelled)
                start();
            m_deliver(std::move(result));
        });
    }

    LatestJob m_job;
    Work m_work;
    std::function<void(Result<T>)> m_deliver;
    std::optional<Request> m_wanted;
    bool m_isStarted = false;
    bool m_hasDelivered = false;
};

} // namespace tensorscope
