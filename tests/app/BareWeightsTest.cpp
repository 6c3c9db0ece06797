#include "model/architectures/Architectures.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "support/Driver.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QImage>
#include <QJsonArray>

namespace tensorscope::testing {

/// Files that hold weights and no graph. CorpusTest compares a ResNet's values with PyTorch's.
class BareWeightsTest : public QObject {
    Q_OBJECT

    static QString resnet(const QString& file) { return fixture("cases/running/resnet-basic/" + file); }

    static std::vector<float> written(const QStringList& words)
    {
        const Scratch scratch;
        const CommandResult result = command(words + QStringList{"-o", scratch.path("out.npy")});
        if (result.status != Done)
            throw Error(result.err);
        return scanFile(scratch.path("out.npy")).tensors.front().tensor.readAll<float>();
    }

    static QString refusal(const QStringList& words)
    {
        return errorOf([&] { written(words); });
    }

    /// The eight corners of the box from -1 to 0.5, in the order of a volume.
    static QString writeCorners(const Scratch& scratch)
    {
        std::vector<float> points;
        for (int corner = 0; corner < 8; ++corner) {
            for (const int bit : {4, 2, 1})
                points.push_back((corner & bit) != 0 ? 0.5F : -1.F);
        }
        const QByteArray bytes(reinterpret_cast<const char*>(points.data()),
                               qsizetype(points.size() * sizeof(float)));
        return scratch.write("points.npy",
                             npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (8, 3), }", bytes));
    }

    static void verifyClose(const std::vector<float>& values, const std::vector<float>& expected)
    {
        QCOMPARE(values.size(), expected.size());
        for (std::size_t index = 0; index < values.size(); ++index)
            QCOMPARE_LE(std::abs(values[index] - expected[index]), 1e-4 * (1 + std::abs(expected[index])));
    }

    static QStringList rowNames(const QStringList& words)
    {
        QStringList names;
        for (const auto& row : command(words + QStringList{"--json"}).json().value("rows").toArray())
            names << row.toObject().value("name").toString();
        return names;
    }

private slots:
    void aResnetRunsOnlyOnceItIsConfirmed()
    {
        const QString error = refusal({"activations", resnet("weights.pth"), "--input", resnet("input.npy")});
        VERIFY_CONTAINS(error, "torchvision's ResNet-");
        VERIFY_CONTAINS(error, "--architecture resnet");
    }

    void aCatalogKeepsItsConfirmedGraph()
    {
        const auto catalog = std::make_shared<const Catalog>(scanFile(resnet("weights.pth")));
        QVERIFY(!graphToRun(catalog, Architecture::Unconfirmed)->canRun());
        const std::shared_ptr<const Graph> graph = graphToRun(catalog, Architecture::Resnet);
        QVERIFY(graph->canRun());
        QCOMPARE(graphToRun(catalog, Architecture::Resnet), graph);
    }

    void whatOnlyResemblesAResnetIsRefused_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Shape>("shape");
        QTest::addColumn<QString>("reason");
        QTest::newRow("CIFAR") << "conv1.weight" << Shape{4, 3, 3, 3} << "CIFAR";
        QTest::newRow("squeeze and excitation")
            << "layer1.0.se.fc1.weight" << Shape{1, 4} << "se.fc1.weight\" has no place";
        QTest::newRow("channels") << "layer2.0.conv1.weight" << Shape{8, 3, 3, 3}
                                  << "has the shape [8, 3, 3, 3]";
    }

    void whatOnlyResemblesAResnetIsRefused()
    {
        QFETCH(QString, name);
        QFETCH(Shape, shape);
        QFETCH(QString, reason);
        Catalog changed = scanFile(resnet("weights.pth"));
        std::erase_if(changed.tensors, [&](const TensorEntry& entry) { return entry.name == name; });
        changed.tensors.push_back({name, memoryTensor(shape, std::vector<float>(elementCount(shape)))});
        const auto catalog = std::make_shared<const Catalog>(changed);
        QVERIFY(!adviceOnRunning(*catalog)->fitting);
        VERIFY_CONTAINS(errorOf([&] { runnableGraph(catalog, Architecture::Resnet); }), reason);
    }

