#include "model/graph/Evaluation.h"
#include "readers/Registry.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "support/TensorDifference.h"

namespace tensorscope::testing {

/// Holds the operators of fixtures/onnx/make.py to what ONNX Runtime computes.
class OnnxAgreementTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("stem");
        for (const char* const name : {"opset9", "opset10", "opset12", "opset23"})
            QTest::newRow(name) << fixture(QString("onnx/") + name);
    }

    void everyValueIsThatOfOnnxRuntime()
    {
        QFETCH_GLOBAL(QString, stem);
        const auto graph = scanFile(stem + ".onnx").graph();
        const Catalog expected = scanFile(stem + ".npz");
        QVERIFY(expected.tensors.size() > 5);
        QStringList wrong;
        for (const TensorEntry& entry : expected.tensors) {
            const Result<Tensor> value = attempt(
                [&] { return inference::evaluate(*graph, graph->find(entry.name), {}, {}).toTensor(); });
            const QString difference = value ? differenceOf(*value, entry.tensor) : value.error().message();
            if (!difference.isEmpty())
                wrong << entry.name + ": " + difference;
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void inferredShapesAreThoseOfTheValues()
    {
        QFETCH_GLOBAL(QString, stem);
        const auto graph = scanFile(stem + ".onnx").graph();
        const Catalog expected = scanFile(stem + ".npz");
        QStringList wrong;
        std::size_t known = 0;
        for (const Layer& row : graph->layers) {
            const TensorEntry* const entry = expected.find(row.name);
            if (!entry || row.outputShapes.empty())
                continue;
            known += std::size_t(row.outputShapes.front() == entry->tensor.shape());
            if (!inference::shapesAgree(row.outputShapes.front(), entry->tensor.shape()))
                wrong << row.name + ": " + shapeText(row.outputShapes.front());
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
        // These models have settings that are also outputs, loops, and sizes that depend on values.
        QVERIFY2(4 * known >= 3 * graph->layers.size(), qPrintable(QString::number(known)));
    }
};

TENSORSCOPE_SUITE(OnnxAgreementTest);

} // namespace tensorscope::testing

#include "OnnxAgreementTest.moc"
