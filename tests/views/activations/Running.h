#pragma once

#include "model/activations/ActivationSpec.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "views/heatmap/HeatmapPane.h"

#include <QClipboard>
#include <QJsonDocument>
#include <QLineEdit>

// What the suites on running models share.
namespace tensorscope::testing {

/// What transformers computes with the model in `language/manual`.
inline QJsonValue expectedOfManual()
{
    return QJsonDocument::fromJson(contentsOf(fixture("language/expected.json"))).object();
}

inline QString manualSentence()
{
    return expectedOfManual()["text"].toString();
}

inline bool isNear(double actual, double expected)
{
    return std::abs(actual - expected) <= 1e-4 * std::max(1.0, std::abs(expected));
}

/// Dark on the left and bright on the right.
inline QString writeHalvedPicture(const Scratch& scratch, const QString& name = "cat.png")
{
    QImage picture(40, 40, QImage::Format_RGB32);
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x)
            picture.setPixel(x, y, x < 20 ? qRgb(10, 20, 30) : qRgb(250, 240, 200));
    }
    picture.save(scratch.path(name));
    return scratch.path(name);
}

inline const HeatmapScene& shownScene(const Driver& driver)
{
    const HeatmapScenePointer& scene = driver.find<HeatmapPane>().scene();
    if (!scene)
        throw Error("no heatmap is shown: " + driver.visibleText());
    return *scene;
}

inline void clickCell(Driver& driver, const Cell& cell)
{
    auto& pane = driver.find<HeatmapPane>();
    QTest::mouseClick(&pane, Qt::LeftButton, {}, pane.positionOf(cell).toPoint());
    driver.settle();
}

/// Exports the page's first figure from the dialog, and again by the line that "Copy as Command" gives. Says
/// what went wrong, if they are not the same picture.
inline QString faultOfCopiedCommand(Driver& driver)
{
    const Scratch scratch;
    driver.press(Qt::Key_E, Qt::ControlModifier);
    driver.click("Copy as Command");
    const QString line = QApplication::clipboard()->text();
    driver.type("File", scratch.path("window.png"));
    const CommandResult result = commandFromShellLine(line + " -o " + scratch.path("command.png"));
    const QImage exported(scratch.path("window.png"));
    const bool isSame = !exported.isNull() && exported == QImage(scratch.path("command.png"));
    return isSame && line.contains(" activations ") ? QString() : line + '\n' + result.err;
}

} // namespace tensorscope::testing
