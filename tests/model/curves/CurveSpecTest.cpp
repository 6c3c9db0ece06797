#include "MadeRuns.h"
#include "model/curves/CardIndex.h"
#include "model/curves/RunTableSource.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class CurveSpecTest : public QObject {
    Q_OBJECT

    static Log logOfTags(const QStringList& tags)
    {
        Log log;
        for (const QString& tag : tags)
            log.scalars[tag] = seriesOf({1});
        return log;
    }

    static QStringList outline(const std::vector<CardSection>& sections)
    {
        QStringList lines;
        for (const CardSection& section : sections) {
            lines << '[' + section.title + ']';
            for (const Card& card : section.cards)
                lines << card.title();
        }
        return lines;
    }

private slots:
    void theSpecSurvivesBeingSaved()
    {
        const Card loss = Card::of(SeriesKind::Scalar, "a \"loss\", [x]");
        CurveSpec spec{.options = {.smoothing = 0.6, .groups = {"lr"}},
                       .tab = CurveSpec::Tab::Runs,
                       .pinned = {loss.id}};
        spec.combine(loss, "lr", true);
        spec.setZoom(loss, {Interval{1, 2}, Interval{0.1, 0.3}, {}});
        QCOMPARE(specFrom<CurveSpec>(settingsOf(spec)), spec);
        VERIFY_CONTAINS(errorOf([] { specFrom<CurveSpec>({{"zoom", {"[1]"}}}); }), "no JSON list");
    }

    void linkedChartsShareTheirXRangeOnly()
    {
        const Card loss = Card::of(SeriesKind::Scalar, "loss");
        const Card rate = Card::of(SeriesKind::Scalar, "rate");
        const Zoom zoom{Interval{1, 2}, Interval{3, 4}, {}};
        CurveSpec linked;
        linked.setZoom(loss, zoom);
        QCOMPARE(linked.chartFor(loss).zoom, zoom);
        QCOMPARE(linked.chartFor(rate).zoom, Zoom{zoom.x});
        QCOMPARE(linked.chartFor(Card::of(SeriesKind::PrCurve, "pr")).zoom, Zoom());

        CurveSpec unlinked{.isUnlinked = true};
        unlinked.setZoom(loss, zoom);
        QCOMPARE(unlinked.chartFor(rate).zoom, Zoom());
    }

    void aCombinedCardGoesWithItsLastTag()
    {
        CurveSpec spec;
        const QString id = spec.combine(Card::of(SeriesKind::Scalar, "loss"), "rate", true);
        spec.separate(id, "loss");
        QCOMPARE(spec.combined.at(0).tags, QStringList("rate"));
        spec.separate(id, "rate");
        QCOMPARE(spec, CurveSpec());
    }

    void cardsStandByPrefixWithThePinnedFirst()
    {
        const auto index = CardIndex::of(runsOf({{"a", logOfTags({"train/loss", "train/acc", "lr"})},
                                                 {"b", logOfTags({"val/loss", "layer/10", "layer/2"})}}));
        QCOMPARE(outline(index.sections({})), QStringList({"[]", "train/loss", "val/loss", "train/acc", "lr",
                                                           "[layer]", "layer/2", "layer/10"}));
        QCOMPARE(outline(index.sections({.tagFilter = "LAY", .pinned = {"scalar:lr"}})),
                 QStringList({"[Pinned]", "lr", "[layer]", "layer/2", "layer/10"}));
    }

    void lossesAndScoresComeFirstAndTimingsLast()
    {
        const auto sectionsOf = [](const QStringList& tags) {
            return outline(CardIndex::of(runsOf({{"a", logOfTags(tags)}})).sections({})).join(' ');
        };
        QCOMPARE(sectionsOf({"a/x", "a/y", "eval/f1", "eval/runtime", "train/epoch", "train/grad_norm",
                             "train/kl_loss", "train/loss"}),
                 "[] train/loss eval/f1 [train] train/kl_loss train/grad_norm [a] a/x a/y [Timings and "
                 "totals] eval/runtime train/epoch");
        QCOMPARE(sectionsOf({"accuracy", "epoch", "loss", "lr"}), "[] loss accuracy lr epoch");
    }

    void aTagWithAStarMeansItselfAlone()
    {
        const ShownRuns runs = runsOf({{"run", logOfTags({"a*", "ab"})}});
        ChartSpec exact{.tags = {"a*"}};
        resolveTags(exact, runs);
        QCOMPARE(exact.tags, QStringList("a*"));
        ChartSpec glob{.tags = {"*"}};
        resolveTags(glob, runs);
        QCOMPARE(glob.tags, QStringList({"a*", "ab"}));
    }

    void aSpecNamesTheWindowsRunsAndColoursOnlyWhereItMust()
    {
        const Log log = logOfTags({"loss"});
        const Snapshot snapshot{{sourceOf({{"a", log}, {"b", log}, {"c", log}})}};
        Workspace workspace;
        workspace.assignRunColors(snapshot);
        ChartSpec spec{.tags = {"loss"}};
        const auto flags = [&] {
            nameRuns(spec, runsInOrder(snapshot), shownRuns(snapshot, workspace));
            return flagsOf(spec).join(' ');
        };
        QCOMPARE(flags(), "--tag=loss");
        workspace.hiddenRuns.insert({"logs", "a"});
        QCOMPARE(flags(), "--tag=loss --run=b --run=c");
        workspace.runColors[{"logs", "c"}] = 7;
        QCOMPARE(flags(), "--tag=loss --run=b --run=c --colors=1,7");
        QCOMPARE(shownRuns(snapshot, spec), shownRuns(snapshot, workspace));
    }

    void theTableOfRunsHasTheUnionOfHyperparameters()
    {
        const ShownRuns runs =
            runsOf({{"a", lossLog(seriesOf({3, 1, 2}), {{"lr", 0.1}, {"net", QString("mlp")}})},
                    {"b", Log{.hparams = {{"net", QString("mlp")}, {"warm", true}}}}});
        const auto lines = [&](const CurveSpec& spec) {
            const RunTable table = RunTableSource().table(runs, spec);
            QStringList text;
            for (std::size_t column = 0; column < table.headings.size(); ++column)
                text << table.headings[column].text() + '=' + table.cellAt(table.rows[0], column).text + '|'
                            + table.cellAt(table.rows[1], column).text;
            return text;
        };
        QCOMPARE(lines({}),
                 QStringList({"lr=0.1|", "net=mlp|mlp", "warm=|true", "loss (min)=1|", "loss (last)=2|"}));
        QCOMPARE(lines({.reversedTags = {"loss"}, .showsOnlyDiffering = true}),
                 QStringList({"lr=0.1|", "warm=|true", "loss (max)=3|", "loss (last)=2|"}));
    }

    void theTrendOfMostRunsDecidesAColumnsBest()
    {
        const auto gap = [](const Series& series) { return Log{.scalars = {{"gap", series}}}; };
        const RunTable table = RunTableSource().table(
            runsOf(
                {{"a", gap(seriesOf({3, 1}))}, {"b", gap(seriesOf({1, 4}))}, {"c", gap(seriesOf({1, 5}))}}),
            {});
        QCOMPARE(table.headings.at(0).text(), "gap (max)");
        QCOMPARE(table.cellAt(table.rows.at(0), 0).text, "3");
    }

    void cellsSortByValueWithTheMissingLast()
    {
        std::vector<RunTable::Cell> cells{{}, {"nan", notANumber}, {"9", 9}, {"sgd"}, {"10", 10}};
        std::ranges::sort(cells,
                          [](const auto& left, const auto& right) { return comesBefore(left, right, true); });
        QStringList texts;
        std::ranges::transform(cells, std::back_inserter(texts), &RunTable::Cell::text);
        QCOMPARE(texts, QStringList({"10", "9", "sgd", "nan", ""}));
    }
};

TENSORSCOPE_SUITE(CurveSpecTest);

} // namespace tensorscope::testing

#include "CurveSpecTest.moc"
