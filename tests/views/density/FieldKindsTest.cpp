#include "readers/Registry.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/slice/SlicePane.h"

#include <QImage>

namespace tensorscope::testing {

/// The values of each kind are in CorpusTest. This is how they are found, refused and pictured.
class FieldKindsTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> m_scratch;

    static QString field(const QString& path) { return fixture("cases/fields/" + path); }

    CommandResult slice(const QString& path, const QStringList& flags = {}) const
    {
        return command(
            QStringList{"density", path, "--plane=z=0.1", "--resolution=9", "-o", m_scratch->path("out.npy")}
            + flags);
    }

    CommandResult render(const QString& path, const QStringList& flags, const QString& name = "out.npy") const
    {
        return command(QStringList{"render", path, "-o", m_scratch->path(name)} + flags);
    }

    std::vector<float> written() const
    {
        return scanFile(m_scratch->path("out.npy")).tensors.front().tensor.readAll<float>();
    }

    /// A copy of a case, with one change in one of its files.
    QString edited(const QString& name, const QString& file, const QByteArray& from,
                   const QByteArray& to) const
    {
        QString folder = m_scratch->copy(field(name), name);
        QByteArray bytes = contentsOf(folder + '/' + file);
        if (!bytes.contains(from))
            throw Error("the case has no " + from);
        writeFile(folder + '/' + file, bytes.replace(from, to));
        return folder;
    }

private slots:
    void init() { m_scratch.emplace(); }

    void aLoneCheckpointFindsItsRunsSettings()
    {
        QCOMPARE(slice(field("nerfacto-tcnn")).status, Done);
        const std::vector<float> ofFolder = written();
        QCOMPARE(slice(field("nerfacto-tcnn/nerfstudio_models/step-000029999.ckpt")).status, Done);
        QCOMPARE(written(), ofFolder);
        QVERIFY(!slice(field("neus/checkpoints/ckpt_300000.pth")).out.contains("assumed"));
    }

    void aNeusSurfaceIsWhereItsDistanceIsZero()
    {
        const auto surfaceAt = [&](const QStringList& flags) {
            const QString path = m_scratch->path("surface.stl");
            command(QStringList{"density", field("neus"), "--resolution=16", "-o", path} + flags);
            return contentsOf(path).size();
        };
        QVERIFY(surfaceAt({}) != surfaceAt({"--threshold=10"}));
        QCOMPARE(surfaceAt({}), surfaceAt({"--threshold=33.34"}));
    }

