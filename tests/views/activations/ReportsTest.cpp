#include "Running.h"
#include "model/compare/Parting.h"
#include "model/tensor/Sources.h"
#include "readers/folders/SourceReader.h"
#include "support/Suite.h"
#include "views/activations/ReportView.h"
#include "views/export/DataWriters.h"
#include "views/pages/layers/LayerTreeView.h"

#include <QtEndian>

namespace tensorscope::testing {

/// The overview of one model's layers, and where two models part.
class ReportsTest : public QObject {
    Q_OBJECT

private:
    static QString manual() { return fixture("language/manual"); }

    static QJsonObject printed(const QStringList& words)
    {
        const CommandResult result = command(QStringList{"activations", "--json"} + words);
        if (result.status != Done)
            throw Error(result.err);
        return result.json();
    }

    static QJsonObject layerNamed(const QJsonObject& report, const QString& name)
    {
        for (const auto& layer : report["layers"].toArray()) {
            if (layer.toObject()["name"] == name)
                return layer.toObject();
        }
        throw Error("no layer is called " + name);
    }

    static const LayerReport& reportOf(const Driver& driver)
    {
        const LayerReportPointer& report = driver.find<ReportView>().report();
        if (!report)
            throw Error("no report is shown: " + driver.visibleText());
        return *report;
    }

    static void clickLayer(Driver& driver, const QString& name)
    {
        const auto& table = *driver.find<ReportView>().findChild<QTreeView*>();
        const QModelIndex row = table.model()->index(int(reportOf(driver).layers.indexOf(name)), 1);
        driver.find<ReportView>().findChild<QTreeView*>()->scrollTo(row);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(row).center());
        driver.settle();
    }

private slots:
    void theOverviewHasTheNumbersOfTransformers()
    {
        const QJsonObject overview = printed({manual(), "--text", manualSentence(), "--show=overview"});
        QVERIFY(overview["first_nan"].isNull());
        const QJsonObject expected = expectedOfManual()["layers"].toObject();
        for (const QString& name : expected.keys()) {
            for (const char* const key : {"rms", "max_abs"})
                QVERIFY2(isNear(layerNamed(overview, name)[key].toDouble(), expected[name][key].toDouble()),
                         qPrintable(name));
        }
        // No token sees a later one.
        const auto length = double(expectedOfManual()["tokens"].toArray().size());
        QVERIFY(isNear(layerNamed(overview, "model.layers.0.self_attn:attention_probs")["zeros"].toDouble(),
                       (length - 1) / (2 * length)));
    }

    void aClickInTheOverviewGoesToThatLayer()
    {
        Driver driver({manual()}, pageName::layers);
        driver.type("Text", manualSentence());
        driver.clickTab("Overview");
        QCOMPARE(faultOfCopiedCommand(driver), "");
        clickLayer(driver, "model.layers.2.mlp.up_proj");
        VERIFY_CONTAINS(shownScene(driver).title, "model.layers.2.mlp.up_proj for");
        QCOMPARE(driver.find<LayerTreeView>().currentIndex().data(), "up_proj");

        driver.clickTab("Overview");
        auto& chart = driver.find<PlotWidget>("Chart of the layers");
        const QString fifth = reportOf(driver).layers[4];
        QTest::mouseClick(&chart, Qt::LeftButton, {},
                          QPointF(chart.placeOf(5, 1).x(), chart.area().center().y()).toPoint());
        driver.settle();
        VERIFY_CONTAINS(shownScene(driver).title, fifth + " for");
    }

    void theFirstNanFollowsTheCursor()
    {
        const Scratch scratch;
        Driver driver({fixture("runs/keras-blowup")}, pageName::layers);
        driver.drop(writeHalvedPicture(scratch));
        driver.clickTab("Overview");
        VERIFY_CONTAINS(driver.visibleText(), "The first NaN is in stem.");
        QCOMPARE(reportOf(driver).layers[*reportOf(driver).marked], "stem");
        driver.type("Step", "0");
        VERIFY_CONTAINS(driver.visibleText(), "No output holds NaN or Inf.");
    }

