#include "model/catalog/LayerTable.h"
#include "model/graph/Graph.h"
#include "readers/containers/zip/ZipArchive.h"
#include "support/Containers.h"
#include "support/MatWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

/// MATLAB, TensorFlow Lite, Stable-Baselines3, lone ONNX tensors and pickled lists, beyond their cases.
class OtherModelFilesTest : public QObject {
    Q_OBJECT

    static QString valueOf(const Catalog& catalog, const QString& name)
    {
        return propertyText(catalog.metadata.at(name));
    }

private slots:
    void matlabsWholeNumbersHaveTheTypeOfTheirClass()
    {
        const Scratch scratch;
        const QByteArray matrix =
            mat::matrix(mat::Double, {2, 3}, "w", mat::element(mat::Int8Data, "\1\2\3\4\5\xff"));
        for (const QByteArray& variable : {matrix, mat::compressed(matrix)})
            QCOMPARE(described(scanned(scratch, mat::file(variable)), "w"), "float64 [2, 3] 1 3 5 2 4 -1");
    }

    void equalNamesInAMatlabFileAreToldApart()
    {
        const auto scalar = [](const QByteArray& value) {
            return mat::matrix(mat::Double, {1, 1}, "w", mat::element(mat::Int8Data, value));
        };
        const Scratch scratch;
        const Catalog catalog = scanned(scratch, mat::file(scalar("\1") + scalar("\2")));
        QCOMPARE(described(catalog, "w"), "float64 [1, 1] 1");
        QCOMPARE(described(catalog, "w (2)"), "float64 [1, 1] 2");
    }

    void matlabsTextAndWhatIsNotReadAreMetadata()
    {
        const Catalog catalog = scanFile(fixture("cases/matlab/kinds-v5/kinds.mat"));
        QCOMPARE(valueOf(catalog, "title"), "a net");
        QCOMPARE(valueOf(catalog, "sparse"), "(a sparse matrix, which is not read)");
        QCOMPARE(messagesOf(catalog.problems), "");
        QCOMPARE(valueOf(scanFile(fixture("cases/matlab/kinds-v73/kinds.mat")), "title"), "a net");
    }

    void aDamagedMatlabVariableLeavesTheOthers()
    {
        const Scratch scratch;
        const auto vector = [](const QByteArray& name, int size) {
            return mat::matrix(mat::Double, {1, size}, name, mat::element(mat::Int8Data, "\1\2"));
        };
        QByteArray badChecksum = mat::compressed(vector("b", 2));
        badChecksum.back() ^= 1;
        const Catalog catalog = scanned(
            scratch, mat::file(vector("a", 3) + badChecksum + vector("c", 2) + vector("d", 2).chopped(7)));
        VERIFY_CONTAINS(described(catalog, "a"), "2 values do not fill the shape [1, 3]");
        VERIFY_CONTAINS(described(catalog, "b"), "compressed data is damaged");
        QCOMPARE(described(catalog, "c"), "float64 [1, 2] 1 2");
        VERIFY_CONTAINS(described(catalog, "d"), "truncated");
        VERIFY_CONTAINS(messagesOf(catalog.problems), "\"d\" cannot be read");
    }

    void aLargeCompressedMatlabMatrixIsReadInRowOrder()
    {
        constexpr int side = 1000;
        QByteArray columns;
        for (int column = 0; column < side; ++column)
            columns += QByteArray(side, char(column % 100));
        const Scratch scratch;
        const QByteArray matrix =
            mat::matrix(mat::Double, {side, side}, "w", mat::element(mat::Int8Data, columns));
        const Tensor tensor = scanned(scratch, mat::file(mat::compressed(matrix))).find("w")->tensor;
        QCOMPARE(tensor.readValues<float>({{900}, {98, 3}}), (std::vector<float>{98, 99, 0}));
    }

