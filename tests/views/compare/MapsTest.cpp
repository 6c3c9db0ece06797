#include "FigureCommands.h"
#include "support/Suite.h"
#include "views/pages/compare/drift/DriftView.h"
#include "views/pages/compare/tensors/PairView.h"

#include <QJsonDocument>

namespace tensorscope::testing {
namespace {

QString hotRun()
{
    return fixture("hot-block/run");
}

QJsonObject expectedOf(const QString& what)
{
    return QJsonDocument::fromJson(contentsOf(fixture("hot-block/expected.json")))[what].toObject();
}

QMap<QString, QJsonObject> rowsOf(const QStringList& words)
{
    QMap<QString, QJsonObject> rows;
    for (const auto& row : command(words + QStringList{"--json"}).json()["tensors"].toArray())
        rows[row.toObject()["name"].toString()] = row.toObject();
    return rows;
}

/// Null equals only null.
bool agree(const QJsonValue& actual, const QJsonValue& expected, double tolerance = 1e-5)
{
    if (expected.isArray())
        return std::ranges::equal(
            actual.toArray(), expected.toArray(),
            [=](const QJsonValue& a, const QJsonValue& b) { return agree(a, b, tolerance); });
    return actual.type() == expected.type()
        && std::abs(actual.toDouble() - expected.toDouble()) <= tolerance * expected.toDouble();
}

QStringList rowNamesOf(const Driver& driver)
{
    QStringList names;
    std::ranges::transform(driver.find<DriftView>().picture()->drift->rows, std::back_inserter(names),
                           &DriftRow::label);
    return names;
}

void clickCell(Driver& driver, const QString& name, Step step)
{
    auto& map = driver.find<DriftView>();
    QTest::mouseClick(&map, Qt::LeftButton, {}, map.cellRect(name, step).center().toPoint());
    driver.settle();
}

} // namespace

class MapsTest : public QObject {
    Q_OBJECT

private slots:
    void everyMeasureIsNumPys_data()
    {
        QTest::addColumn<QString>("measure");
        for (const QString& measure : driftMeasureNames().mid(1))
            QTest::newRow(qPrintable(measure)) << measure;
    }

    void everyMeasureIsNumPys()
    {
        QFETCH(QString, measure);
        const auto rows = rowsOf({"drift", hotRun(), "--measure", measure});
        const QJsonObject expected = expectedOf("run")["tensors"].toObject();
        for (const QString& name : expected.keys()) {
            const QJsonValue values = expected[name][measure];
            // The expected update is the difference of two rounded weights.
            if (values[0].isDouble())
                QVERIFY2(agree(rows[name][measure], values, measure == "adam_update" ? 1e-4 : 1e-5),
                         qPrintable(name));
            else
                QVERIFY2(!rows.contains(name), qPrintable(name));
        }
    }

    void aFoldedBlockIsNumPysConcatenation()
    {
        for (const char* measure : {"rel_l2", "norm", "rms"}) {
            const auto rows = rowsOf({"drift", hotRun(), "--fold", "--measure", measure});
            QVERIFY(
                agree(rows["model/model.layers.3"][measure], expectedOf("run").value("hot_block")[measure]));
        }
    }

    void slotsAreCalledAfterTheirParametersAndKeepTheirNames()
    {
        const QString file = fixture("hot-block/average.pt");
        const auto listed = rowsOf({"ls", file});
        const QJsonArray parameters = expectedOf("average")["slots"].toArray();
        for (int number = 0; number < parameters.size(); ++number) {
            QCOMPARE(listed[QString("optimizer/state/%1/exp_avg_sq").arg(number)]["label"].toString(),
                     "optimizer/state/" + parameters[number].toString() + "/exp_avg_sq");
        }
        QCOMPARE(command({"dump", file, "optimizer/state/2.weight/exp_avg"}).out,
                 command({"dump", file, "optimizer/state/1/exp_avg"}).out);

        const auto updates = rowsOf({"drift", file, "--measure=adam_update"});
        for (const QString name : {"2.weight", "3.bias"})
            QVERIFY(agree(updates["model/" + name]["adam_update"][0],
                          expectedOf("average").value("adam_update")[name], 1e-4));
    }

    void slotsGoByStoredNamesOrByTheModelBesideThem()
    {
        QCOMPARE(
            rowsOf({"ls", hotRun() + "/checkpoint-100/optimizer.pt"})["state/48/exp_avg"]["label"].toString(),
            "state/model.layers.3.self_attn.q_proj.weight/exp_avg");
        const auto trainer = rowsOf(
            {"ls", fixture("cases/folders/trainer-output-dir/bert-digits/checkpoint-40/optimizer.pt")});
        QCOMPARE(trainer["state/4/exp_avg"]["label"].toString(),
                 "state/bert.encoder.layer.0.attention.self.key.weight/exp_avg");
        const auto keras = rowsOf({"ls", fixture("cases/keras/keras3-sequential/model.keras")});
        QCOMPARE(keras["optimizer/vars/5"]["label"].toString(), "optimizer/vars/features/bias/slot_1");
    }

