#pragma once

#include "model/core/Task.h"

#include <QObject>

#include <functional>

namespace tensorscope {

class Activity;

/// Runs work in the background, where the newest request wins.
///
/// Starting stops the previous request, whose result is never delivered. One job's requests never run
/// at the same time, so they may share a cache without a lock. Callbacks come on the GUI thread, and
/// never after the job is destroyed. Work must own all that it uses: it may outlive the job.
class LatestJob : public QObject {
    Q_OBJECT

public:
    /// Hands an intermediate result to the callback. One not yet delivered is replaced by the next.
    template <class T>
    using Publish = std::function<void(T)>;

    /// The label is what the status bar shows. A job without one is housekeeping: it never counts as busy.
    LatestJob(Activity& activity, QString label);
    ~LatestJob() override;

    /// `work(const Task&)` gives a T; `done(Result<T>)` receives it.
    template <class Work, class Done>
    void start(Work work, Done done)
    {
        using T = std::invoke_result_t<Work, const Task&>;
        auto plain = [work = std::move(work)](const Task& task, const Publish<T>&) { return work(task); };
        startInStages<T>(std::move(plain), std::move(done));
    }

    /// `work(const Task&, const Publish<T>&)` may publish rough results before it returns the final one.
    /// `done` receives each; isRunning() is false for the last.
    template <class T, class Work>
    void startInStages(Work work, std::function<void(Result<T>)> done)
    {
        auto run = [work = std::move(work), done](const Task& task, const Post& post) -> Delivery {
            const auto deliveryOf = [&done](T value) -> Delivery {
                return [done, shared = std::make_shared<T>(std::move(value))] { done(std::move(*shared)); };
            };
            const Publish<T> publish = [&](T value) { post(deliveryOf(std::move(value))); };
            return deliveryOf(work(task, publish));
        };
        submit(std::move(run), [done](const Error& error) { done(tl::unexpected(error)); });
    }

    /// Stops the request without a callback.
    void cancel();
    bool isRunning() const { return m_running; }

    const QString& label() const { return m_label; }
    void setLabel(QString label) { m_label = std::move(label); }
    double progress() const;

private:
    friend class Activity;

    using Delivery = std::function<void()>;
    using Post = std::function<void(Delivery)>;
    using Run = std::function<Delivery(const Task&, const Post&)>;
    using Fail = std::function<void(const Error&)>;
    class Mailbox;

    void submit(Run run, Fail fail);
    /// Stops the request, and discards it and its answer if they still wait.
    void withdraw();
    void cancelAndReport();
    /// Delivers the answer that the worker has announced.
    void customEvent(QEvent* announcement) override;

    Activity& m_activity;
    QString m_label;
    std::shared_ptr<Mailbox> m_mailbox;
    std::stop_source m_stop;
    std::shared_ptr<Task::Progress> m_progress;
    Fail m_fail;
    bool m_running = false;
};

} // namespace tensorscope
