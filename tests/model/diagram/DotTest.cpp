#include "model/diagram/Dot.h"

#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QFile>
#include <QScopeGuard>

#include <csignal>
#include <thread>

namespace tensorscope::testing {

class DotTest : public QObject {
    Q_OBJECT

    /// Box 0 feeds 2 and 3, which lie in frame 1.
    static DotGraph framed()
    {
        return {{{{120, 40}}, {{90, 10}, -1, true}, {{60, 24}, 1}, {{200, 38}, 1}}, {{0, 2}, {2, 3}, {0, 3}}};
    }

    /// Until the result goes, the PATH has only a `dot` that is this script, or with no script, none.
    static auto withDot(const Scratch& scratch, const QByteArray& script)
    {
        if (!script.isEmpty())
            QFile::setPermissions(scratch.write("dot", "#!/bin/sh\n" + script),
                                  QFile::ReadOwner | QFile::ExeOwner);
        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", QFile::encodeName(scratch.path()));
        return qScopeGuard([path] { qputenv("PATH", path); });
    }

private slots:
    void boxesKeepTheirSizesAndLieInTheirFrames()
    {
        const DotGraph graph = framed();
        const DotLayout layout = layOutWithDot(graph);
        for (const int box : {0, 2, 3})
            QCOMPARE(layout.boxes[box].size().toSize(), graph.boxes[box].size.toSize());
        QVERIFY(layout.boxes[1].contains(layout.boxes[2]) && layout.boxes[1].contains(layout.boxes[3]));
        QVERIFY(!layout.boxes[1].intersects(layout.boxes[0]));
        for (std::size_t edge = 0; edge < graph.edges.size(); ++edge) {
            const QRectF from = layout.boxes[graph.edges[edge].first];
            const QRectF to = layout.boxes[graph.edges[edge].second];
            QVERIFY(from.bottom() < to.top());
            QVERIFY(from.adjusted(-2, -2, 2, 2).contains(layout.edges[edge].curve.front()));
            QVERIFY(to.adjusted(-2, -2, 2, 2).contains(layout.edges[edge].tip));
        }
    }

    void anEdgeBackUpPointsAtItsOwnHead()
    {
        const DotLayout layout =
            layOutWithDot({{{{80, 24}}, {{80, 24}}, {{80, 24}}}, {{0, 1}, {1, 2}, {2, 0}}});
        QVERIFY(layout.boxes[0].adjusted(-2, -2, 2, 2).contains(layout.edges[2].tip));
    }

    void aLayoutThatLeavesSomethingOutIsRefused()
    {
        const QByteArray output = runDot(dotSource(framed()), {});
        QCOMPARE(errorOf([&] { parseDotOutput(output, 4, 3); }), "");
        for (const auto& counts : {std::pair(5, 3), std::pair(3, 3), std::pair(4, 4), std::pair(4, 2)})
            VERIFY_CONTAINS(errorOf([&] { parseDotOutput(output, counts.first, counts.second); }),
                            "cannot be read");
        VERIFY_CONTAINS(errorOf([&] { parseDotOutput(output.chopped(20), 4, 3); }), "cannot be read");
    }

    void aMissingDotSaysHowToGetIt()
    {
        const Scratch scratch;
        const auto restore = withDot(scratch, {});
        VERIFY_CONTAINS(errorOf([] { layOutWithDot(framed()); }), "apt install graphviz");
    }

    void aFailureIsToldInDotsWords()
    {
        const Scratch scratch;
        const auto restore = withDot(scratch, "echo 'Error: out of memory' >&2; exit 1");
        VERIFY_CONTAINS(errorOf([] { layOutWithDot(framed()); }), "out of memory");
    }

    void aSlowDotIsEndedAtTheLimit()
    {
        const Scratch scratch;
        const auto restore = withDot(scratch, "exec /bin/sleep 600");
        VERIFY_CONTAINS(errorOf([] { runDot("", {}, std::chrono::milliseconds(50)); }), "limit of 0.05 s");
    }

    void stoppingTheTaskKillsDot()
    {
        const Scratch scratch;
        const QString note = scratch.write("process", "");
        const auto restore = withDot(scratch, "echo $$ >'" + note.toUtf8() + "'; exec /bin/sleep 600");
        std::optional<Error> error;
        std::jthread worker([&](const std::stop_token& stop) {
            try {
                runDot("", Task(stop), std::chrono::minutes(10));
            } catch (const Error& thrown) {
                error = thrown;
            }
        });
        QTRY_VERIFY(contentsOf(note).endsWith('\n'));
        worker.request_stop();
        worker.join();
        QVERIFY(error == Error::cancelled());
        QCOMPARE(::kill(contentsOf(note).trimmed().toInt(), 0), -1);
    }
};

TENSORSCOPE_SUITE(DotTest);

} // namespace tensorscope::testing

#include "DotTest.moc"
