#include "model/curves/RunCondition.h"

#include "MadeRuns.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class RunConditionTest : public QObject {
    Q_OBJECT

    static ShownRuns sweep()
    {
        const QString adam = "adam";
        return runsOf({{"a",
                        {.hparams = {{"lr", 0.001},
                                     {"optimizer", adam},
                                     {"bf16", true},
                                     {"seed", std::int64_t(9007199254740993)},
                                     {"model/version", QString("1.1")}}}},
                       {"b",
                        {.hparams = {{"lr", QString("1e-2")},
                                     {"optimizer", QString("sgd")},
                                     {"bf16", QString("False")},
                                     {"seed", std::int64_t(9007199254740992)},
                                     {"batch size", std::int64_t(64)},
                                     {"model/version", QString("1.10")}}}},
                       {"c", {.hparams = {{"lr", 0.1}, {"optimizer", adam}}}}});
    }

private slots:
    void itKeepsTheRunsThatPass_data()
    {
        QTest::addColumn<QString>("condition");
        QTest::addColumn<QString>("passing");
        for (const auto& [condition, passing] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"", "abc"},
                 {"lr < 0.01 and optimizer == \"adam\"", "a"},
                 {"lr<=1e-2", "ab"},
                 {"lr ≤ 0.01 AND optimizer = “adam”", "a"},
                 {"optimizer == adam", "ac"},
                 {"optimizer != 'adam' || lr > 0.05", "bc"},
                 {"lr > 0.05 or lr < 0.005 and optimizer == sgd", "c"},
                 {"(lr > 0.05 or lr < 0.005) & optimizer == adam", "ac"},
                 {"0.001 < lr < 0.1", "b"},
                 {"lr in [0.001, 0.1]", "ac"},
                 {"optimizer not in (sgd, lion)", "ac"},
                 {"bf16", "a"},
                 {"bf16 == False", "b"},
                 {"not bf16", "bc"},
                 {"bf16 != true", "b"},
                 {"seed == 9007199254740993", "a"},
                 {"{batch size} >= 64", "b"},
                 {"model/version == \"1.10\"", "b"},
                 {"optimizer < 1", ""}})
            QTest::newRow(condition) << condition << passing;
    }

    void itKeepsTheRunsThatPass()
    {
        QFETCH(const QString, condition);
        QFETCH(const QString, passing);
        QString names;
        for (const ShownRun& run : listedRuns(sweep(), {}, condition))
            names += run.name;
        QCOMPARE(names, passing);
    }

    void aMistakeIsNamed_data()
    {
        QTest::addColumn<QString>("condition");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("name") << "optimiser == adam"
                              << "the nearest: \"optimizer\"";
        QTest::newRow("value") << "optimizer == Adam"
                               << "optimizer is adam, sgd";
        QTest::newRow("decimal comma") << "lr < 0,01"
                                       << "but found ,";
        QTest::newRow("no value") << "lr <"
                                  << "expected a value at the end";
        QTest::newRow("open bracket") << "(lr < 1"
                                      << "expected )";
        QTest::newRow("open quote") << "optimizer == \"adam"
                                    << "expected a value";
        QTest::newRow("deep") << QString(5000, '(') << "nested";
    }

    void aMistakeIsNamed()
    {
        QFETCH(const QString, condition);
        QFETCH(const QString, complaint);
        VERIFY_CONTAINS(errorOf([&] { requireCondition(sweep(), condition); }), complaint);
    }

    void aWrittenEqualityFindsItsRun()
    {
        for (const ShownRun& run : sweep()) {
            for (const auto& [name, value] : run.run->hparams) {
                const QString test = RunCondition::equality(name, value);
                QVERIFY2(RunCondition(test).passes(run.run->hparams), qPrintable(test));
            }
        }
        QCOMPARE(RunCondition::both("a or b", "c"), "(a or b) and c");
    }
};

TENSORSCOPE_SUITE(RunConditionTest);

} // namespace tensorscope::testing

#include "RunConditionTest.moc"