    void anyOtherStateDictGetsTheLineThatExportsIt()
    {
        const QStringList words{"activations", fixture("cases/nerf/classifier-pt/letters.pt"), "--input",
                                resnet("input.npy")};
        VERIFY_CONTAINS(refusal(words), "torch.export.save(");
        VERIFY_CONTAINS(refusal(words + QStringList{"--architecture", "resnet"}), "not named as a ResNet's");
    }

    void aResnetGetsPicturesAsImageNetsWere()
    {
        const Scratch scratch;
        QImage picture(300, 260, QImage::Format_RGB888);
        picture.fill(QColor(255, 0, 51));
        QVERIFY(picture.save(scratch.path("red.png")));
        const std::vector<float> values =
            written({"activations", resnet("weights.pth"), "--architecture", "resnet", "--input",
                     scratch.path("red.png"), "--layer", "input"});
        constexpr std::size_t plane = 224UL * 224;
        QCOMPARE(values.size(), 3 * plane);
        verifyClose({values[0], values[plane], values[2 * plane]},
                    {(1 - 0.485F) / 0.229F, -0.456F / 0.224F, (0.2F - 0.406F) / 0.225F});
    }

    void aNerfsRowsHaveNamesAndConnections()
    {
        const QString path = fixture("cases/nerf/npy-skip-into-heads/model_000600.npy");
        const QStringList trunk{"trunk_0", "trunk_1", "trunk_2", "trunk_3", "trunk_4"};
        QCOMPARE(rowNames({"layers", path}), (trunk + QStringList{"alpha", "bottleneck", "view", "rgb"}));
        QCOMPARE(rowNames({"layers", path, "--up-to", "alpha"}), trunk + QStringList{"alpha"});
        QCOMPARE(rowNames({"layers", path, "--up-to", "dense_6"}), trunk + QStringList{"bottleneck"});
    }

    void aNerfGivesForPointsWhatDensityDoes_data()
    {
        QTest::addColumn<QString>("path");
        for (const char* name : {"npy-no-views", "npy-skip-into-heads"})
            QTest::newRow(name) << fixture(QString("cases/nerf/%1/model_000600.npy").arg(name));
    }

    void aNerfGivesForPointsWhatDensityDoes()
    {
        QFETCH(QString, path);
        const Scratch scratch;
        const QStringList run{"activations", path, "--input", writeCorners(scratch), "--layer"};
        const QStringList volume{"density", path, "--resolution", "2", "--bounds=-1,0.5"};
        verifyClose(written(run + QStringList{"density"}), written(volume));
        for (const char* unit : {"0", "1", "2"}) {
            verifyClose(written(run + QStringList{"trunk_3", "--slice", QString(":,") + unit}),
                        written(volume + QStringList{"--layer", "3", "--unit", unit}));
        }
    }

    void aNerfsColourNeedsDirections()
    {
        const Scratch scratch;
        const QString points = writeCorners(scratch);
        const QStringList run{"activations", demoPath("toys_fast/model_fine_002400.npy"),
                              "--input",     points,
                              "--layer",     "colour"};
        VERIFY_CONTAINS(refusal(run), "--feed directions=");

        // One direction goes with every point. The last corner is (0.5, 0.5, 0.5).
        const std::vector<float> each = written(run + QStringList{"--feed", "directions=" + points});
        const std::vector<float> one = written(run + QStringList{"--feed", "directions=0.5,0.5,0.5"});
        QCOMPARE(one.size(), 24U);
        verifyClose({one.end() - 3, one.end()}, {each.end() - 3, each.end()});
        QVERIFY(one != each);
    }
};

TENSORSCOPE_SUITE(BareWeightsTest);

} // namespace tensorscope::testing

#include "BareWeightsTest.moc"