    void whatCannotBeMappedIsRefusedWithTheReason()
    {
        const QString plain = fixture("cases/health/spike");
        VERIFY_CONTAINS(command({"drift", plain, "--measure=adam_update"}).err, "optimizer's state");
        VERIFY_CONTAINS(command({"drift", plain, "--role=gradients"}).err, "hold no gradients");
        VERIFY_CONTAINS(command({"drift", plain, "--measure=norm,stable_rank"}).err, "measured together");
        QCOMPARE(command({"drift", plain, "--measure=size"}).status, Failed);
    }

    void threeClicksLeadFromTheFolderToTheHotBlock()
    {
        Driver driver({hotRun()});
        driver.clickTab("Compare");
        driver.clickTab("Drift");
        const DriftPicturePointer picture = driver.find<DriftView>().picture();
        std::vector<DriftRow> weights = picture->drift->rows;
        std::erase_if(weights, [](const DriftRow& row) { return row.use != DriftRole::Weights; });
        std::ranges::sort(weights, std::greater(), [](const DriftRow& row) { return row.cells[0].value; });
        for (const DriftRow& row : std::span(weights).first(7))
            QCOMPARE(row.block, "model/model.layers.3");
        clickCell(driver, weights[0].name, 200);
        QCOMPARE(driver.find<PairView>().shownPair()->name, weights[0].name);
    }

    void rowsAreInTheModelsOrderAndChosenByRole()
    {
        Driver driver({hotRun()}, pageName::compare);
        driver.clickTab("Drift");
        const QStringList names = rowNamesOf(driver);
        QCOMPARE(names.mid(0, 3), QStringList({"model/model.embed_tokens.weight",
                                               "model/model.layers.0.input_layernorm.weight",
                                               "model/model.layers.0.self_attn.q_proj.weight"}));
        QVERIFY(names.filter("exp_avg").isEmpty());
        driver.choose("Rows", "Gradients");
        QCOMPARE(rowNamesOf(driver), QStringList{"lm_head.weight.grad"});
        driver.choose("Rows", "Optimizer state");
        QVERIFY(rowNamesOf(driver).contains("optimizer/state/model.norm.weight/exp_avg"));
    }

    void aClickUnfoldsABlockAndAnotherOpensItsTensor()
    {
        Driver driver({hotRun()}, pageName::compare);
        driver.clickTab("Drift");
        driver.choose("Measure", "RMS");
        driver.click("Fold by block");
        const qsizetype folded = rowNamesOf(driver).size();
        clickCell(driver, "model/model.layers.3", 300);
        QCOMPARE(rowNamesOf(driver).size(), folded + 8);
        driver.click("Divide by the first value");
        checkCommandMakesTheFigure(driver);

        clickCell(driver, "model/model.layers.3.mlp.up_proj.weight", 300);
        QCOMPARE(driver.workspace().page, pageName::tensor);
        QCOMPARE(driver.workspace().selection.name, "model.layers.3.mlp.up_proj.weight");
        QCOMPARE(driver.workspace().cursor->step, 300);
    }

    void theGridFollowsTheCursor()
    {
        Driver driver({hotRun()}, pageName::compare);
        driver.clickTab("Drift");
        driver.choose("Measure", "Norm");
        driver.click("Depth × kind");
        driver.press(Qt::Key_Left);
        auto& map = driver.find<DriftView>();
        QCOMPARE(map.picture()->grid->kinds.join(','), "norm 1,q,k,v,o,norm 2,gate,up,down");
        const QString name = "model/model.layers.3.self_attn.q_proj.weight";
        driver.hover(map, map.cellRect(name, 0).center().toPoint());
        const double norm = expectedOf("run").value("tensors")[name]["norm"][3].toDouble();
        VERIFY_CONTAINS(driver.visibleText(),
                        name + "   step 400   norm " + QString::number(norm, 'f', 6).left(4));
        checkCommandMakesTheFigure(driver);
    }

    void thePointerNamesTheRowWhoseColourAPixelHas()
    {
        const Scratch scratch;
        QJsonObject header;
        std::vector<float> values(5000, 1);
        values[3210] = 50;
        for (int index = 0; index < std::ssize(values); ++index) {
            header[QString("w%1").arg(index)] =
                QJsonObject{{"dtype", "F32"},
                            {"shape", QJsonArray{1}},
                            {"data_offsets", QJsonArray{4 * index, 4 * index + 4}}};
        }
        const QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
        const qint64 length = text.size();
        Driver driver({scratch.write("many.safetensors",
                                     QByteArray(reinterpret_cast<const char*>(&length), 8) + text
                                         + QByteArray(reinterpret_cast<const char*>(values.data()), 20'000))},
                      pageName::compare);
        driver.clickTab("Drift");
        driver.choose("Measure", "Largest value");
        auto& map = driver.find<DriftView>();
        const QRectF area = map.area();
        driver.hover(map, QPoint(int(area.center().x()), int(area.top() + area.height() * 3210 / 5000)));
        VERIFY_CONTAINS(driver.visibleText(), "w3210");
    }
};

TENSORSCOPE_SUITE(MapsTest);

} // namespace tensorscope::testing

#include "MapsTest.moc"
