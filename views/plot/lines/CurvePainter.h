#pragma once

#include "model/curves/chart/ChartPicture.h"
#include "views/plot/Figure.h"
#include "views/plot/lines/HairlineLayer.h"

#include <QImage>
#include <QPen>

#include <optional>
#include <set>
#include <tuple>

namespace tensorscope {

/// The axes of a picture. The window's cards have their tag as a heading, and so go without most labels.
Panel chartPanel(const ChartPicture& picture, bool withLabels);

/// The sign for a value that has no place on a line.
void paintMark(QPainter& painter, Mark::Kind kind, QPointF centre, const QColor& color, const Theme& theme);

/// A lone line, drawn as a chart's would be.
PlotPaint linePaint(const Trace& trace, const ValueScale& x, const ValueScale& y);
/// An entry for each kind of mark that it has for NaN and Inf.
std::vector<LegendEntry> markLegend(const Trace& trace, const Theme& theme);

/// A curve's colour and dashes, as its legend shows them too.
QPen penOf(const ChartCurve& curve, const Theme& theme);

/// Draws a picture's lines, bands and marks into a plot's area. It needs no widget, so a worker may use it.
class CurvePainter {
public:
    /// On screen, dense data is drawn with hairlines, which are many times quicker than any wider line.
    enum class Medium { Screen, Image, Vector };

    CurvePainter(QPainter& painter, const QRectF& area, const ChartPicture& picture, const Theme& theme,
                 Medium medium);

    void paintAll(const Task& task = {});
    /// One curve's line again, heavier.
    void paintHighlighted(const DrawnCurve& drawn);
    /// Where a value is drawn; for one with no place on its axis, where its mark is.
    QPointF placeOf(const DrawnCurve& curve, double x, double y) const;

private:
    bool isCrowd() const;
    /// One path of each curve, so that later curves lie over earlier ones.
    void paintEach(Path DrawnCurve::*path, const std::function<QPen(const DrawnCurve&)>& penFor,
                   const Task& task);
    QPointF pointOf(const Vertex& vertex, const ValueScale& y) const;
    std::vector<QPolygonF> linesOf(const Path& path, const ValueScale& y) const;
    void paintPath(const Path& path, const ValueScale& y, QPen pen, bool mayHaveDots);
    void stroke(const std::vector<QPolygonF>& lines, QPen pen);
    void paintBands(const DrawnCurve& drawn);
    void paintDropouts(const DrawnCurve& drawn);
    void paintMarks(const DrawnCurve& drawn);

    QPainter& m_painter;
    QRectF m_area;
    const ChartPicture& m_picture;
    const Theme& m_theme;
    Medium m_medium;
    /// Of the densest line among those being drawn, which all take their width from it.
    double m_greatestDensity = 0;
    /// Takes the solid hairlines while a crowd is drawn on screen.
    std::optional<HairlineLayer> m_hairlines;
    /// The kinds, rows and places along the edges that have a mark already.
    std::set<std::tuple<Mark::Kind, int, int>> m_marked;
    std::vector<QRectF> m_dropoutLabels;
};

/// The picture's content alone, for a plot area of that size on screen.
QImage renderCurves(const ChartPicture& picture, QSizeF area, double pixelRatio, const Theme& theme,
                    const Task& task = {});

} // namespace tensorscope
