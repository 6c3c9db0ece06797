#include "readers/formats/keras/KerasModel.h"

#include "model/catalog/LayerTable.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "readers/containers/zip/ZipArchive.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QRegularExpression>

#include <random>

namespace tensorscope::testing {

class KerasModelTest : public QObject {
    Q_OBJECT

private slots:
    void nestedModelsAreRowsWithRowsInside_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"keras2-nested.h5", "keras2-archive.keras", "keras3-nested.keras", "keras3-legacy.h5"})
            QTest::newRow(name) << name;
    }

    void nestedModelsAreRowsWithRowsInside()
    {
        QFETCH(QString, name);
        const Catalog catalog = scanFile(fixture("keras/" + name));
        QCOMPARE(rowNamed(catalog.graph()->layers, "shared").inputs, QStringList({"features", "middle"}));
        const Layer deep = rowNamed(rowNamed(catalog.graph()->layers, "middle").inner, "deep");
        const Layer norm = rowNamed(deep.inner, "norm");
        QCOMPARE(norm.inputs, QStringList{"first"});
        QCOMPARE(norm.outputShapes, std::vector<Shape>({{unknownSize, 3}}));
        QCOMPARE(countParameters(catalog, norm.weights).trainable, 6);
        QCOMPARE(countParameters(catalog, deep.weights).nonTrainable, 6 + 16);
        QVERIFY(catalog.tensors[norm.weights.at(2)].label.endsWith("norm/moving_mean"));

        const Tensor x = memoryTensor<float>({4}, {1, -2, 3, 0.5});
        QCOMPARE(valuesOf(catalog, "middle/deep/frozen", x), valuesOf(catalog, "middle", x));
        QCOMPARE(valuesOf(catalog, "middle/hidden", x), valuesOf(catalog, "middle:1", x));
        QVERIFY(valuesOf(catalog, "shared@1", x) != valuesOf(catalog, "shared", x));
    }

    void weightsAloneStillGiveLayers()
    {
        const Catalog catalog = scanFile(fixture("keras/keras3-nested.weights.h5"));
        QVERIFY(!catalog.graph()->canRun());
        const Layer deep = rowNamed(rowNamed(catalog.graph()->layers, "middle").inner, "deep");
        QCOMPARE(rowNamed(deep.inner, "norm").type, "BatchNormalization");
        QCOMPARE(layerTable(catalog).count.total(), 20 + 20 + 15 + 12 + 16 + 10);
        QCOMPARE(layerTable(catalog).count.nonTrainable, 6);
    }

    void aLambdaIsNeverRunButWhatPrecedesItIs()
    {
        const Catalog catalog = described(R"({"class_name": "Sequential", "config": [
            {"class_name": "Dense", "config": {"name": "dense", "batch_input_shape": [null, 2], "bias": false}},
            {"class_name": "Lambda", "config": {"name": "code", "function": ["4wEA", null, null]}},
            {"class_name": "Dropout", "config": {"name": "after"}}]})");
        const Tensor x = memoryTensor<float>({2}, {1, 10});
        QCOMPARE(valuesOf(catalog, "dense", x), std::vector<float>({31, 42}));
        VERIFY_CONTAINS(errorOf([&] { valuesOf(catalog, "after", x); }), "\"code\" (Lambda)");
        QVERIFY(catalog.graph()->layers.back().outputShapes.empty());
    }

    void aClassOfTheUsersIsNotTakenForKeras()
    {
        const Catalog catalog = described(R"({"class_name": "Sequential", "config": {"layers": [
            {"module": "my_layers", "class_name": "Dense", "config": {"name": "dense", "use_bias": false}}]}})");
        VERIFY_CONTAINS(errorOf([&] {
                            valuesOf(catalog, "dense", memoryTensor<float>({2}, {1, 2}));
                        }),
                        "its code is not in the file");
    }

    void anArgumentThatIsNotKnownIsNamed_data()
    {
        QTest::addColumn<QByteArray>("layer");
        QTest::addColumn<QString>("complaint");
        const QByteArray plainCall = "[[['dense', 0, 0, {}]]]";
        const QByteArray tensor =
            "{'class_name': '__keras_tensor__', 'config': {'keras_history': ['dense', 0, 0]}}";
        const auto row = [](const char* complaint, const QByteArray& type, const QByteArray& settings,
                            const QByteArray& calls) {
            QTest::newRow(complaint) << "{'name': 'odd', 'class_name': '" + type + "', 'config': {" + settings
                                            + "}, 'inbound_nodes':" + calls + '}'
                                     << complaint;
        };
        row("'warp' = 2.5", "ReLU", "'warp': 2.5, 'unset': null", plainCall);
        row("'shift' = true", "ReLU", "", "[[['dense', 0, 0, {'shift': true}]]]");
        row("'#2' = 7", "ReLU", "'trainable': true", "[{'args': [" + tensor + ", 7], 'kwargs': {}}]");
        row("'out' = 1", "Sin", "'out': 1", "[{'args': [" + tensor + "], 'kwargs': {}}]");
        row("'scale' = 2", "TFOpLambda", "'function': 'math.sin'", "[['dense', 0, 0, {'scale': 2}]]");
        row("'fast' = true", "TensorFlowOpLayer", "'node_def': {'op': 'Sin', 'attr': {'fast': {'b': true}}}",
            plainCall);
        row("activation.config.bend", "Activation",
            "'activation': {'class_name': 'ELU', 'config': {'bend': 1}}", plainCall);
        row("int8_from_float32", "ReLU", "'dtype': 'int8_from_float32'", plainCall);
        row("'depth' = 3", "Sequential", "'layers': [{'class_name': 'ReLU', 'config': {}}]",
            "[[['dense', 0, 0, {'depth': 3}]]]");
        row("'every' = 2", "TimeDistributed", "'every': 2, 'layer': {'class_name': 'ReLU', 'config': {}}",
            plainCall);
    }

    void anArgumentThatIsNotKnownIsNamed()
    {
        QFETCH(QByteArray, layer);
        QFETCH(QString, complaint);
        complaint.replace('\'', '"');
        const Catalog catalog =
            described("{'class_name': 'Model', 'config': {'layers': ["
                      "{'class_name': 'InputLayer', 'name': 'x', 'config': {'batch_input_shape': [null, 2]}},"
                      "{'class_name': 'Dense', 'name': 'dense', 'config': {'use_bias': false}, "
                      "'inbound_nodes': [[['x', 0, 0, {}]]]},"
                      + layer
                      + ","
                        "{'class_name': 'Dropout', 'name': 'after', 'config': {}, 'inbound_nodes': [[['odd', "
                        "0, 0, {}]]]}],"
                        "'input_layers': [['x', 0, 0]], 'output_layers': [['after', 0, 0]]}}");
        const Tensor x = memoryTensor<float>({2}, {1, 10});
        QCOMPARE(valuesOf(catalog, "dense", x), std::vector<float>({31, 42}));
        VERIFY_CONTAINS(errorOf([&] { valuesOf(catalog, "after", x); }), "\"odd\"");
        VERIFY_CONTAINS(errorOf([&] { valuesOf(catalog, "after", x); }), complaint);
        QCOMPARE(catalog.graph()->layers.size(), 4);
        QCOMPARE(catalog.graph()->layers.back().outputShapes, std::vector<Shape>({{unknownSize, 2}}));
    }

    void theSettingsOfKeras1AreKnown()
    {
        const Catalog catalog = described(R"({"class_name": "Sequential", "config": [
            {"class_name": "Dense", "config": {"name": "dense", "batch_input_shape": [null, 2], "input_dtype": "float32",
             "init": "glorot_uniform", "input_dim": 2, "output_dim": 2, "bias": false, "W_constraint": null}},
            {"class_name": "Dropout", "config": {"name": "dropout", "p": 0.5}},
            {"class_name": "Reshape", "config": {"name": "image", "target_shape": [1, 1, 2]}},
            {"class_name": "MaxPooling2D", "config": {"name": "pool", "pool_size": [1, 2], "strides": [1, 2],
             "border_mode": "valid", "dim_ordering": "th"}}]})");
        QCOMPARE(valuesOf(catalog, "pool", memoryTensor<float>({2}, {1, 10})), std::vector<float>({42}));
    }

    void earlyTensorFlowOpLayersRun()
    {
        const Catalog catalog = described(R"({"class_name": "Model", "config": {"layers": [
            {"class_name": "InputLayer", "name": "x", "config": {"batch_input_shape": [null, 3]}},
            {"class_name": "TensorFlowOpLayer", "name": "split", "inbound_nodes": [[["x", 0, 0, {}]]],
             "config": {"node_def": {"op": "SplitV", "attr": {"num_split": {"i": "2"}}},
                        "constants": {"1": [2, 1], "2": -1}}},
            {"class_name": "TensorFlowOpLayer", "name": "concat",
             "inbound_nodes": [[["split", 0, 1, {}], ["split", 0, 0, {}]]],
             "config": {"node_def": {"op": "ConcatV2"}, "constants": {"2": -1}}}],
            "input_layers": [["x", 0, 0]], "output_layers": [["concat", 0, 0]]}})");
        QCOMPARE(catalog.graph()->layers[1].outputShapes,
                 std::vector<Shape>({{unknownSize, 2}, {unknownSize, 1}}));
        QCOMPARE(valuesOf(catalog, "concat", memoryTensor<float>({3}, {1, 2, 3})),
                 std::vector<float>({3, 1, 2}));
    }

    void aBrokenDescriptionLeavesTheWeights()
    {
        QByteArray bytes = contentsOf(fixture("keras/keras2-nested.h5"));
        bytes.replace("\"layers\": [", "\"layers\": ]");
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("model.h5", bytes));
        VERIFY_CONTAINS(catalog.problems.at(0).message(), "model.h5: the model's description");
        QCOMPARE(countParameters(catalog, rowNamed(catalog.graph()->layers, "shared").weights).total(), 20);
    }

    void anArchivesChecksumIsVerified()
    {
        QByteArray bytes = contentsOf(fixture("keras/keras3-nested.keras"));
        const Tensor first =
            scanFile(fixture("keras/keras3-nested.keras")).find("layers/dense/vars/0")->tensor;
        const std::vector<std::byte> values = first.readElements(wholeRegion(first.shape()));
        bytes[bytes.indexOf(QByteArrayView(values))] ^= 1;
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("model.keras", bytes));
        VERIFY_CONTAINS(errorOf([&] { catalog.find("layers/dense/vars/0")->tensor.readAll<float>(); }),
                        "checksum");
    }

    void anyNumberInADescriptionMayBeWrong()
    {
        std::mt19937 random(1);
        const QStringList replacements{"0",  "-1",     "-7",    "99999999999999", "null",
                                       "[]", "[0, 0]", "\"x\"", "1e308"};
        const QRegularExpression number(R"((?<=[\[ ])-?\d+(?=[,\]}]))");
        for (const QString name : {"windows", "pointwise", "operations", "sequences"}) {
            const QString path = fixture("keras/keras3-" + name + ".keras");
            const ZipArchive archive{ByteRange(contentsOf(path))};
            const QString description = archive.read(*archive.find("config.json"), 1 << 20);
            const Hdf5File weights = readHdf5(archive.open(*archive.find("model.weights.h5")), {});
            const Tensor input = scanFile(path + ".expected").find("input")->tensor;
            for (int round = 0; round < 10; ++round) {
                QString changed;
                qsizetype done = 0;
                for (const QRegularExpressionMatch& match : number.globalMatch(description)) {
                    if (random() % 16 != 0)
                        continue;
                    changed += description.mid(done, match.capturedStart() - done)
                             + replacements[random() % replacements.size()];
                    done = match.capturedEnd();
                }
                const Catalog catalog =
                    keras::catalogOf(weights, (changed + description.mid(done)).toUtf8(), "3", {});
                QVERIFY(catalog.graph()->layers.size() > 10);
                for (const Layer& row : catalog.graph()->layers) {
                    const QString error = errorOf([&] { valuesOf(catalog, row.name, input); });
                    QVERIFY2(error.isEmpty() || error.contains('"'), qPrintable(error));
                }
            }
        }
    }

private:
    static Layer rowNamed(const std::vector<Layer>& rows, const QString& name)
    {
        const auto found = std::ranges::find(rows, name, &Layer::name);
        return found == rows.end() ? Layer() : *found;
    }

    static std::vector<float> valuesOf(const Catalog& catalog, const QString& layer, const Tensor& input)
    {
        return inference::activationOf(*catalog.graph(), layer, input).readAll<float>();
    }

    /// The layer called `dense` has the kernel [[1, 2], [3, 4]]. The JSON may have single quotes.
    static Catalog described(QByteArray description)
    {
        Catalog catalog{.tensors = {{.name = "kernel", .tensor = memoryTensor<float>({2, 2}, {1, 2, 3, 4})}}};
        const auto weightsOf = [](const QStringList& path) {
            return std::vector<std::size_t>(path.count("dense"));
        };
        keras::describeModel(catalog, description.replace('\'', '"'), weightsOf, {});
        return catalog;
    }
};

TENSORSCOPE_SUITE(KerasModelTest);

} // namespace tensorscope::testing

#include "KerasModelTest.moc"
