// Times the real window from opening a graph of 10,000 nodes until it is drawn, and then a search and a
// repaint.
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "views/pages/layers/graph/GraphCanvas.h"

#include <QElapsedTimer>

#include <random>

namespace tensorscope::testing {
namespace {

constexpr int benchmarkNodes = 10'000;

enum class Structure { Scoped, Flat, Tangled };

/// Residual blocks of 20 nodes, in TensorFlow's text format. A tangled one has no two alike, and no seams.
QByteArray graphText(Structure structure)
{
    const QStringList types{"Relu", "Tanh", "Sigmoid", "Neg", "Abs"};
    std::mt19937 random(1);
    const auto nameOf = [&](int node) {
        return structure == Structure::Scoped
                 ? QString("net/stage%1/block%2/n%3").arg(node / 500).arg(node / 20).arg(node)
                 : QString("n%1").arg(node);
    };
    QString text = QString("node { name: '%1' op: 'Placeholder' }\n").arg(nameOf(0));
    for (int node = 1; node < benchmarkNodes; ++node) {
        const bool isTangled = structure == Structure::Tangled;
        QString body = QString("op: '%1'").arg(types[(isTangled ? random() : node + node / 500) % 5]);
        if (isTangled ? random() % 3 == 0 : node % 20 == 19)
            body = QString("op: 'Add' input: '%1'")
                       .arg(nameOf(isTangled ? int(random() % node) : std::max(node - 20, 0)));
        text += QString("node { name: '%1' %2 input: '%3' }\n").arg(nameOf(node), body, nameOf(node - 1));
    }
    return text.replace('\'', '"').toUtf8();
}

void measureGraph(const char* name, Structure structure)
{
    const Scratch scratch;
    const QString path = scratch.write("graph.pbtxt", graphText(structure));
    QElapsedTimer timer;
    timer.start();
    Driver driver({path}, pageName::layers);
    auto& canvas = driver.find<GraphCanvas>();
    const qint64 opening = timer.restart();
    const std::size_t boxes = canvas.drawing()->boxes.size();
    driver.type("Filter by name, type or shape", "n9876");
    const qint64 searching = timer.restart();
    canvas.repaint();
    std::printf("%s: drawn as %zu boxes in %lld ms; a search in %lld ms; a repaint in %.1f ms\n", name, boxes,
                opening, searching, double(timer.nsecsElapsed()) / 1e6);
}

} // namespace
} // namespace tensorscope::testing

int main(int count, char** words)
{
    using namespace tensorscope::testing;
    const Scratch settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    const QApplication application(count, words);
    tensorscope::applyTheme(tensorscope::Theme::light());
    measureGraph("scoped", Structure::Scoped);
    measureGraph("flat", Structure::Flat);
    measureGraph("flat and tangled", Structure::Tangled);
}
