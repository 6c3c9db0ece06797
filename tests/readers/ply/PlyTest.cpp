#include "model/catalog/Gaussians.h"
#include "model/catalog/LayerTable.h"
#include "model/tensor/Records.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class PlyTest : public QObject {
    Q_OBJECT

    static QByteArray plyFile(const QByteArray& format, QByteArray header, const QByteArray& body)
    {
        return "ply\nformat " + format + " 1.0\n" + header.replace(';', '\n') + "\nend_header\n" + body;
    }

    /// Each row is the logit of an opacity and the logarithms of three scales.
    static QByteArray splatFile(const QByteArrayList& rows)
    {
        QByteArray header = "element vertex " + QByteArray::number(rows.size());
        for (const QByteArray& name :
             QByteArray(
                 "opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 x y z nx f_dc_0 f_dc_1 f_dc_2")
                 .split(' '))
            header += ";property float " + name;
        QByteArray body;
        for (const QByteArray& row : rows)
            body += row + " 1 0 0 0  1 2 3  0  0.5 0.5 0.5\n";
        return plyFile("ascii", header, body);
    }

    Scratch m_scratch;

private slots:
    void everyEncodingGivesTheSameTensors_data()
    {
        QTest::addColumn<QByteArray>("format");
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("ascii") << QByteArray("ascii")
                               << QByteArray("200 1.5 -2\r\n7 -2 +3\n3 0 1 1\n2 1 0\n1 258\n");
        QTest::newRow("little") << QByteArray("binary_little_endian")
                                << QByteArray::fromHex(
                                       "c8 0000c03f feff 07 000000c0 0300  03 00 01 01 02 01 00"
                                       "01 02010000");
        QTest::newRow("big") << QByteArray("binary_big_endian")
                             << QByteArray::fromHex("c8 3fc00000 fffe 07 c0000000 0003  03 00 01 01 02 01 00"
                                                    "01 00000102");
    }

    void everyEncodingGivesTheSameTensors()
    {
        QFETCH(QByteArray, format);
        QFETCH(QByteArray, body);
        const Catalog catalog = scanned(
            m_scratch,
            plyFile(format,
                    "comment by hand;element vertex 2;property uchar red;property float x;property short n;"
                    "element face 2;property list uchar uchar corners;element edge 1;property list uchar int "
                    "ends",
                    body));
        QCOMPARE(messagesOf(catalog.problems), "");
        QCOMPARE(described(catalog, "vertex/red"), "uint8 [2] 200 7");
        QCOMPARE(described(catalog, "vertex/x"), "float32 [2] 1.5 -2");
        QCOMPARE(described(catalog, "vertex/n"), "int16 [2] -2 3");
        QCOMPARE(described(catalog, "face/corners"), "uint8 [5] 0 1 1 1 0");
        QCOMPARE(described(catalog, "face/corners lengths"), "int32 [2] 3 2");
        QCOMPARE(described(catalog, "edge/ends"), "int32 [1, 1] 258");
        QCOMPARE(propertyText(catalog.metadata.at("comment")), "by hand");
        const std::array columns{catalog.find("vertex/n")->tensor, catalog.find("vertex/x")->tensor};
        QCOMPARE(readColumns(columns, 0, 2), (std::vector<float>{-2, 3, 1.5, -2}));
        QVERIFY(whyNoModel(catalog));
    }

    void cutFileKeepsItsWholeElements()
    {
        const Catalog catalog = scanned(
            m_scratch, plyFile("ascii", "element a 1;property int x;element b 3;property int x", "5 1 2"));
        QCOMPARE(described(catalog, "a/x"), "int32 [1] 5");
        VERIFY_CONTAINS(described(catalog, "b/x"), "ends within the 3 rows of \"b\"");
        QCOMPARE(catalog.problems.at(0).kind(), Error::Kind::Unfinished);
    }

    void whatIsNotReadIsNamed()
    {
        const auto complaint = [&](const QByteArray& format, const QByteArray& property,
                                   const QByteArray& body) {
            const auto catalog =
                attempt([&] { return scanned(m_scratch, plyFile(format, "element a 1;" + property, body)); });
            return catalog ? messagesOf(catalog->problems) : catalog.error().message();
        };
        VERIFY_CONTAINS(complaint("ascii", "property uchar x", "1 2"), "more text follows");
        VERIFY_CONTAINS(complaint("binary_big_endian", "property uchar x", "abc"), "2 bytes follow");
        VERIFY_CONTAINS(complaint("ascii", "property uchar x", "256"), "a/x cannot be \"256\"");
        VERIFY_CONTAINS(complaint("ascii", "property half x", "1"), "line 4 of the PLY header");
        VERIFY_CONTAINS(complaint("ascii", "property int x;property int x", "1 1"), "a/x twice");
        VERIFY_CONTAINS(complaint("binary_big_endian", "property list char int x", "\xff"), "length is -1");
        VERIFY_CONTAINS(complaint("binary_big_endian", "property list uint int x", "\x7f\xff\xff\xff"),
                        "limit");
    }

    void gaussiansAreAlsoListedInTrueUnits()
    {
        const Catalog catalog = scanned(m_scratch, splatFile({"0 -3 0 -1", "inf -inf -inf -inf"}));
        QCOMPARE(described(catalog, "gaussians/count"), "int64 [] 2");
        QCOMPARE(described(catalog, "gaussians/opacity"), "float32 [2] 0.5 1");
        QCOMPARE(described(catalog, "gaussians/size"), "float32 [2] 1 0");
        QCOMPARE(layerTable(catalog, {}).count.trainable, 2 * 14);
    }

    void otherKindsOfGaussiansAreRefusedByName()
    {
        const auto refusal = [&](const QByteArray& file) {
            const Catalog catalog = scanned(m_scratch, file);
            return holdsGaussians(catalog) ? errorOf([&] { gaussianTensorsOf(catalog); }) : QString();
        };
        const QByteArray plain = splatFile({"0 0 0 0"});
        VERIFY_CONTAINS(refusal(QByteArray(plain).replace("scale_2", "other")), "2D discs");
        VERIFY_CONTAINS(refusal(QByteArray(plain).replace("nx", "f_rest_0")), "0, 9, 24 or 45");
        VERIFY_CONTAINS(refusal(QByteArray(plain).replace("f_dc_1", "green")), "lack vertex/f_dc_1");
        VERIFY_CONTAINS(refusal(plyFile("ascii",
                                        "element chunk 1;property float min_x;element vertex 1;"
                                        "property uint packed_position;property uint packed_scale",
                                        "0 1 2")),
                        ".compressed.ply");
    }

    void originalsFolderIsOneRun()
    {
        const Scratch scratch;
        scratch.copy(fixture("cases/fields/splat-original"), "output/toys");
        scratch.write("output/toys/meshes/fuse.ply",
                      plyFile("ascii", "element vertex 1;property int x", "1"));
        const SourcePointer source = opened(scratch.path("output"));
        QCOMPARE(outlineOf(*source), "toys(point_cloud@7000,30000)");
        QCOMPARE(messagesOf(source->problems), "");
        QCOMPARE(source->passedOver.size(), 2);
        const Run& run = *source->runs.front();
        QCOMPARE(run.hparams.at("white_background"), Property(true));
        QCOMPARE(run.hparams.at("sh_degree"), Property(std::int64_t(3)));
        QCOMPARE(propertyText(run.hparams.at("source_path")), "/home/ada/data/toys");
        QCOMPARE(described(*run.parts.front().nearest({}).catalog(), "cameras/lens"),
                 "float64 [2, 4] 60 48 84 84 44 36 40 40");
    }

    void brokenCamerasDoNotHideTheGaussians()
    {
        const Scratch scratch;
        scratch.write("cameras.json", R"([{"id": 0}])");
        const Catalog catalog = scanned(scratch, splatFile({"0 0 0 0"}), "point_cloud/iteration_1/a.ply");
        VERIFY_CONTAINS(messagesOf(catalog.problems), "cameras.json: camera 0 lacks");
        QCOMPARE(gaussianTensorsOf(catalog).count, 1);
    }
};

TENSORSCOPE_SUITE(PlyTest);

} // namespace tensorscope::testing

#include "PlyTest.moc"
