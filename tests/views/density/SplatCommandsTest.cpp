#include "support/Driver.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QDir>
#include <QRegularExpression>

namespace tensorscope::testing {

class SplatCommandsTest : public QObject {
    Q_OBJECT

    static QString originalRun() { return fixture("cases/fields/splat-original"); }

    /// A red Gaussian at x = -1, and a blue one at x = 1.
    static QByteArray twoBalls()
    {
        QByteArray file = "ply\nformat ascii 1.0\nelement vertex 2\n";
        for (const QByteArray& name :
             QByteArray(
                 "x y z nx f_dc_0 f_dc_1 f_dc_2 scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 opacity")
                 .split(' '))
            file += "property float " + name + '\n';
        return file + "end_header\n-1 0 0 0 2 -2 -2 -2 -2 -2 1 0 0 0 3\n1 0 0 0 -2 -2 2 -2 -2 -2 1 0 0 0 3\n";
    }

    static QStringList namesIn(const QString& folder) { return QDir(folder).entryList(QDir::Files); }

    Scratch m_scratch;

private slots:
    void countAndOpacityAreFollowedThoughTheCountChanges()
    {
        const auto trace = [&](const QString& tensor, const QString& statistic) {
            const QString table = m_scratch.path("trace.csv");
            const CommandResult result =
                command({"heatmap", originalRun(), tensor, "--over-steps", statistic, "-o", table});
            return result.err + contentsOf(table).replace("\r", "");
        };
        QCOMPARE(trace("gaussians/count", "max"), "step,max\n7000,80\n30000,480\n");
        QVERIFY(trace("gaussians/opacity", "mean")
                    .contains(QRegularExpression(R"(7000,0\.7\d+\n30000,0\.7\d+\n$)")));
    }

    void soundRunsHaveNoFindingsAndCountOnlyWhatTrains()
    {
        for (const QString& run : {originalRun(), fixture("cases/fields/splatfacto")}) {
            const CommandResult checked = command({"check", run, "--json"});
            QCOMPARE(checked.status, Done);
            QVERIFY2(!checked.out.contains(QRegularExpression("frozen|dead|nonfinite|damaged")),
                     qPrintable(checked.out));
        }
        VERIFY_CONTAINS(command({"layers", originalRun()}).out, groupedText(std::int64_t(480) * 59));
        VERIFY_CONTAINS(command({"layers", fixture("cases/fields/splatfacto")}).out,
                        groupedText(std::int64_t(450) * 59));
    }

    void surfaceHasTheFieldsColours()
    {
        const QString surface = m_scratch.path("surface.ply");
        const QStringList words{"density",
                                m_scratch.write("balls.ply", twoBalls()),
                                "--bounds=-2,2",
                                "--resolution=41",
                                "--threshold=0.5",
                                "-o",
                                surface};
        QCOMPARE(command(words).err, "");
        const Catalog mesh = scanFile(surface);
        const auto column = [&](const char* name) { return mesh.find(name)->tensor.readAll<float>(); };
        const std::vector<float> x = column("vertex/x");
        const std::vector<float> red = column("vertex/red");
        const std::vector<float> blue = column("vertex/blue");
        QVERIFY(x.size() > 10);
        for (std::size_t index = 0; index < x.size(); ++index) {
            QCOMPARE(red[index], x[index] < 0 ? 255 : 0);
            QCOMPARE(blue[index], x[index] < 0 ? 0 : 255);
        }
        QCOMPARE(command(words).status, Done);
    }

    void surfaceNeverReplacesGaussians()
    {
        const QString other = m_scratch.write("elsewhere/point_cloud.ply", twoBalls());
        VERIFY_CONTAINS(command({"density", originalRun(), "-o", other}).err, "never overwritten");
        QCOMPARE(contentsOf(other), twoBalls());
        const QString run = m_scratch.copy(originalRun(), "run");
        VERIFY_CONTAINS(command({"density", run, "-o", run + "/input.ply"}).err, "never overwritten");
    }

    void storedCameraGivesItsPicture()
    {
        const QString picture = m_scratch.path("stored.npy");
        QCOMPARE(command({"render", originalRun(), "--frame=0", "-o", picture}).err, "");
        const auto valuesOf = [](const QString& path) {
            return scanFile(path).tensors.at(0).tensor.readAll<float>();
        };
        const auto isNear = [](float one, float other) { return std::abs(one - other) < 0.02F; };
        QVERIFY(std::ranges::equal(valuesOf(picture),
                                   valuesOf(fixture("cases/fields/renders/splat-original-0.npy")), isNear));
    }

    void turntableGoesOnceAround()
    {
        const QString balls = m_scratch.write("balls.ply", twoBalls());
        const QStringList camera{"--matrix=1,0,0,0,0,1,0,0,0,0,1,5", "--size=40x20", "--focal=50"};
        QCOMPARE(
            command(QStringList{"render", balls, "--turntable=4", "-o", m_scratch.path("turn/")} + camera)
                .err,
            "");
        QCOMPARE(namesIn(m_scratch.path("turn")),
                 (QStringList{"frame_0.png", "frame_1.png", "frame_2.png", "frame_3.png"}));
        const auto isRed = [&](int frame, int column) {
            const QRgb pixel =
                QImage(m_scratch.path(QString("turn/frame_%1.png").arg(frame))).pixel(column, 10);
            return qRed(pixel) > 150 && qBlue(pixel) < 100;
        };
        QVERIFY(isRed(0, 10) && !isRed(0, 30));
        QVERIFY(isRed(2, 30) && !isRed(2, 10));
        QVERIFY(isRed(1, 20) != isRed(3, 20));
    }

    void everyStepIsSeenFromOneCamera()
    {
        QCOMPARE(command({"render", originalRun(), "--every-step", "--size=30x30", "-o",
                          m_scratch.path("steps/toys.npy")})
                     .err,
                 "");
        QCOMPARE(namesIn(m_scratch.path("steps")), (QStringList{"toys_07000.npy", "toys_30000.npy"}));
        const QString single = m_scratch.path("single.npy");
        QCOMPARE(command({"render", originalRun(), "--step=7000", "--size=30x30", "-o", single}).status,
                 Done);
        QCOMPARE(contentsOf(m_scratch.path("steps/toys_07000.npy")), contentsOf(single));
        QVERIFY(contentsOf(m_scratch.path("steps/toys_30000.npy")) != contentsOf(single));
    }

    void framesAreRefusedBeforeAnyIsWritten()
    {
        m_scratch.write("kept/a_2.npy", twoBalls());
        const auto refusal = [&](const QString& path, const QStringList& flags) {
            return command(QStringList{"render", path, "-o", m_scratch.path("kept/a.npy")} + flags).err;
        };
        VERIFY_CONTAINS(refusal(originalRun(), {"--turntable=3"}), "never overwritten");
        VERIFY_CONTAINS(refusal(originalRun(), {"--turntable=3", "--every-step"}), "not both");
        VERIFY_CONTAINS(refusal(m_scratch.write("balls.ply", twoBalls()), {"--every-step"}), "no steps");
        QCOMPARE(namesIn(m_scratch.path("kept")), QStringList{"a_2.npy"});
    }
};

TENSORSCOPE_SUITE(SplatCommandsTest);

} // namespace tensorscope::testing

#include "SplatCommandsTest.moc"
