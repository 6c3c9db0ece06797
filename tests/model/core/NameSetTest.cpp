#include "model/core/NameSet.h"

#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class NameSetTest : public QObject {
    Q_OBJECT

    static QString within(qsizetype length, const NameSet& names, const QString& name)
    {
        return names.shortened(name, [length](const QString& text) { return text.size() <= length; });
    }

    static QStringList sweep()
    {
        QStringList names;
        for (const char* rate : {"1e-3", "3e-4", "1e-4"}) {
            for (const char* decay : {"0.01", "0.1", "0"}) {
                for (const char* seed : {"1", "2", "10"})
                    names << QString("resnet50_lr%1_wd%2_bs64_seed%3_cosine_warmup").arg(rate, decay, seed);
            }
        }
        return names;
    }

private slots:
    void onlyAsMuchOfWhatIsSharedGoesAsMust()
    {
        const NameSet names(sweep());
        const QString name = sweep().front();
        QCOMPARE(within(47, names, name), name);
        QCOMPARE(within(35, names, name), "resnet50_lr1e-3_wd0.01_bs64_seed1…");
        QCOMPARE(within(25, names, name), "…lr1e-3_wd0.01…seed1…");
    }

    void theValuesOfSettingsAreTheLastToGo()
    {
        const NameSet names(sweep());
        QCOMPARE(within(19, names, sweep().front()), "lr1e-3_wd0.01…seed1");
        QCOMPARE(within(15, names, sweep().front()), "lr1e-3_wd0.01…1");
        QCOMPARE(within(11, names, sweep().front()), "1e-3…0.01…1");
    }

    void aStrangerInTheSetChangesNothing()
    {
        const NameSet names(sweep() + QStringList{"baseline"});
        QCOMPARE(within(25, names, sweep().front()), "…lr1e-3_wd0.01…seed1…");
        QCOMPARE(within(25, names, "baseline"), "baseline");
    }

    void wordsEndWhereTheirNumbersDo()
    {
        const NameSet names({"resnet50lr0.1seed1cosinewarmup", "resnet50lr0.3seed1cosinewarmup"});
        QCOMPARE(within(10, names, "resnet50lr0.3seed1cosinewarmup"), "…lr0.3…");
    }

    void aNameThatBeginsAnotherKeepsItsEnd()
    {
        const NameSet names({"some_long_experiment_name", "some_long_experiment_name_v2"});
        QCOMPARE(within(10, names, "some_long_experiment_name"), "some…name");
        QCOMPARE(within(10, names, "some_long_experiment_name_v2"), "some…v2");
    }

    void aNameWithNothingSharedLosesItsMiddle()
    {
        QCOMPARE(within(7, NameSet({"abcdefghijkl", "x"}), "abcdefghijkl"), "abc…jkl");
        QCOMPARE(within(7, NameSet(), "abcdefghijkl"), "abc…jkl");
    }

    void withNoRoomForTheDifferenceItIsNumbered()
    {
        QCOMPARE(within(8, NameSet({"aaaaaaXaaaaaa", "aaaaaaYaaaaaa"}), "aaaaaaYaaaaaa"), "aa…aa #2");
    }

    void noTwoLookTheSameAtAnyTwoWidths()
    {
        std::minstd_rand random(5);
        const QStringList pieces{"a", "b", "run", "1", "10", "0.1", "1e-3", "_", "-", "/", ".", "=", "é"};
        for (int round = 0; round < 60; ++round) {
            QStringList all = round == 0 ? sweep() : QStringList();
            while (all.size() < 27) {
                // Each is a small change to another.
                QString name = all.isEmpty() ? "run_a_1_b" : all[qsizetype(random() % all.size())];
                all << name.insert(qsizetype(random() % (name.size() + 1)),
                                   pieces[qsizetype(random() % pieces.size())]);
            }
            const NameSet names(all);
            QHash<QString, QString> owners;
            for (const QString& name : std::as_const(all)) {
                for (qsizetype length = 5; length <= name.size(); ++length) {
                    const QString shown = within(length, names, name);
                    QVERIFY2(shown.size() <= length, qPrintable(shown));
                    QCOMPARE(shown + " is " + owners.value(shown, name), shown + " is " + name);
                    owners[shown] = name;
                }
            }
        }
    }
};

TENSORSCOPE_SUITE(NameSetTest);

} // namespace tensorscope::testing

#include "NameSetTest.moc"
