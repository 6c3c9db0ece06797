#include "Running.h"
#include "model/tensor/Sources.h"
#include "support/Suite.h"
#include "views/export/DataWriters.h"
#include "views/pages/layers/LayerTreeView.h"
#include "views/pages/layers/NextTokensView.h"

namespace tensorscope::testing {

class LanguageViewsTest : public QObject {
    Q_OBJECT

private:
    static QString manual() { return fixture("language/manual"); }
    static QStringList tokens() { return expectedOfManual()["tokens"].toVariant().toStringList(); }

    static QStringList tickLabels(const FigureLayout::PlacedAxis& axis)
    {
        QStringList labels;
        for (const FigureLayout::Tick& tick : axis.ticks)
            labels << tick.label;
        return labels;
    }

    static QByteArray written(const QString& name, const QString& text, const QStringList& flags)
    {
        const Scratch scratch;
        const CommandResult result =
            command(QStringList{"activations", manual(), "--text", text, "-o", scratch.path(name)} + flags);
        if (result.status != Done)
            throw Error(result.err);
        return contentsOf(scratch.path(name));
    }

private slots:
    void aSentenceShowsEveryHeadsAttentionWithItsTokens()
    {
        Driver driver({manual()}, pageName::layers);
        driver.type("Text", manualSentence());
        VERIFY_CONTAINS(shownScene(driver).title, "model.layers.0.self_attn:attention_probs for \"A file");
        driver.choose("Layer", "model.layers.1.self_attn:attention_probs");

        const ArrangedTensor& maps = shownScene(driver).heatmap->arranged();
        QCOMPARE(maps.tiles(), 4);
        QCOMPARE(maps.labelOf(AxisRole::Rows).items, tokens());
        QCOMPARE(maps.labelOf(AxisRole::Columns).items, tokens());
        const std::vector<double> last = maps.read<double>(2, {maps.rows() - 1, 1}, {0, maps.columns()}, {});
        const QJsonArray expected = expectedOfManual()["attention_of_last_token"].toArray();
        for (qsizetype key = 0; key < expected.size(); ++key)
            QVERIFY(isNear(last.at(key), expected[key].toDouble()));

        // Two by two: each row and each column of heads has all the tokens.
        auto scene = std::make_shared<HeatmapScene>(shownScene(driver));
        scene->mosaic = Mosaic(*scene->heatmap);
        const HeatmapFigure figure(scene, {900, 700}, std::nullopt);
        QCOMPARE(tickLabels(figure.layout().panels[0].x), tokens() + tokens());
        QCOMPARE(tickLabels(figure.layout().panels[0].y), tokens() + tokens());
        QCOMPARE(faultOfCopiedCommand(driver), "");
    }

    void aClickOnAModuleShowsItsAttentionOrItsOutput()
    {
        Driver driver({manual()}, pageName::layers);
        driver.type("Text", manualSentence());
        auto& table = driver.find<LayerTreeView>();
        driver.clickRow(table, "1");
        VERIFY_CONTAINS(shownScene(driver).title, "model.layers.1 for");
        const Statistics all = shownScene(driver).heatmap->statistics();
        QVERIFY(isNear(all.norm() / std::sqrt(double(all.count)),
                       expectedOfManual()["layers"]["model.layers.1"]["rms"].toDouble()));
        driver.clickRow(table, "self_attn");
        VERIFY_CONTAINS(shownScene(driver).title, "model.layers.0.self_attn:attention_probs for");

        driver.type("Text", "the tree");
        VERIFY_CONTAINS(shownScene(driver).title, "self_attn:attention_probs for \"the tree\"");
    }

    void hiddenStatesAreTokensByFeaturesEvenIfAsManyOfEach()
    {
        Driver driver({manual()}, pageName::layers);
        driver.type("Text", QString(" the").repeated(32));
        driver.choose("Layer", "model.layers.1");
        const ArrangedTensor& states = shownScene(driver).heatmap->arranged();
        QCOMPARE(states.tensor().shape(), (Shape{1, 32, 32}));
        QCOMPARE(Spelling<Arrangement>::write(states.arrangement()), "0,rows,cols");
        QCOMPARE(states.labelOf(AxisRole::Rows).items, QStringList(32, " the"));
        QCOMPARE(states.labelOf(AxisRole::Columns).meaning, AxisMeaning::Feature);
        QCOMPARE(states.indexText({0, 3, 7}), "[0, 3 \" the\", 7]");
    }