    void aTfliteModelHasARowForEachOperator()
    {
        const Catalog catalog = scanFile(fixture("cases/tflite/float16/model.tflite"));
        QStringList rows;
        for (const Layer& row : layerTable(catalog).rows)
            rows << QString("%1 %2 %3")
                        .arg(row.type, shapeText(row.outputShapes.at(0)))
                        .arg(countParameters(catalog, row.weights).total());
        QCOMPARE(rows, (QStringList{"Input [?, 40] 0", "FULLY_CONNECTED [?, 64] 2624",
                                    "FULLY_CONNECTED [?, 2] 130"}));
        QCOMPARE(layerTable(catalog, {.upTo = catalog.graph()->layers.at(1).name}).count.total(), 2624);
    }

    void aCutTfliteModelIsRefusedUnlessItsBuffersLieApart()
    {
        const Scratch scratch;
        const QByteArray inside = contentsOf(fixture("cases/tflite/float16/model.tflite"));
        QVERIFY(errorOf([&] {
                    scanned(scratch, inside.chopped(200));
                }).contains(QRegularExpression("cut off|truncated")));

        const Catalog apart =
            scanned(scratch, contentsOf(fixture("cases/tflite/buffers-apart/model.tflite")).chopped(200));
        VERIFY_CONTAINS(messagesOf(apart.problems), "truncated");
        QCOMPARE(layerTable(apart).count.total(), 2754);
    }

    void aStableBaselinesModelStoresItsStep()
    {
        const QByteArray file = contentsOf(fixture("cases/torch/sb3-model-zip/ppo_cartpole.zip"));
        const ZipArchive archive{ByteRange(file)};
        QMap<QByteArray, QByteArray> entries;
        for (const ZipEntry& entry : archive.entries())
            entries[entry.name.toUtf8()] = archive.read(entry, entry.size);
        entries["policy.optimizer.pth"].chop(100);

        const Scratch scratch;
        const Catalog repacked = scanned(scratch, zipFile(entries, true));
        QCOMPARE(repacked.storedStep, 192);
        QCOMPARE(layerTable(repacked).count.total(), 107);
        QCOMPARE(valueOf(repacked, "observation_space"), "<class 'gymnasium.spaces.box.Box'>");
        VERIFY_CONTAINS(messagesOf(repacked.problems), "\"policy.optimizer.pth\" cannot be read");

        scratch.write("run/ppo.zip", file);
        scratch.write("run/code.zip", zipFile({{"data", "{}"}}));
        const SourcePointer folder = opened(scratch.path("run"));
        QCOMPARE(outlineOf(*folder), ".(ppo@192)");
        QCOMPARE(messagesOf(folder->problems), "");
    }

    void aLoneOnnxTensorMayHaveNoNameAndTypedValues()
    {
        using events::field;
        using events::integerField;
        const Scratch scratch;
        const Catalog ids =
            scanned(scratch, integerField(1, 2) + integerField(2, 7) + field(7, "\3\4"), "output_0.pb");
        QCOMPARE(described(ids), "int64 [2] 3 4");
        const QByteArray scalar = integerField(2, 1) + field(8, "x") + field(9, events::raw(1.5F));
        QCOMPARE(described(scanned(scratch, scalar), "x"), "float32 [] 1.5");
        VERIFY_CONTAINS(errorOf([&] { scanned(scratch, integerField(1, 2) + scalar, "other.pb"); }),
                        "no checkpoint");
    }

    void pickledListsAreTensorsOnlyIfRectangular()
    {
        const Scratch scratch;
        const QByteArray lists = "(dp0\nVids\n((I1\nI2\nl(I3\nI4\nllsVmixed\n(I1\nF0.5\nls"
                                 "Vragged\n((I1\nl(I1\nI2\nllsVwords\n(Va\nlsVnone\n(ls.";
        const Catalog catalog = scanned(scratch, lists);
        QCOMPARE(described(catalog, "ids"), "int64 [2, 2] 1 2 3 4");
        QCOMPARE(described(catalog, "mixed"), "float64 [2] 1 0.5");
        QCOMPARE(catalog.tensors.size(), 2U);
        QCOMPARE(described(scanFile(fixture("cases/pickles/joblib-mlp/model.joblib")), "hidden_layer_sizes"),
                 "missing");
    }
};

TENSORSCOPE_SUITE(OtherModelFilesTest);

} // namespace tensorscope::testing

#include "OtherModelFilesTest.moc"
