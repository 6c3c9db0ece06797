#pragma once

#include "views/plot/Figure.h"

// Where the parts of a figure lie. QCustomPlot's own grid can be asked only on the GUI thread, and a worker
// must know a panel's pixels before it reduces the data for them.

namespace tensorscope {

inline constexpr int tickFontSize = 11;
inline constexpr int smallFontSize = 9;
inline constexpr int axisNameFontSize = 12;
inline constexpr int legendIconWidth = 18;
inline constexpr int legendLineHeight = 17;
inline constexpr int legendColumnGap = 12;
/// What an upright colour bar takes beside its panel, unless its labels are long.
inline constexpr int colorBarWidth = 68;

struct FigureLayout {
    struct Tick {
        /// From the left or the foot.
        double fraction;
        /// Empty where it has no room.
        QString label;
    };
    struct PlacedAxis {
        std::vector<Tick> ticks;
        QString label;
        int fontSize = tickFontSize;
        bool hasTurnedTicks = false;
    };
    struct PlacedPanel {
        /// What the axes enclose, in whole pixels.
        QRectF area;
        /// The area's cell of the grid.
        QRectF cell;
        /// What the area would be without its aspect.
        QSizeF room;
        PlacedAxis x;
        PlacedAxis y;
        PlacedAxis right;
    };
    struct PlacedBar {
        QRectF rect;
        Qt::Orientation direction;
        ColorScale colors;
        PlacedAxis axis;
    };
    struct PlacedLegend {
        QRectF rect;
        int columns;
        std::vector<LegendEntry> entries;
        int fontSize = tickFontSize;
        /// It lies over the data.
        bool isInside = false;
    };
    struct PlacedTitle {
        QRectF rect;
        QString title;
        QString note;
    };

    /// One line, which fits.
    struct PlacedText {
        QRectF rect;
        QString text;
        QFont font;
        bool isMuted = true;
    };

    QRectF bounds;
    /// One for each of the figure's.
    std::vector<PlacedPanel> panels;
    std::vector<PlacedBar> bars;
    std::vector<PlacedLegend> legends;
    /// In a window, where they are elided when they are drawn.
    std::vector<PlacedTitle> titles;
    /// Footnotes, and the titles of a file.
    std::vector<PlacedText> texts;
    /// What a file had no room for.
    QStringList remarks;
};

/// Nothing overlaps, at any size: as the room shrinks, the axes' names go, then their ticks and the panels'
/// titles, and at last all but the panels. For a file, text is wrapped, and the remarks say what still had to
/// go. Any thread may call it.
FigureLayout layOut(const Figure& figure, const QRectF& bounds);

} // namespace tensorscope
