#pragma once

#include "views/export/FigureRecipe.h"
#include "views/plot/FigureLayout.h"

namespace tensorscope {

/// Draws figures with QCustomPlot's axes, colour scales and legends. It is for the GUI thread, and worth
/// keeping between frames.
class FigurePainter {
public:
    FigurePainter();
    ~FigurePainter();

    void paint(QPaintDevice& device, const Figure& figure, const FigureLayout& layout, const Theme& theme);
    /// With the edits of the canvas's style. It needs no widget if the canvas takes the figure.
    void paint(const Canvas& canvas, const Figure& figure);
    /// Figures that have been edited already, each in its rectangle.
    void paint(const Canvas& canvas, const std::vector<std::pair<Figure, QRectF>>& figures);

private:
    class Plot;
    Plot& plot();

    std::unique_ptr<Plot> m_plot;
};

/// An empty figure for export, with the title that the style asks for.
Figure titledFigure(const FigureStyle& style, const QString& title, const QString& note = {});
Painting paintingOf(Figure figure);

} // namespace tensorscope
