// Opens the window on some paths, goes through its pages, and closes them again. For each stage it prints
// the seconds that it took, and the longest time for which the window did not answer.
#include "app/window/Documents.h"
#include "support/Driver.h"
#include "views/pages/PageKinds.h"
#include "views/pages/curves/CurveCard.h"

#include <QElapsedTimer>
#include <QLineEdit>
#include <QTimer>

#include <cstdio>

namespace tensorscope::testing {
namespace {

/// Notes whose event took longest, which says where to look.
class TimingApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override
    {
        const char* const name = receiver->metaObject()->className();
        QElapsedTimer timer;
        timer.start();
        const bool isHandled = QApplication::notify(receiver, event);
        slowest = std::max(slowest, std::pair(timer.elapsed(), name));
        return isHandled;
    }

    std::pair<qint64, const char*> slowest;
};

class PauseMeter {
public:
    void measure(const QString& stage, const std::function<void()>& action)
    {
        QElapsedTimer sinceStart;
        QElapsedTimer sinceBeat;
        qint64 longestPause = 0;
        int quietBeats = 0;
        std::optional<qint64> firstChart;
        QEventLoop loop;
        QTimer heartbeat;
        heartbeat.setTimerType(Qt::PreciseTimer);
        QObject::connect(&heartbeat, &QTimer::timeout, [&] {
            longestPause = std::max(longestPause, sinceBeat.restart());
            if (!firstChart && isLoading() && showsChart())
                firstChart = sinceStart.elapsed();
            quietBeats = m_driver.window.isSettled() ? quietBeats + 1 : 0;
            if (quietBeats == 5)
                loop.quit();
        });

        auto& slowest = static_cast<TimingApplication*>(qApp)->slowest;
        slowest = {0, ""};
        sinceStart.start();
        sinceBeat.start();
        heartbeat.start(2);
        action();
        loop.exec();
        std::printf("  %-10s %6.2f s, longest pause %3lld ms (%lld in %s)", qPrintable(stage),
                    double(sinceStart.elapsed()) / 1000, longestPause, slowest.first, slowest.second);
        if (firstChart)
            std::printf(", first chart after %.2f s while still loading", double(*firstChart) / 1000);
        std::puts("");
    }

    void visit(const QStringList& paths)
    {
        Session& session = m_driver.bench.session;
        measure("open", [&] { m_driver.window.documents().open(paths); });
        const QString first = session.workspace().page;
        for (const QString& page : pageNames()) {
            if (page != first)
                measure(page, [&] { session.edit([&](Workspace& workspace) { workspace.page = page; }); });
        }
        auto& filter = m_driver.find<QLineEdit>("Filter runs, tags and tensors");
        measure("filter", [&] { filter.setText("7"); });
        measure("unfilter", [&] { filter.clear(); });
        measure("close", [&] { m_driver.window.documents().closeAll(); });
    }

private:
    bool isLoading() const
    {
        return std::ranges::any_of(m_driver.bench.store.snapshot().sources,
                                   [](const SourcePointer& source) { return source->isLoading; });
    }

    bool showsChart() const
    {
        return std::ranges::any_of(m_driver.window.findChildren<CurveCard*>(),
                                   [](const CurveCard* card) { return card->picture() != nullptr; });
    }

    Driver m_driver;
};

} // namespace
} // namespace tensorscope::testing

int main(int argc, char** argv)
{
    const tensorscope::testing::TimingApplication application(argc, argv);
    tensorscope::applyNamedTheme("light");
    tensorscope::testing::PauseMeter().visit(QApplication::arguments().mid(1));
}
