#pragma once

#include "model/core/ThreadPool.h"

#include <QObject>

#include <memory>

namespace tensorscope {

class LatestJob;

/// Runs a window's jobs and knows which are busy: the status bar's source, and what a screenshot waits for.
/// It must outlive its jobs. GUI thread only.
class Activity : public QObject {
    Q_OBJECT

public:
    struct Status {
        QString label;
        /// The fraction done, or a negative number while that is unknown.
        double progress = -1;
    };

    Activity();

    bool isBusy() const { return !m_busy.empty(); }
    /// That of the job that has been busy for longest.
    Status status() const;
    /// Each job that it stops reports Error::Kind::Cancelled.
    void cancelAll();
    /// Lets go of it on a worker, as freeing what thousands of runs or tensors hold takes long.
    void discard(std::shared_ptr<const void> data);

signals:
    void busyChanged(bool busy);

private:
    friend class LatestJob;

    void runOnWorker(std::function<void()> work);
    void setBusy(LatestJob* job, bool busy);

    std::vector<LatestJob*> m_busy;
    ThreadPool m_threads;
};

} // namespace tensorscope
