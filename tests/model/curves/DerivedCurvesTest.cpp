#include "MadeRuns.h"
#include "model/curves/RunTableSource.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class DerivedCurvesTest : public QObject {
    Q_OBJECT

    static Log twoLosses()
    {
        SeriesBuilder validation;
        validation.append(2, 0, 10.0);
        validation.append(6, 0, 18.0);
        return {.scalars = {{"train/loss", seriesOver(0, 8, [](Step step) { return 10.0 - double(step); })},
                            {"val/loss", validation.series()}}};
    }

    static QString pointsOf(const QStringList& definitions, const QString& tag)
    {
        const Series series =
            DerivedCurves(definitions).seriesOf(*runsOf({{"a", twoLosses()}}).front().run, tag);
        QStringList points;
        for (std::size_t position = 0; position < series.size(); ++position)
            points << QString("%1:%2").arg(series.stepAt(position)).arg(series.valueAt(position));
        return points.join(' ');
    }

private slots:
    void itHasTheStepsOfItsFirstTagThatTheOthersSpan()
    {
        QCOMPARE(pointsOf({"gap={train/loss}-{val/loss}"}, "gap"), "2:-2 3:-5 4:-8 5:-11 6:-14");
        QCOMPARE(pointsOf({"gap={val/loss}-{train/loss}"}, "gap"), "2:2 6:14");
        QCOMPARE(pointsOf({"gap={val/loss}-{train/loss}", " twice = 2*{gap} + step "}, "twice"), "2:6 6:34");
    }

    void itsArithmeticIsPythons_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<double>("value");
        QTest::newRow("exp") << "exp({x})" << 20.085536923187668;
        QTest::newRow("log") << "log ({x})" << 1.0986122886681098;
        QTest::newRow("power") << "-{x}**2" << -9.0;
        QTest::newRow("tower") << "2^{x}^2" << 512.0;
        QTest::newRow("pi") << "{x}*pi" << 9.42477796076938;
        QTest::newRow("choice") << "{x} >= 3 ? 1e-3 : 0" << 0.001;
        QTest::newRow("nan") << "max(0, sqrt(−{x}))" << notANumber;
        QTest::newRow("inf") << "{x}/0" << infinity;
    }

    void itsArithmeticIsPythons()
    {
        QFETCH(const QString, expression);
        QFETCH(const double, value);
        QCOMPARE(Formula(Derivation("y=" + expression)).valueAt(0, std::array{3.0}), value);
    }

    void aMistakeIsNamed_data()
    {
        QTest::addColumn<QStringList>("definitions");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("no name") << QStringList{"exp({val/loss})"} << "NAME=EXPRESSION";
        QTest::newRow("no braces") << QStringList{"p=exp(loss)"} << "tags in braces";
        QTest::newRow("tag") << QStringList{"p={val/los}"} << "the nearest: \"val/loss\"";
        QTest::newRow("function") << QStringList{"p=epx({val/loss})"} << "no function \"epx\"";
        QTest::newRow("bracket") << QStringList{"p=exp({val/loss}"} << "parenthesis";
        QTest::newRow("comma") << QStringList{"p=0,5*{val/loss}"} << "decimals take a point";
        QTest::newRow("assignment") << QStringList{"p={val/loss}=1"} << "second =";
        QTest::newRow("logged") << QStringList{"val/loss={train/loss}"} << "already";
        QTest::newRow("twice") << QStringList{"p={val/loss}", "p={train/loss}"} << "already";
        QTest::newRow("ring") << QStringList{"p={q}", "q={p}"} << "not before this";
    }

    void aMistakeIsNamed()
    {
        QFETCH(const QStringList, definitions);
        QFETCH(const QString, complaint);
        VERIFY_CONTAINS(errorOf([&] {
                            DerivedCurves(definitions).requireFits(runsOf({{"a", twoLosses()}}));
                        }),
                        complaint);
    }

    void epochsAreNotMixedWithIterations()
    {
        Log log = twoLosses();
        log.scalars["val/loss"].setUnit(StepUnit::Epochs);
        const RunPointer run = runsOf({{"a", log}}).front().run;
        VERIFY_CONTAINS(
            errorOf([&] { DerivedCurves({"gap={val/loss}-{train/loss}"}).seriesOf(*run, "gap"); }), "epochs");
    }

    void itIsSmoothedAveragedAndTabledAsALoggedOneIs()
    {
        const MadeLogs plain{{"a", lossLog(seriesOf({3, 1, 2}))},
                             {"b", lossLog(seriesOf({5, 4, 1}))},
                             {"c", {.hparams = {{"lr", 1.0}}}}};
        const MadeLogs squared{{"a", lossLog(seriesOf({9, 1, 4}))}, {"b", lossLog(seriesOf({25, 16, 1}))}};
        const QStringList derived{"error={loss}^2"};
        const CurveOptions options{.smoothing = 0.5, .groups = {"*"}};
        const CurvePointer made =
            pictureOf(plain, {.tags = {"error"}, .derived = derived, .options = options}).curves.at(0).curve;
        const CurvePointer logged = pictureOf(squared, {.options = options}).curves.at(0).curve;
        for (std::size_t position = 0; position < 3; ++position) {
            QCOMPARE(made->smoothed.at(position), logged->smoothed.at(position));
            QCOMPARE(made->bands.at(0).high.at(position), logged->bands.at(0).high.at(position));
        }
        const RunTable table =
            RunTableSource().table(runsOf(plain), {.derived = derived, .tableTags = {"error"}});
        QCOMPARE(table.cellAt(table.rows.at(0), 2).text, "4");
        QCOMPARE(
            pictureOf(plain, {.derived = derived, .options = {.x = "error"}}).curves.at(1).curve->x.at(1),
            16.0);
    }

    void aKeptCurveFollowsItsFormulaAndItsRun()
    {
        CurveSource source;
        const auto last = [&](const ShownRuns& runs, const QString& definition) {
            const CurvePointer curve =
                source.curves(runs, SeriesKind::Scalar, {.tags = {"y"}, .derived = {definition}})
                    .curves.at(0)
                    .curve;
            return curve->values.at(curve->values.size() - 1);
        };
        const ShownRuns runs = runsOf({{"a", lossLog(seriesOf({1, 2}))}});
        QCOMPARE(last(runs, "y={loss}+1"), 3.0);
        QCOMPARE(last(runs, "y={loss}+2"), 4.0);
        QCOMPARE(last(runsOf({{"a", lossLog(seriesOf({1, 2, 7}))}}), "y={loss}+2"), 9.0);
    }
};

TENSORSCOPE_SUITE(DerivedCurvesTest);

} // namespace tensorscope::testing

#include "DerivedCurvesTest.moc"
