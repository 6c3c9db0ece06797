#include "model/catalog/LayerTable.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/containers/zip/ZipArchive.h"
#include "support/Containers.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

/// The programs and PyTorch's values for them come from fixtures/exported/make.py.
class ExportedProgramTest : public QObject {
    Q_OBJECT

    using Entries = QMap<QByteArray, QByteArray>;

    static Catalog exported(const QString& name) { return scanFile(fixture("exported/" + name)); }

    static Tensor outputOf(const Catalog& program, const QString& layer)
    {
        return inference::activationOf(*program.graph(), layer, exported("input.npy").tensors.front().tensor);
    }

    static Entries entriesOf(const QString& name)
    {
        const ZipArchive archive{ByteRange(contentsOf(fixture("exported/" + name)))};
        Entries entries;
        for (const ZipEntry& entry : archive.entries())
            entries[entry.name.toUtf8()] = archive.read(entry, entry.size);
        return entries;
    }

    /// A line for each module that differs from the expected tensor of its name.
    static QString differences(const Catalog& program, const Catalog& expected)
    {
        QStringList found;
        for (const TensorEntry& module : expected.tensors) {
            const QString error = errorOf([&] {
                const Tensor output = outputOf(program, module.name);
                if (output.shape() != module.tensor.shape() || output.dtype() != module.tensor.dtype())
                    throw Error(output.storedType() + shapeText(output.shape()));
                const std::vector<double> values = output.readAll<double>();
                const std::vector<double> wanted = module.tensor.readAll<double>();
                for (std::size_t index = 0; index < values.size(); ++index) {
                    if (!(std::abs(values[index] - wanted[index]) <= 2e-5 * (1 + std::abs(wanted[index]))))
                        throw Error(
                            QString("%1 at %2, for %3").arg(values[index]).arg(index).arg(wanted[index]));
                }
            });
            if (!error.isEmpty())
                found << module.name + ": " + error;
        }
        return expected.tensors.empty() ? QString("nothing was compared") : found.join('\n');
    }

    static QStringList rowNames(const Catalog& catalog, const LayerFilter& filter = {})
    {
        QStringList names;
        for (const Layer& row : layerTable(catalog, filter).rows)
            names << row.name;
        return names;
    }

private slots:
    void everyModuleGivesWhatPyTorchDoes_data()
    {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("values");
        QTest::newRow("as exported") << "operators.pt2"
                                     << "operators.npz";
        QTest::newRow("decomposed") << "operators-core.pt2"
                                    << "operators.npz";
        QTest::newRow("recurrent") << "recurrent.pt2"
                                   << "recurrent.npz";
        QTest::newRow("PyTorch 2.8") << "torch-2.8.pt2"
                                     << "torch-2.8.npz";
        QTest::newRow("PyTorch 2.5") << "torch-2.5.pt2"
                                     << "torch-2.5.npz";
    }

    void everyModuleGivesWhatPyTorchDoes()
    {
        QFETCH(QString, program);
        QFETCH(QString, values);
        Catalog expected = exported(values);
        // PyTorch's own decomposition loses this write, so the saved program is not the module.
        if (program == u"operators-core.pt2")
            std::erase_if(expected.tensors,
                          [](const TensorEntry& entry) { return entry.name == u"the_write_under_view"; });
        const QString found = differences(exported(program), expected);
        QVERIFY2(found.isEmpty(), qPrintable(found));
    }

    void pickledWeightsKeepTheirRoles()
    {
        const LayerTable table = layerTable(exported("torch-2.5.pt2"));
        QCOMPARE(table.count.trainable, 3 * 4 * 9 + 3 + 6);
        QCOMPARE(table.count.nonTrainable, 6);
        QCOMPARE(table.rows.front().type, "Conv2d");
        QCOMPARE(table.rows.front().outputShapes.front(), (Shape{unknownSize, 3, 3, 4}));
    }

    void whatIsNotSupportedIsRefusedByName()
    {
        const Catalog program = exported("refused.pt2");
        VERIFY_CONTAINS(errorOf([&] { outputOf(program, "the_operator"); }), "aten.lgamma.default");
        QCOMPARE(outputOf(program, "the_operator.0").shape(), (Shape{2, 4, 5, 6}));
        VERIFY_CONTAINS(errorOf([&] { outputOf(program, "the_argument"); }), "\"divisor_override\" = 3");
        VERIFY_CONTAINS(errorOf([&] { outputOf(program, "the_write"); }), "aten.diagonal.default");
    }

    void aSizeOutsideTheExportedRangeIsRefused()
    {
        const Catalog program = exported("refused.pt2");
        const auto runBatchOf = [&](std::int64_t size) {
            const Tensor input = memoryTensor({size, 4, 5, 6}, std::vector<float>(size * 120));
            return errorOf([&] { inference::activationOf(*program.graph(), "relu", input); });
        };
        QCOMPARE(runBatchOf(1) + runBatchOf(3), QString());
        VERIFY_CONTAINS(runBatchOf(4), "at most 3 on axis 0");
    }

    void aModuleInsideASubgraphCanBeShown()
    {
        QCOMPARE(outputOf(exported("operators.pt2"), "the_without_gradients.inner").shape(),
                 (Shape{2, 4, 5, 2}));
    }

    void aTiedWeightCountsForTheModuleThatReadsIt()
    {
        const Catalog program = scanFile(fixture("cases/running/pt2-transformer/model.pt2"));
        QCOMPARE(rowNames(program, {.upTo = "blocks.0.ln_1"}),
                 (QStringList{"tokens", "positions", "blocks.0.ln_1"}));
    }

    void aNodeIsDescribed()
    {
        const Catalog program = scanFile(fixture("cases/running/pt2-cnn/model.pt2"));
        QVERIFY(!program.model.peek());
        const Graph& graph = *program.graph();
        const Node& node = graph.nodes[graph.find("layer2.0.conv1").node];
        QCOMPARE(node.scope, "layer2/0/conv1");
        QCOMPARE(propertyText(node.attributes.at("stride")), "[2, 2]");
        QCOMPARE(program.tensors[node.weights.at(0)].name, "layer2.0.conv1.weight");
    }

    void aDamagedProgramLeavesTheWeights()
    {
        const Scratch scratch;
        Entries entries = entriesOf("torch-2.5.pt2");
        entries["serialized_exported_program.json"].chop(100);
        const Catalog program = scanned(scratch, zipFile(entries), "model.pt2");
        QCOMPARE(rowNames(program), (QStringList{"the_layers.0", "the_layers.1"}));
        VERIFY_CONTAINS(program.graph()->refusal, "its program cannot be read");
    }

    void aCompiledPackageSaysWhatItIs()
    {
        const Scratch scratch;
        const QByteArray package =
            zipFile({{"m/archive_format", "pt2"}, {"m/data/aotinductor/model/a.so", "ELF"}});
        VERIFY_CONTAINS(errorOf([&] { scanned(scratch, package, "model.pt2"); }), "AOTInductor");
    }
};

TENSORSCOPE_SUITE(ExportedProgramTest);

} // namespace tensorscope::testing

#include "ExportedProgramTest.moc"
