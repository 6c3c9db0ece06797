#pragma once

#include "model/diagram/Diagram.h"
#include "model/diagram/Dot.h"
#include "model/diagram/Measures.h"
#include "views/plot/Figure.h"

#include <QPainterPath>

namespace tensorscope {

/// What the making and the painting of a drawing must agree on, in points.
namespace boxStyle {
inline constexpr double padding = 10;
inline constexpr double titleHeight = 24;
inline constexpr double noteHeight = 14;
/// At a group's left, for the arrow that opens it.
inline constexpr double toggleWidth = 14;
QFont titleFont();
QFont noteFont();
} // namespace boxStyle

/// A diagram with its words and places, for the window and for a file alike. Any thread may make one.
struct Drawing {
    struct Box : Diagram::Box {
        QRectF rect;
        /// These fit the box.
        QString title;
        QString note;
        /// `×12`
        QString badge;
        /// What it is coloured by.
        std::optional<double> value;

        QRectF header() const { return {rect.topLeft(), QSizeF(rect.width(), boxStyle::titleHeight)}; }
    };
    struct Edge : Diagram::Edge {
        QPainterPath path;
        QPolygonF arrow;
    };
    struct Label {
        QRectF rect;
        QString text;
    };

    std::shared_ptr<const Outline> outline;
    Diagram diagram;
    /// One for each of the diagram's.
    std::vector<Box> boxes;
    std::vector<Edge> edges;
    /// The shapes on the edges.
    std::vector<Label> labels;
    QRectF bounds;
    GraphColor color = GraphColor::Type;
    /// Absent for colours by type, and where no box has a value.
    std::optional<ColorBar> colorBar;

    const OutlineItem& itemOf(int box) const { return outline->items()[boxes[box].item]; }
    /// -1 for none.
    int chosenItem() const { return diagram.chosen ? boxes[*diagram.chosen].item : -1; }
    /// The innermost. An open group is hit only by its header.
    std::optional<int> boxAt(QPointF point) const;
};

using DrawingPointer = std::shared_ptr<const Drawing>;

/// Makes drawings, one at a time. It keeps the last outline and layout, so that a click or another colour
/// costs neither again.
class Drafter {
public:
    /// `changes` is null unless the colours show them.
    Drawing draw(const ModelGraph& model, const GraphSpec& spec, const NodeFilter& search,
                 const WeightChanges* changes, const Task& task);

private:
    std::shared_ptr<const Outline> m_outline;
    std::pair<QString, bool> m_outlineOptions;
    DotGraph m_dotGraph;
    DotLayout m_layout;
};

/// `?×64×56×56`
QString sizesText(const Shape& shape);
/// What the colours stand for.
QString measureName(GraphColor color);

} // namespace tensorscope
