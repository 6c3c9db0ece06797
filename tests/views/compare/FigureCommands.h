#pragma once

#include "support/Driver.h"
#include "support/Fixtures.h"
#include "views/export/FigureFile.h"

namespace tensorscope::testing {

inline void checkCommandMakesTheFigure(const Driver& driver, std::size_t index = 0)
{
    const FigureRecipe recipe = driver.page().figures(driver.workspace()).at(index);
    const FigureStyle style = FigureOptions().style();
    const QImage fromWindow = draftImage(recipe.prepare(style, {}), style).finished();

    const Scratch scratch;
    const CommandResult result = command(recipe.command + QStringList{"-o", scratch.path("figure.png")});
    QVERIFY2(result.status != Failed, qPrintable(result.err));
    QCOMPARE(QImage(scratch.path("figure.png")).convertToFormat(fromWindow.format()), fromWindow);
}

} // namespace tensorscope::testing
