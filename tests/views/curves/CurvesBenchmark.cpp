// Times the Curves page from a change of its spec to the finished frame: the job, the drawing and the replot.
// The arguments long, runs, sweep and tags choose among its parts.
#include "model/run/SeriesBuilder.h"
#include "views/pages/curves/CardGrid.h"
#include "views/pages/curves/CurveCard.h"
#include "views/pages/curves/CurvesPage.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <QScrollBar>

#include <cstdio>
#include <random>

using namespace tensorscope;

namespace {

/// Falling, noisy losses.
SourcePointer madeSource(int runs, int tags, int steps)
{
    std::minstd_rand random(1);
    std::normal_distribution<float> noise(1, 0.08F);
    auto source = std::make_shared<Source>();
    source->spec.name = "made";
    for (int index = 0; index < runs; ++index) {
        auto run = std::make_shared<Run>();
        run->name = QString("run%1").arg(index);
        run->hparams = {{"lr", std::pow(10.0, -2 - double(random() % 5) / 2)},
                        {"batch", std::int64_t(16) << random() % 4},
                        {"dropout", double(random() % 1000) / 2000},
                        {"optimizer", QStringList{"adam", "lion", "sgd"}[qsizetype(random() % 3)]},
                        {"seed", std::int64_t(index % 5)}};
        for (int fixed = 0; fixed < 45; ++fixed)
            run->hparams[QString("setting%1").arg(fixed)] = double(fixed);
        for (int tag = 0; tag < tags; ++tag) {
            SeriesBuilder builder;
            for (int step = 0; step < steps; ++step)
                builder.append(step, 1.7e9 + step,
                               noise(random) * (0.2F + std::exp(-5.0F * float(step) / float(steps))));
            run->scalars[QString("group%1/loss%2").arg(tag / 100).arg(tag)] = builder.series();
        }
        source->runs.push_back(run);
    }
    return source;
}

class TimedPage {
public:
    TimedPage(const char* title, const SourcePointer& source, QSize size)
    {
        std::printf("%s\n", title);
        m_store.put(source);
        m_session.amend([this](Workspace& workspace) { workspace.assignRunColors(m_store.snapshot()); });
        page.resize(size);
        time("first picture", 1, [this](int) { page.show(); });
    }

    /// With `isWorking`, the answer is there once that says no; the time until all is drawn follows it.
    void time(const char* label, int frames, const std::function<void(int)>& change,
              const std::function<bool()>& isWorking = {})
    {
        std::vector<double> answers;
        std::vector<double> milliseconds;
        for (int frame = 0; frame < frames; ++frame) {
            QElapsedTimer timer;
            timer.start();
            change(frame);
            const auto waitWhile = [&](const std::function<bool()>& isRunning) {
                const auto isBusy = [&] { return isRunning() || page.hasRefreshPending(); };
                // A finished job leaves layouts and paints to be done, and those may start another.
                for (int quietPasses = 0; quietPasses < 3; quietPasses = isBusy() ? 0 : quietPasses + 1)
                    QApplication::processEvents(isBusy() ? QEventLoop::WaitForMoreEvents
                                                         : QEventLoop::AllEvents);
                return double(timer.nsecsElapsed()) / 1e6;
            };
            const auto isAnyRunning = [this] { return m_activity.isBusy(); };
            answers.push_back(waitWhile(isWorking ? isWorking : isAnyRunning));
            milliseconds.push_back(waitWhile(isAnyRunning));
        }
        std::ranges::sort(answers);
        std::ranges::sort(milliseconds);
        std::printf("  %-28s median %7.1f ms   slowest %7.1f ms", label, answers[frames / 2], answers.back());
        if (isWorking)
            std::printf("   with the curves %7.1f ms", milliseconds[frames / 2]);
        std::printf("\n");
    }

