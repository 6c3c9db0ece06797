#include "model/catalog/LayerTable.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "readers/Registry.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "support/TensorDifference.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tensorscope::testing {

/// Holds the models of fixtures/keras/make.py to what Keras itself says of them.
class KerasAgreementTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("path");
        const QDir folder(qEnvironmentVariable("TENSORSCOPE_KERAS_MODELS", fixture("keras")));
        for (const QString& name : folder.entryList({"*.expected"}))
            QTest::newRow(qPrintable(name.section('.', 0, -2))) << folder.filePath(name.section('.', 0, -2));
    }

    void countsAndShapesAreThoseOfKeras()
    {
        QFETCH_GLOBAL(QString, path);
        const Catalog catalog = scanFile(path);
        QVERIFY2(catalog.problems.empty(), catalog.problems.empty() ? "" : catalog.problems.front().what());
        const QJsonObject expected = QJsonDocument::fromJson(contentsOf(path + ".json")).object();
        const LayerTable table = layerTable(catalog);
        QCOMPARE(table.count.trainable, expected["trainable"].toInteger());
        QCOMPARE(table.count.nonTrainable, expected["non_trainable"].toInteger());

        const QJsonObject layers = expected["layers"].toObject();
        QCOMPARE(std::ssize(table.rows), layers.size());
        QStringList wrong;
        for (const Layer& row : table.rows) {
            const QJsonObject layer = layers[row.name].toObject();
            if (countParameters(catalog, row.weights).total() != layer["params"].toInteger(-1))
                wrong << row.name + " has another count";
            if (row.outputShapes != shapesIn(layer["shapes"].toArray()))
                wrong << row.name + " is "
                             + (row.outputShapes.empty() ? "blank" : shapeText(row.outputShapes[0]));
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void everyLayerPutsOutWhatItDoesInKeras()
    {
        QFETCH_GLOBAL(QString, path);
        const Catalog catalog = scanFile(path);
        QVERIFY(catalog.graph()->canRun());
        const auto network = catalog.graph();
        const Catalog expected = scanFile(path + ".expected");
        QVERIFY(expected.tensors.size() > 2);

        QStringList wrong;
        for (const TensorEntry& entry : expected.tensors) {
            if (entry.name == "input")
                continue;
            const QString layer = entry.name.section('/', 1);
            const Result<Tensor> output = attempt(
                [&] { return inference::activationOf(*network, layer, expected.find("input")->tensor); });
            const QString difference =
                output ? differenceOf(*output, entry.tensor) : output.error().message();
            if (!difference.isEmpty())
                wrong << layer + ": " + difference;
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

private:
    static std::vector<Shape> shapesIn(const QJsonArray& outputs)
    {
        std::vector<Shape> shapes;
        for (const auto& output : outputs) {
            Shape& shape = shapes.emplace_back();
            for (const auto& size : output.toArray())
                shape.push_back(size.toInteger(unknownSize));
        }
        return shapes;
    }
};

TENSORSCOPE_SUITE(KerasAgreementTest);

} // namespace tensorscope::testing

#include "KerasAgreementTest.moc"