    void aBatchOfIdsIsNotTakenForAPicture()
    {
        const Scratch scratch;
        QFile file(scratch.path("ids.npy"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        writeNpy(file, memoryTensor({3, 4}, std::vector<std::int64_t>(12, 300)));
        file.close();
        Driver driver({manual()}, pageName::layers);
        driver.drop(file.fileName());
        driver.choose("Layer", "model.norm");
        QCOMPARE(Spelling<Arrangement>::write(shownScene(driver).heatmap->arranged().arrangement()),
                 "0,rows,cols");
    }

    void theCursorRunsTheSameTextThroughEachCheckpoint()
    {
        Driver driver({manual()}, pageName::layers);
        driver.type("Text", manualSentence());
        driver.choose("Layer", "model.norm");
        const auto rms = [&] {
            const Statistics all = shownScene(driver).heatmap->statistics();
            return all.norm() / std::sqrt(double(all.count));
        };
        const QJsonValue expected = expectedOfManual()["layers"]["model.norm"];
        QVERIFY(isNear(rms(), expected["rms"].toDouble()));
        driver.type("Step", "100");
        VERIFY_CONTAINS(shownScene(driver).note, "step 100");
        QVERIFY(isNear(rms(), expected["early_rms"].toDouble()));
    }

    void theLikeliestTokensAreThoseOfTransformers()
    {
        Driver driver({manual()}, pageName::layers);
        driver.type("Text", manualSentence());
        driver.clickTab("Next Tokens");
        const auto& view = driver.find<NextTokensView>();
        const QJsonArray blocks = expectedOfManual()["next_tokens"].toArray();
        QCOMPARE(std::ssize(view.shown()->blocks), blocks.size());
        for (qsizetype block = 0; block < blocks.size(); ++block) {
            for (qsizetype rank = 0; rank < blocks[block].toArray().size(); ++rank) {
                const NextTokens::Guess& guess = view.shown()->blocks[block].guesses[rank];
                QCOMPARE(guess.text, blocks[block][rank]["token"].toString());
                QVERIFY(isNear(guess.probability, blocks[block][rank]["probability"].toDouble()));
            }
        }

        driver.choose("At token", "1  " + tokens()[1]);
        driver.type("How many", "2");
        QCOMPARE(view.shown()->position, 1);
        QCOMPARE(view.shown()->blocks[0].guesses.size(), 2);
        QCOMPARE(faultOfCopiedCommand(driver), "");
        driver.type("Text", "a");
        QCOMPARE(view.shown()->position, 0);

        const QJsonObject json =
            command({"activations", manual(), "--text", manualSentence(), "--show=next-tokens", "--json"})
                .json();
        QCOMPARE(json["blocks"][2]["likeliest"][0]["token"], blocks[2][0]["token"]);
    }

    void tokensStayTextInFiles()
    {
        const QString text = "=<\",\n";
        QCOMPARE(written("a.csv", text, {"--channel=0"}).left(30),
                 "query,'=,<,\"\"\"\",\",\",\"\n\"\n'=,1,0");
        QVERIFY(written("a.csv", text, {"--layer=model.norm", "--slice=0,1:3"}).contains(",31\n<,"));
        const QByteArray svg = written("a.svg", text, {});
        QVERIFY(svg.contains(">&lt;</text>"));
        QVERIFY(svg.contains(">\\n</text>"));

        const QByteArray likeliest = expectedOfManual()["next_tokens"][2][0]["token"].toString().toUtf8();
        QVERIFY(
            written("a.svg", manualSentence(), {"--show=next-tokens"}).contains('>' + likeliest + "</text>"));
        QVERIFY(written("a.csv", manualSentence(), {"--show=next-tokens"})
                    .contains("model.layers.2,1," + likeliest + ','));
    }
};

TENSORSCOPE_SUITE(LanguageViewsTest);

} // namespace tensorscope::testing

#include "LanguageViewsTest.moc"
