#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/DataWriters.h"
#include "views/scene/Mesh.h"
#include "views/slice/SlicePicture.h"

#include <QFile>

namespace tensorscope::testing {

class DensityCommandTest : public QObject {
    Q_OBJECT

    CommandResult density(const QString& output, const QStringList& flags,
                          const QString& path = demoPath("toys_fast"))
    {
        return command(QStringList{"density", path, "-o", m_scratch.path(output)} + flags);
    }

    Tensor valuesOf(const QStringList& flags, const QString& path = demoPath("toys_fast"))
    {
        const QString name = QString("values%1.npy").arg(++m_written);
        const CommandResult result = density(name, flags, path);
        if (result.status != Done)
            throw Error(result.err);
        return scanFile(m_scratch.path(name)).tensors.front().tensor;
    }

    QString saved(const QString& name, const Tensor& tensor)
    {
        QFile file(m_scratch.write("in/" + name, {}));
        file.open(QIODevice::WriteOnly);
        writeNpy(file, tensor);
        return file.fileName();
    }

    /// One value of 1 in the middle of zeros, on the points -1, 0 and 1 of each axis.
    static nerf::Samples lonePoint()
    {
        std::vector<float> values(27);
        values[13] = 1;
        return {nerf::Grid::filling(nerf::Box::cube(-1, 1), {3, 3, 3}), values};
    }

    static double enclosedVolume(const nerf::Mesh& mesh)
    {
        const auto point = [&](int index) {
            return nerf::Vec3{mesh.points[index][0], mesh.points[index][1], mesh.points[index][2]};
        };
        double volume = 0;
        for (const auto& [first, second, third] : mesh.triangles)
            volume += point(first).dot(point(second).cross(point(third))) / 6;
        return volume;
    }

    Scratch m_scratch;
    int m_written = 0;

private slots:
    void aPlaneAndAStackAreCutsOfTheVolume()
    {
        const QStringList grid{"--bounds=-1,1", "--resolution=5"};
        const Tensor volume = valuesOf(grid);
        const std::vector<float> cut = volume.readValues<float>({{0, 5}, {3, 1}, {0, 5}});
        QVERIFY(std::ranges::max(cut) > 5);
        QCOMPARE(valuesOf(grid + QStringList{"--plane=y=0.5"}).readAll<float>(), cut);
        QCOMPARE(valuesOf(grid + QStringList{"--plane=y", "--at=0,0.5,0"}).readAll<float>(), cut);
        const Tensor stack = valuesOf(grid + QStringList{"--plane=y", "--stack=2"});
        QCOMPARE(stack.shape(), Shape({2, 5, 5}));
        QCOMPARE(stack.readValues<float>({{1, 1}, {0, 5}, {0, 5}}), cut);
    }

    void aLayerGivesAllItsUnitsOrOne()
    {
        const QStringList plane{"--resolution=3", "--plane=z=0", "--layer=1"};
        const Tensor all = valuesOf(plane);
        QCOMPARE(all.shape(), Shape({3, 3, 64}));
        QCOMPARE(valuesOf(plane + QStringList{"--unit=7"}).readAll<float>(),
                 all.readValues<float>({{0, 3}, {0, 3}, {7, 1}}));
    }

    void eachOverrideChangesTheValues()
    {
        const std::vector<float> usual = valuesOf({"--resolution=6"}).readAll<float>();
        for (const char* flag : {"--pi", "--skip=position-last", "--activation=softplus",
                                 "--frequencies=even", "--network=coarse", "--step=600"})
            QVERIFY2(valuesOf({"--resolution=6", flag}).readAll<float>() != usual, flag);
        QCOMPARE(valuesOf({"--resolution=6", "--skip=position-first", "--activation=relu"}).readAll<float>(),
                 usual);
    }

    void aVtiFileHasXFastest()
    {
        const Tensor stored = memoryTensor({2, 1, 3}, std::vector<float>{0, 1, 2, 10, 11, 12});
        const QString path = saved("grid.npy", stored);
        QCOMPARE(valuesOf({}, path).readAll<float>(), stored.readAll<float>());
        QCOMPARE(density("grid.vti", {"--bounds=0,4"}, path).status, Done);
        const QByteArray file = contentsOf(m_scratch.path("grid.vti"));
        const std::array<float, 6> expected{0, 10, 1, 11, 2, 12};
        QVERIFY(file.contains(R"(WholeExtent="0 1 0 0 0 2" Origin="0 2 0" Spacing="4 1 2")"));
        QVERIFY(file.contains(QByteArray(reinterpret_cast<const char*>(expected.data()), sizeof(expected))));
    }