    void settingsThatDoNotFitAreRefused_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("reason");
        const auto add = [](const char* name, const char* file, const char* from, const char* to,
                            const char* reason) {
            QTest::newRow(reason) << name << file << QByteArray(from) << QByteArray(to) << reason;
        };
        add("nerfacto-tcnn", "config.yml", "base_res: 7", "base_res: 8",
            "has 37,936 values, but its settings come to");
        add("nerfacto-tcnn", "config.yml", "hidden_dim_color: 32", "hidden_dim_color: 64",
            "an MLP of 63 inputs and width 64");
        add("nerfacto-tcnn", "config.yml", "pipeline:", "other:", "without its run's config.yml");
        add("nerfacto-torch", "config.yml", "features_per_level: 2", "features_per_level: 3", "1, 2, 4 or 8");
        add("hashnerf", "args.txt", "bounding_box", "box", "bounding_box and finest_res of its args.txt");
        add("hashnerf", "args.txt", "-2.0173", "nan", "no list of 6 numbers");
        add("ngp-msgpack", "base.msgpack", "n_levels\x0c", "n_levels\x0b", "has 25,968 values");
        add("ngp-msgpack", "base.msgpack", "is_hdr\xc2", "is_hdr\xc3", "is_hdr");
        add("ngp-msgpack", "base.msgpack", "ReLU", "Sine", "only ReLU is supported");
        add("ngp-msgpack", "base.msgpack", "mode\xa4nerf", "mode\xa3sdf", "no NeRF: its mode is sdf");
    }

    void settingsThatDoNotFitAreRefused()
    {
        QFETCH(QString, name);
        QFETCH(QString, file);
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        QFETCH(QString, reason);
        const CommandResult result = slice(edited(name, file, from, to));
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, reason);
        VERIFY_CONTAINS(result.err, m_scratch->path(name));
    }

    void aFieldWhoseColourIsRefusedKeepsItsDensity()
    {
        const QString folder = edited("neus", "recording/config.conf", "mode = idr", "mode = no_normal");
        QCOMPARE(slice(folder).status, Done);
        VERIFY_CONTAINS(render(folder, {}).err, "is no_normal, and only idr is supported");
    }

    void optionsOfMlpsAreNotDroppedInSilence()
    {
        VERIFY_CONTAINS(slice(field("tensorf-cp"), {"--pi"}).err, "It is no MLP");
    }

    void theSignedDistanceIsAChannel()
    {
        QCOMPARE(slice(field("neus"), {"--layer=5", "--unit=0"}).status, Done);
        const std::vector<float> firstUnit = written();
        QCOMPARE(slice(field("neus"), {"--distance"}).status, Done);
        QCOMPARE(written(), firstUnit);
        VERIFY_CONTAINS(slice(field("tensorf-cp"), {"--distance"}).err, "no signed distance");

        Driver driver({field("neus")}, pageName::density);
        driver.choose("Show", "Signed distance");
        const auto& pane = driver.find<nerf::SlicePane>("z slice");
        QCOMPARE(pane.view().colorLabel, "distance");
        QVERIFY(pane.picture()->samples->range.low < 0 && pane.picture()->samples->range.high > 0);
        driver.choose("Show", "Layer 0");
        QCOMPARE(driver.workspace().spec<DensitySpec>().channel, nerf::Channel{0});
    }

    void aSnapshotsOwnCameraIsTheDataSetsCarriedOver()
    {
        const QString snapshot = field("ngp-ingp/base.ingp");
        const QJsonObject own = render(snapshot, {"--frame=0", "--json"}).json();
        const QJsonObject carried = render(snapshot, {"--cameras", field("renders/ngp-ingp-frame.json"),
                                                      "--frame=1", "--size=32x32", "--json"})
                                        .json();
        QCOMPARE(own["matrix"].toArray().size(), 12);
        for (int index = 0; index < 12; ++index)
            QVERIFY(std::abs(own["matrix"][index].toDouble() - carried["matrix"][index].toDouble()) < 1e-5);
        QVERIFY(std::abs(own["focal"].toDouble() - carried["focal"].toDouble()) < 1e-3);
    }

    void withNoCameraItShowsTheSubject()
    {
        QCOMPARE(render(demoPath("toys_fast"), {"--size=60x40", "--background=black"}, "out.png").status,
                 Done);
        const QImage image(m_scratch->path("out.png"));
        QCOMPARE(image.size(), QSize(60, 40));
        QVERIFY(qGray(image.pixel(0, 0)) < 10);
        QVERIFY(qGray(image.pixel(30, 22)) > 30);
    }

    void aPoseIsTextOrNpyOrTheNumbersThemselves()
    {
        const QString text = field("renders/tensorf-cp-0.txt");
        QCOMPARE(render(field("tensorf-cp"), {"--size=8x8", "--pose", text}).status, Done);
        const std::vector<float> expected = written();
        const QString npy = m_scratch->path("pose.npy");
        QCOMPARE(command({"dump", text, "tensorf-cp-0", "-o", npy}).status, Done);
        for (const QString& flag :
             {"--pose=" + npy, "--matrix=" + QString(contentsOf(text).simplified().replace(' ', ','))}) {
            QCOMPARE(render(field("tensorf-cp"), {"--size=8x8", flag}).status, Done);
            QCOMPARE(written(), expected);
        }
    }

    void badCamerasAreRefusedByName()
    {
        const auto complaint = [&](const QString& flag, const QByteArray& text,
                                   const QStringList& more = {}) {
            return render(field("tensorf-cp"), QStringList{flag, m_scratch->write("camera.txt", text)} + more)
                .err;
        };
        VERIFY_CONTAINS(complaint("--pose", "1 0 0\n0 1 0\n0 0 1\n"),
                        "camera.txt: a pose is a 4x4 or 3x4 matrix");
        VERIFY_CONTAINS(complaint("--pose", "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 4 1\n"), "transposed");
        VERIFY_CONTAINS(complaint("--pose", "0 0 0 0\n0 0 0 0\n0 0 0 4\n"), "no rotation");
        VERIFY_CONTAINS(complaint("--cameras", "{}"), "camera.txt: it is no transforms.json");
        const QByteArray frames = contentsOf(field("renders/ngp-ingp-frame.json"));
        VERIFY_CONTAINS(complaint("--cameras", frames, {"--frame=2"}), "it has frames 0 to 1");
        VERIFY_CONTAINS(complaint("--cameras", QByteArray(frames).replace("camera_angle_x", "angle")),
                        "frame 0: it has no");
        VERIFY_CONTAINS(render(field("torch-ngp"), {"--cameras", field("renders/ngp-ingp-frame.json")}).err,
                        "does not store its --scale");
    }
};

TENSORSCOPE_SUITE(FieldKindsTest);

} // namespace tensorscope::testing

#include "FieldKindsTest.moc"
