#include "model/core/Activity.h"
#include "model/core/LatestJob.h"
#include "model/core/Parallel.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <latch>
#include <numeric>

namespace tensorscope::testing {

class JobTest : public QObject {
    Q_OBJECT

private:
    static int waitUntilStopped(std::latch& started, const Task& task)
    {
        started.count_down();
        while (!task.isStopped())
            std::this_thread::yield();
        return 1;
    }

private slots:
    void theNewestRequestWins()
    {
        Activity activity;
        LatestJob job(activity, "work");
        std::latch started(1);
        QList<int> delivered;
        const auto collect = [&](const Result<int>& result) { delivered << result.value_or(-1); };
        job.start([&](const Task& task) { return waitUntilStopped(started, task); }, collect);
        started.wait();
        job.start([](const Task&) { return 2; }, collect);
        job.start([](const Task&) { return 3; }, collect);

        QTRY_VERIFY(!activity.isBusy());
        QCOMPARE(delivered, QList<int>{3});
    }

    void aSupersededRequestIsFreedOffTheGuiThread()
    {
        std::atomic<QThread*> freeingThread = nullptr;
        std::latch started(1);
        std::latch released(1);
        Activity activity;
        LatestJob job(activity, "work");
        const auto block = [&](const Task&) {
            started.count_down();
            released.wait();
            return 1;
        };
        const auto ignore = [](const Result<int>&) {};
        job.start(block, ignore);
        started.wait();

        std::shared_ptr<void> data(nullptr, [&](void*) { freeingThread = QThread::currentThread(); });
        job.start([held = std::move(data)](const Task&) { return 2; }, ignore);
        job.start([](const Task&) { return 3; }, ignore);
        released.count_down();

        QTRY_VERIFY(freeingThread != nullptr);
        QVERIFY(freeingThread != thread());
    }

    void aFailureArrivesAsAValueOnTheGuiThread()
    {
        Activity activity;
        LatestJob job(activity, "work");
        QString message;
        job.start([](const Task&) -> int { throw Error("it broke", "a.npy"); },
                  [&](const Result<int>& result) {
                      QCOMPARE(QThread::currentThread(), thread());
                      message = result.error().message();
                  });
        QTRY_COMPARE(message, "a.npy: it broke");
    }

    void cancellingEverythingTellsEachJob()
    {
        Activity activity;
        LatestJob job(activity, "Loading");
        std::latch started(1);
        std::optional<Error::Kind> reason;
        job.start([&](const Task& task) { return waitUntilStopped(started, task); },
                  [&](const Result<int>& result) { reason = result.error().kind(); });
        started.wait();
        QCOMPARE(activity.status().label, "Loading");

        activity.cancelAll();
        QVERIFY(reason == Error::Kind::Cancelled);
        QVERIFY(!activity.isBusy());
    }

    void aDestroyedJobNeverCallsBack()
    {
        bool wasCalled = false;
        std::latch started(1);
        {
            Activity activity;
            LatestJob job(activity, "work");
            job.start([&](const Task& task) { return waitUntilStopped(started, task); },
                      [&](const Result<int>&) { wasCalled = true; });
            started.wait();
        }
        QCoreApplication::processEvents();
        QVERIFY(!wasCalled);
    }

    void aRoughResultComesBeforeTheFinalOne()
    {
        Activity activity;
        LatestJob job(activity, "work");
        std::latch seen(1);
        QList<std::pair<int, bool>> delivered;
        const auto work = [&](const Task&, const LatestJob::Publish<int>& publish) {
            publish(1);
            seen.wait();
            return 2;
        };
        job.startInStages<int>(work, [&](const Result<int>& result) {
            delivered.emplace_back(*result, job.isRunning());
            if (*result == 1)
                seen.count_down();
        });
        QTRY_VERIFY(!activity.isBusy());
        QCOMPARE(delivered, (QList<std::pair<int, bool>>{{1, true}, {2, false}}));
    }

    void nestedLoopsVisitEveryIndexOnce()
    {
        std::vector<int> visits(40 * 50);
        parallelFor(40, {}, [&](std::int64_t outer) {
            parallelFor(50, {}, [&](std::int64_t inner) { ++visits[outer * 50 + inner]; });
        });
        QCOMPARE(visits, std::vector<int>(visits.size(), 1));
    }

    void aLoopThrowsWhatItsBodyThrew()
    {
        const auto body = [](std::int64_t index) {
            if (index == 77)
                throw Error("seventy-seven");
        };
        QCOMPARE(errorOf([&] { parallelFor(1000, {}, body); }), "seventy-seven");
    }
};

TENSORSCOPE_SUITE(JobTest);

} // namespace tensorscope::testing

#include "JobTest.moc"
