#pragma once

#include "model/core/LatestJob.h"

#include <optional>

namespace tensorscope {

/// What a new request does to the one that is running.
enum class FeedPace {
    StopAtOnce,
    /// It waits until that one has delivered something. A drag or a growing log would otherwise never show
    /// anything.
    AfterDelivery,
};

template <class Request, class T = void>
class Feed;

/// Keeps a result in line with a request, and does nothing for the same request as last time. A page can thus
/// say what it wants on every refresh. `Request` holds all that the work depends on.
template <class Request>
class Feed<Request> {
public:
    Feed(Activity& activity, QString label, FeedPace pace = FeedPace::StopAtOnce)
        : m_job(activity, std::move(label))
        , m_pace(pace)
    {
    }

    /// `work` and `done` are as for LatestJob. Gives whether the request was new.
    template <class Work, class Done>
    bool want(Request request, Work work, Done done)
    {
        using T = std::invoke_result_t<Work, const Task&>;
        auto plain = [work = std::move(work)](const Task& task, const LatestJob::Publish<T>&) {
            return work(task);
        };
        return wantInStages<T>(std::move(request), std::move(plain), std::move(done));
    }

    template <class T, class Work>
    bool wantInStages(Request request, Work work, std::function<void(Result<T>)> done)
    {
        if (m_request == request)
            return false;
        m_request = std::move(request);
        m_waiting = [this, work = std::move(work), done = std::move(done)]() mutable {
            m_job.startInStages<T>(std::move(work), [this, done](Result<T> result) {
                m_hasDelivered = true;
                if (result || result.error().kind() != Error::Kind::Cancelled)
                    startWaiting();
                done(std::move(result));
            });
        };
        if (m_pace == FeedPace::StopAtOnce || !m_job.isRunning() || m_hasDelivered)
            startWaiting();
        return true;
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
        m_request.reset();
        m_waiting = nullptr;
    }

    /// The newest.
    const std::optional<Request>& request() const { return m_request; }
    bool isRunning() const { return m_job.isRunning(); }

private:
    void startWaiting()
    {
        if (const std::function<void()> start = std::exchange(m_waiting, nullptr)) {
            m_hasDelivered = false;
            start();
        }
    }

    LatestJob m_job;
    FeedPace m_pace;
    std::optional<Request> m_request;
    std::function<void()> m_waiting;
    bool m_hasDelivered = false;
};

/// One that always does the same work, for requests that come as fast as in a drag.
template <class Request, class T>
class Feed : public Feed<Request> {
public:
    using Work = std::function<T(const Request&, const Task&, const LatestJob::Publish<T>&)>;

    Feed(Activity& activity, QString label, Work work, std::function<void(Result<T>)> deliver)
        : Feed<Request>(activity, std::move(label), FeedPace::AfterDelivery)
        , m_work(std::move(work))
        , m_deliver(std::move(deliver))
    {
    }

    void want(const Request& request)
    {
        const auto work = [work = m_work, request](const Task& task, const LatestJob::Publish<T>& publish) {
            return work(request, task, publish);
        };
        this->wantInStages(request, work, m_deliver);
    }

private:
    Work m_work;
    std::function<void(Result<T>)> m_deliver;
};

} // namespace tensorscope