    void aSurfaceIsClosedAndFacesOutwards()
    {
        // An octahedron that reaches half a step along each axis.
        const nerf::MeshPointer mesh = nerf::surfaceOf(lonePoint(), 0.5);
        QCOMPARE(mesh->triangles.size(), 8U);
        QVERIFY(std::abs(enclosedVolume(*mesh) - 1 / 6.0) < 1e-5);

        std::vector<float> nearlyFull(27, 1);
        nearlyFull[13] = 0.9F;
        QVERIFY(std::abs(enclosedVolume(*nerf::surfaceOf({lonePoint().grid, nearlyFull}, 0.5)) - 8) < 1);
    }

    void surfaceFilesHoldEveryTriangle()
    {
        const QString path = saved("point.npy", memoryTensor({3, 3, 3}, lonePoint().values));
        QCOMPARE(density("point.stl", {}, path).status, Done);
        QCOMPARE(contentsOf(m_scratch.path("point.stl")).size(), 84 + 8 * 50);
        QCOMPARE(density("point.ply", {}, path).status, Done);
        const QByteArray ply = contentsOf(m_scratch.path("point.ply"));
        QVERIFY(ply.contains("element vertex 6\n") && ply.contains("element face 8\n"));
        QCOMPARE(ply.size() - ply.indexOf("end_header\n") - 11, 6 * 24 + 8 * 13);
        VERIFY_CONTAINS(density("none.ply", {"--threshold=2"}, path).err, "no surface at 2");
    }

    void aPictureMarksNanAndOutlinesTheThreshold()
    {
        const nerf::Plane plane;
        const nerf::Grid grid = nerf::Grid::onPlane(plane, {{0, 2}, {0, 1}}, 3, 2);
        const auto samples = std::make_shared<nerf::Samples>(grid, std::vector<float>{0, 0, 1, 1, 1, NAN});
        const nerf::SlicePointer picture = nerf::paintSlice(plane, samples, {ColorScale(), 0.25});
        QCOMPARE(picture->cells.pixel(2, 0), ColorScale::nanColor);
        QVERIFY(picture->special.nan);
        QCOMPARE(picture->contour, QList<QLineF>{QLineF(0.25, 0, 0.25, 1)});
    }

    void aVectorFigureHasRealText()
    {
        QCOMPARE(density("slice.svg", {"--plane=z=-0.3", "--resolution=24"}).status, Done);
        VERIFY_CONTAINS(QString::fromUtf8(contentsOf(m_scratch.path("slice.svg"))),
                        "z = -0.3, contour at 5</text>");
        QCOMPARE(density("stack.pdf", {"--stack=4", "--resolution=8"}).status, Done);
        QVERIFY(contentsOf(m_scratch.path("stack.pdf")).startsWith("%PDF"));
    }

    void fittingNarrowsABoxThatIsTooLarge()
    {
        const CommandResult result =
            density("fit.npy", {"--bounds=-1.5,1.5", "--fit", "--resolution=2", "--json"});
        const QJsonArray bounds = result.json()["bounds"].toArray();
        QVERIFY2(bounds[4].toDouble() > -1.1 && bounds[4].toDouble() < -0.65, qPrintable(result.out));
    }

    void badRequestsAreRefusedWithTheirFigures_data()
    {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("expected");
        QTest::newRow("reversed") << QStringList{"--bounds=1,-1"} << "x runs from 1 to -1";
        QTest::newRow("huge") << QStringList{"--resolution=5000"} << "465.7 GiB";
        QTest::newRow("units") << QStringList{"--resolution=512", "--layer=0"} << "32 GiB";
        QTest::newRow("layer") << QStringList{"--layer=4"} << "layers 0 to 3";
        QTest::newRow("plane") << QStringList{"--plane=w=1"} << "no plane";
        QTest::newRow("step") << QStringList{"--step=7"} << "no step 7";
        QTest::newRow("optimizer") << QStringList{"--part=optimizer"}
                                   << "optimizer_002400.npy: this is no NeRF";
    }

    void badRequestsAreRefusedWithTheirFigures()
    {
        QFETCH(QStringList, flags);
        QFETCH(QString, expected);
        const CommandResult result = density("refused.npy", flags);
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, expected);
        QVERIFY(!QFile::exists(m_scratch.path("refused.npy")));
    }
};

TENSORSCOPE_SUITE(DensityCommandTest);

} // namespace tensorscope::testing

#include "DensityCommandTest.moc"
