#pragma once

#include "model/core/Step.h"
#include "views/common/Theme.h"
#include "views/plot/ColorScale.h"

#include <QPainter>

// Pieces of the figures that are drawn with QPainter, on screen and in exported files alike.
namespace tensorscope {

/// The room that these parts need beside a plot, in pixels.
inline constexpr int colorBarWidth = 78;
inline constexpr int bottomAxisHeight = 36;
inline constexpr int leftAxisWidth = 54;
inline constexpr int titleHeight = 26;

struct Axis {
    /// The values at the left and right, or at the bottom and top. `low` may be above `high`.
    Interval ends;
    QString label;
    /// Ticks are whole numbers, set in the middle of their cells.
    bool countsCells = false;
};

/// "step" or "epoch"
QString stepAxisLabel(StepUnit unit);

void paintBottomAxis(QPainter& painter, const QRectF& plot, const Axis& axis, const Theme& theme);
/// `width` is the room that there is to the left of the plot.
void paintLeftAxis(QPainter& painter, const QRectF& plot, const Axis& axis, const Theme& theme,
                   double width = leftAxisWidth);

/// Which of the special colours a colour bar should explain.
struct SpecialValues {
    bool nan = false;
    bool positiveInf = false;
    bool negativeInf = false;
    /// There is no finite value, so the bar would explain nothing and is left out.
    bool areAll = false;

    /// The colour and name of each that is present.
    std::vector<std::pair<QRgb, QString>> keys() const;
};

/// A vertical bar with its ticks, inside `area`, which should be `colorBarWidth` wide.
void paintColorBar(QPainter& painter, const QRectF& area, const ColorScale& colors, const Theme& theme,
                   const QString& label = {}, SpecialValues special = {});

/// A title and a quieter note after it, elided to fit.
void paintTitle(QPainter& painter, const QRectF& area, const QString& title, const QString& note,
                const Theme& theme);
/// Whether paintTitle() would show both whole.
bool fitsBesideTitle(double width, const QString& title, const QString& note);
void paintNote(QPainter& painter, const QRectF& area, const QString& note, const Theme& theme);

/// Stretches one pixel a cell over `target` with hard edges, also in PDF and SVG viewers, which like to blur.
void paintCells(QPainter& painter, const QRectF& target, const QImage& cells);

} // namespace tensorscope
