#pragma once

#include "model/core/NameSet.h"
#include "model/core/Step.h"
#include "model/core/Text.h"
#include "model/curves/chart/Trace.h"
#include "views/common/Theme.h"
#include "views/export/FigureRecipe.h"
#include "views/plot/ColorScale.h"
#include "views/plot/Ticks.h"

#include <QPainter>

// What a figure shows, as a value that any thread may build. The window and exported files draw the same one.

namespace tensorscope {

struct Axis {
    ValueScale scale;
    TickFormat format = TickFormat::Number;
    QString label;
    bool hasGrid = false;
    bool isReversed = false;
    /// A hidden axis keeps its grid.
    bool isShown = true;
    /// Where there are ticks, if not all along it.
    std::optional<Interval> ticked;
    /// In place of round values, for an axis that is so many pixels long.
    std::function<Ticks(double length)> ticks;
    /// Kept free for the ticks of an upright axis, so that panels line up and stay still while zooming.
    double leastTickWidth = 0;
    /// For a level axis with words at its ticks: they are turned upright, and get so many pixels.
    double turnedTickLength = 0;
};

/// Draws the data, given the rectangle that the axes enclose.
using PlotPaint = std::function<void(QPainter&, const QRectF& area, const Theme&)>;

struct Panel {
    Axis x;
    Axis y;
    std::optional<Axis> right;
    PlotPaint paint;
    QString title;
    QString note;
    /// Width over height. Without it, the panel fills its room.
    std::optional<double> aspect;
    double mostHeight = std::numeric_limits<double>::infinity();
    /// Kept free above the area.
    double headroom = 7;

    /// A picture without axes.
    static Panel bare(PlotPaint paint = {})
    {
        return {.x = {.isShown = false}, .y = {.isShown = false}, .paint = std::move(paint)};
    }
};

/// A line in that pen; or else a mark in it; or else, with a fill, a swatch.
struct LegendEntry {
    QString label;
    QPen pen = Qt::NoPen;
    QColor fill;
    std::optional<Mark::Kind> mark;
};

struct ColorBar {
    ColorScale colors;
    QString label;
    SpecialValues special;
    /// The panels that it explains. It stands beside them, or lies below them in a narrow figure.
    std::size_t firstPanel = 0;
    std::size_t lastPanel = std::numeric_limits<std::size_t>::max();
};

struct Figure {
    QString title;
    QString note;
    /// A note that does not fit beside the title gets a line of its own, and is not elided.
    bool wrapsNote = false;
    /// Row by row.
    std::vector<Panel> panels;
    /// 0 asks for as many as make the panels largest.
    int columns = 0;
    /// Only the panels at the left and at the foot show their axes.
    bool sharesAxes = false;
    std::vector<ColorBar> colorBars;
    std::vector<LegendEntry> legend;
    QStringList footnotes;
    QMarginsF padding{10, 4, 10, 6};
    /// What its titles and notes must stay unlike when they are shortened. Null means its panels' own.
    std::shared_ptr<const NameSet> names;
    /// For a file: what the user has asked of it. See FigureEdits.h.
    std::optional<FigureStyle> style;
    /// What its maker could not fit. They are told to the user, and not drawn.
    QStringList remarks;
};

/// Steps or epochs, with a grid.
inline Axis stepAxis(Interval range, StepUnit unit)
{
    const QString label = unit == StepUnit::Epochs ? Text::tr("epoch") : Text::tr("step");
    return {ValueScale(range), TickFormat::Steps, label, true};
}

} // namespace tensorscope
