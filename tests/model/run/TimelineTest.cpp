#include "model/run/Timeline.h"

#include "../compare/MadeRuns.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class TimelineTest : public QObject {
    Q_OBJECT

    static constexpr StepScale iterations{};

    /// Its steps and, in seconds, their times.
    static Series timedCurve(StepUnit unit, const std::vector<std::pair<Step, double>>& points)
    {
        SeriesBuilder builder;
        builder.setUnit(unit);
        for (const auto& [step, time] : points)
            builder.append(step, time, 1.0);
        return builder.series();
    }

    static Part savedAt(StepUnit unit, const std::vector<Step>& steps)
    {
        Part part{.name = "model"};
        for (const Step step : steps)
            part.checkpoints.push_back({.path = "model.pt", .step = step, .unit = unit});
        return part;
    }

    static Timeline timelineOfRun(const RunPointer& run) { return {run, {run}}; }

private slots:
    void aLoggedIterationLiesInTheEpochOfItsTime()
    {
        const auto run = std::make_shared<Run>();
        run->scalars["loss"] = timedCurve(StepUnit::Iterations, {{10, 1}, {20, 2}, {30, 3}, {40, 4}});
        run->scalars["accuracy"] = timedCurve(StepUnit::Epochs, {{0, 3.5}, {1, 4.5}});
        const Timeline timeline = timelineOfRun(run);
        const StepScale epochs = timeline.scaleOf(StepUnit::Epochs);
        QCOMPARE(timeline.convert({30, iterations}, epochs), 0);
        QCOMPARE(timeline.convert({40, iterations}, epochs), 1);
        QCOMPARE(timeline.convert({1, epochs}, iterations), 40);
    }

    void withoutALogOfBothThereIsOnlyAnEstimate()
    {
        const auto run = std::make_shared<Run>();
        run->scalars["loss"] = timedCurve(StepUnit::Iterations, {{0, 1}, {1000, 2}});
        run->parts = {savedAt(StepUnit::Epochs, {1, 2, 3, 4})};
        const Timeline timeline = timelineOfRun(run);
        const StepScale saved = timeline.scaleOf(run->parts.front());
        QVERIFY(!timeline.convert({300, iterations}, saved));
        QCOMPARE(timeline.estimate({300, iterations}, saved), 2);
        QCOMPARE(timeline.estimate({3, saved}, iterations), 750);
    }

    void aCurveThatEndsWithTheEpochsCountsThem()
    {
        const auto run = std::make_shared<Run>();
        run->scalars["loss"] = timedCurve(StepUnit::Iterations, {{1, 1}, {4, 2}});
        run->parts = {savedAt(StepUnit::Epochs, {1, 2, 3, 4})};
        const Timeline timeline = timelineOfRun(run);
        QCOMPARE(timeline.convert({3, iterations}, timeline.scaleOf(run->parts.front())), 3);
    }

    void aStepThatCannotBeConvertedStaysAsItIs()
    {
        const Timeline timeline(nullptr, {});
        const Step largest = std::numeric_limits<Step>::max();
        QCOMPARE(timeline.estimate({7, StepScale{StepUnit::Epochs, 1}}, iterations), 7);
        QCOMPARE(timeline.estimate({largest, StepScale{StepUnit::Epochs, 1}}, {StepUnit::Epochs, 0}),
                 largest);
    }
};

TENSORSCOPE_SUITE(TimelineTest);

} // namespace tensorscope::testing

#include "TimelineTest.moc"