    void timeSpec(const char* label, int frames, const std::function<void(CurveSpec&, int)>& change,
                  const std::function<bool()>& isWorking = {})
    {
        time(
            label, frames,
            [&](int frame) { m_session.editSpec<CurveSpec>([&](CurveSpec& spec) { change(spec, frame); }); },
            isWorking);
    }

private:
    Activity m_activity;
    Store m_store;
    Session m_session;
    ViewContext m_context{m_store, m_session, m_activity};

public:
    CurvesPage page{m_context};
};

void timeOneLongRun()
{
    constexpr double steps = 1e7;
    TimedPage timed("One run of 10,000,000 points", madeSource(1, 1, int(steps)), {1092, 600});
    const QRectF area = timed.page.findChild<CurveCard*>()->plot().area();
    std::printf("  the plot is %g x %g pixels\n", area.width(), area.height());
    const auto zoom = [](CurveSpec& spec, int frame) {
        const double half = steps / 2 * std::pow(0.8, frame);
        spec.linkedRange = {steps / 2 - half, steps / 2 + half};
    };
    const auto pan = [](CurveSpec& spec, int frame) {
        spec.linkedRange = {frame * 3e4, frame * 3e4 + 0.8 * steps};
    };
    timed.timeSpec("zoom", 60, zoom);
    timed.timeSpec("pan", 60, pan);
    timed.timeSpec("change of smoothing", 10,
                   [](CurveSpec& spec, int frame) { spec.options.smoothing = 0.9 + frame * 0.01; });
    timed.timeSpec("zoom, smoothed", 60, zoom);
    timed.timeSpec("pan, smoothed", 60, pan);
}

void timeManyRuns()
{
    TimedPage timed("2,000 runs of 1,000 points", madeSource(2000, 1, 1000), {1092, 600});
    timed.timeSpec("pan", 20, [](CurveSpec& spec, int frame) {
        spec.linkedRange = {frame * 10.0, frame * 10.0 + 800};
    });
}

void timeSweep()
{
    TimedPage timed("The same with 3 tags and 50 hyperparameters, on the Runs tab", madeSource(2000, 3, 1000),
                    {1092, 800});
    auto* table = timed.page.findChild<RunTableView*>();
    const auto isListing = [table] { return table->isListing(); };
    timed.timeSpec(
        "first table", 1, [](CurveSpec& spec, int) { spec.tab = CurveSpec::Tab::Runs; }, isListing);
    timed.timeSpec(
        "sort", 10,
        [](CurveSpec& spec, int frame) { spec.sweep.sort = frame % 2 == 0 ? "dropout" : "group0/loss1"; },
        isListing);
    timed.timeSpec(
        "where", 10,
        [](CurveSpec& spec, int frame) { spec.where = QString("dropout >= %1").arg((9 - frame) * 0.01); },
        isListing);
    timed.timeSpec(
        "group", 10,
        [](CurveSpec& spec, int frame) {
            spec.options.groups = {frame % 2 == 0 ? "lr" : "batch", "optimizer"};
        },
        isListing);
    timed.timeSpec(
        "ungroup", 1, [](CurveSpec& spec, int) { spec.options.groups.clear(); }, isListing);

    const QList<QWidget*> widgets = timed.page.findChildren<QWidget*>();
    auto* plot = dynamic_cast<SweepPlot*>(
        *std::ranges::find_if(widgets, [](QWidget* widget) { return dynamic_cast<SweepPlot*>(widget); }));
    const auto isDrawing = [plot] { return plot->isDrawing(); };
    const auto send = [plot](QEvent::Type type, QPointF point) {
        QMouseEvent event(type, point, plot->mapToGlobal(point), Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(plot, &event);
    };
    for (const auto view : {SweepOptions::View::Parallel, SweepOptions::View::Scatter}) {
        timed.timeSpec(
            view == SweepOptions::View::Parallel ? "parallel coordinates" : "scatter", 1,
            [view](CurveSpec& spec, int) { spec.sweep.view = view; }, isDrawing);
        const QRectF area = plot->area();
        const QPointF start =
            area.bottomLeft() + QPointF(view == SweepOptions::View::Parallel ? 0.19 * area.width() : 1, -1);
        send(QEvent::MouseButtonPress, start);
        timed.time(
            "  brush, growing to all runs", 20,
            [&](int frame) {
                send(QEvent::MouseMove, start + QPointF(area.width(), -area.height() * (frame + 1) / 21));
            },
            isDrawing);
        send(QEvent::MouseButtonRelease, start);
    }
}

void timeManyTags()
{
    TimedPage timed("5,000 tags of 1,000 points", madeSource(1, 5000, 1000), {1092, 600});
    QScrollBar& bar = *timed.page.findChild<CardGrid*>()->verticalScrollBar();
    timed.time("scroll by a wheel's notch", 60,
               [&](int frame) { bar.setValue((frame + 1) * 3 * bar.singleStep()); });
    timed.time("jump to another place", 20,
               [&](int frame) { bar.setValue(bar.maximum() / 20 * (frame + 1)); });
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    applyTheme(Theme::light());
    for (const auto& [name, run] : {std::pair("long", &timeOneLongRun),
                                    {"runs", &timeManyRuns},
                                    {"sweep", &timeSweep},
                                    {"tags", &timeManyTags}}) {
        if (argc == 1 || QApplication::arguments().contains(name))
            run();
    }
}