    void layersThatCannotRunAreListedWithTheReason()
    {
        const Scratch scratch;
        QFile ids(scratch.path("ids.npy"));
        QVERIFY(ids.open(QIODevice::WriteOnly));
        writeNpy(ids, memoryTensor({1, 3}, std::vector<std::int64_t>{5, 6, 7}));
        ids.close();
        Driver driver({fixture("language/decoder.onnx")});
        driver.drop(ids.fileName());
        driver.clickTab("Overview");
        VERIFY_CONTAINS(driver.visibleText(), "layers cannot run");
        QVERIFY(reportOf(driver).table.rows.front().back().isEmpty());
        VERIFY_CONTAINS(reportOf(driver).table.rows.back().back(), "\"attention_mask\"");

        driver.type("Feed", "attention_mask=1,1,1");
        QVERIFY(!driver.visibleText().contains("cannot run"));
    }

    void twoCheckpointsPartAsInTransformers()
    {
        const QJsonObject parting =
            printed({manual(), "--step=100", "--against", manual(), "--text", manualSentence()});
        QCOMPARE(parting["parts_at"], "model.embed_tokens");
        QVERIFY(parting["only_a"].toArray().isEmpty());
        const QJsonObject expected = expectedOfManual()["layers"].toObject();
        for (const QString& name : expected.keys())
            QVERIFY2(
                isNear(layerNamed(parting, name)["rel_l2"].toDouble(), expected[name]["rel_l2"].toDouble()),
                qPrintable(name));
    }

    void aChangedWeightIsFoundAtItsLayer()
    {
        const Scratch scratch;
        const QString original = manual() + "/checkpoint-1500";
        const QString weights = scratch.copy(original, "tuned") + "/model.safetensors";
        QByteArray bytes = contentsOf(weights);
        const auto headerSize = qFromLittleEndian<qint64>(bytes.constData());
        const QJsonValue entry =
            QJsonDocument::fromJson(bytes.mid(8, headerSize))["model.layers.1.mlp.up_proj.weight"];
        bytes.replace(8 + headerSize + entry["data_offsets"][0].toInt(), 64, QByteArray(64, 0));
        writeFile(weights, bytes);

        Driver driver({original, scratch.path("tuned")});
        driver.clickTab("Outputs");
        driver.type("Text", manualSentence());
        VERIFY_CONTAINS(driver.visibleText(), "A and B part at model.layers.1.mlp.up_proj,");
        QCOMPARE(faultOfCopiedCommand(driver), "");
        clickLayer(driver, "model.layers.1.mlp.up_proj");
        VERIFY_CONTAINS(shownScene(driver).title, "model.layers.1.mlp.up_proj for");
    }

    void anExportAgreesWithItsFolderModuleByModule()
    {
        const QString exported = fixture("language/decoder.onnx");
        const QJsonObject parting = printed({manual(), "--against", exported, "--text", manualSentence()});
        QVERIFY(parting["parts_at"].isNull());
        for (const char* const name :
             {"model.embed_tokens", "model.layers.0.self_attn.q_proj", "model.layers.1",
              "model.layers.2.self_attn:attention_probs", "model.norm"})
            QVERIFY2(layerNamed(parting, name)["rel_l2"].toDouble(1) < 1e-5, name);
        QVERIFY(parting["only_a"].toArray().contains("lm_head"));

        const QJsonObject early =
            printed({exported, "--against", manual(), "--against-step=100", "--text", "a file"});
        VERIFY_CONTAINS(early["parts_at"].toString(), "embed_tokens");
    }

    void outputsThatDoNotFitInMemoryAreComparedInSeveralPasses()
    {
        const Snapshot snapshot{{readSource(sourceSpecFor(manual()), {})}};
        const TensorAddress run{"manual", snapshot.runs().front().address.run};
        const RunPair requests = runPairOf(snapshot, {{run, 100}, {run, 1500}}, {.text = manualSentence()});
        const Parting atOnce = partingOf(requests, {});
        const Parting inPasses = partingOf(requests, {}, 10'000);
        QVERIFY(atOnce.layers.size() > 30);
        QVERIFY(std::ranges::equal(atOnce.layers, inPasses.layers, {}, &ComparedLayer::change,
                                   &ComparedLayer::change));
    }

    void twoBareResnetsAreConfirmedTogether()
    {
        const Scratch scratch;
        const QString weights = fixture("cases/running/resnet-basic/weights.pth");
        Driver driver({weights, scratch.copy(weights, "copy.pth")});
        driver.drop(writeHalvedPicture(scratch));
        driver.click("Confirm the architecture");
        VERIFY_CONTAINS(driver.visibleText(), "A and B give the same values.");
        QCOMPARE(driver.workspace().sources.size(), 2);
    }
};

TENSORSCOPE_SUITE(ReportsTest);

} // namespace tensorscope::testing

#include "ReportsTest.moc"
