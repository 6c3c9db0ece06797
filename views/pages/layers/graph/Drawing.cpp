#include "views/pages/layers/graph/Drawing.h"

#include "model/core/Numbers.h"
#include "views/pages/layers/graph/ShapeLabels.h"

#include <QFontMetricsF>

namespace tensorscope {
namespace {

constexpr double narrowestBox = 112;
constexpr double widestText = 250;
/// dot leaves too little above a frame for a shape. It is asked for this much more inside, which is then cut
/// off.
constexpr double frameHeadroom = 10;

/// `7.09M`
QString compactCount(std::int64_t count)
{
    static const QStringList suffixes{"", "k", "M", "B", "T"};
    auto value = double(count);
    qsizetype power = 0;
    for (; value >= 999.5 && power + 1 < suffixes.size(); ++power)
        value /= 1000;
    return roundedText(value, 3) + suffixes[power];
}

/// `linear` for `aten.linear.default`.
QString shortType(const QString& type)
{
    return type.startsWith(u"aten.") ? type.section('.', 1, 1) : type.section("::", -1);
}

/// An op's type and largest weight, or how much a group holds.
QString noteOf(const Outline& outline, int index)
{
    const OutlineItem& item = outline.items()[index];
    QStringList parts;
    if (item.isGroup()) {
        parts << Text::tr("%1 nodes").arg(groupedText(std::ssize(item.ops)));
        if (const std::int64_t count = parameterCount(outline, index); count > 0)
            parts << Text::tr("%1 params").arg(compactCount(count));
        return parts.join("  ·  ");
    }
    const std::vector<TensorEntry>& tensors = outline.model().catalog->tensors;
    const std::vector<std::size_t>& weights = outline.flow().ops[index].weights;
    const QString type = item.family == OpFamily::Input ? QString() : shortType(outline.nodeOf(index).type);
    const bool isTypeSaid =
        QString(item.title).remove('_').contains(QString(type).remove('_'), Qt::CaseInsensitive);
    if (!type.isEmpty() && (!isTypeSaid || !weights.empty()))
        parts << type;
    if (!weights.empty()) {
        const auto sizeOf = [&](std::size_t weight) { return tensors[weight].tensor.size(); };
        parts << sizesText(tensors[std::ranges::max(weights, {}, sizeOf)].tensor.shape());
    }
    parts.removeAll({});
    return parts.join("  ·  ");
}

/// Gives each box its words, and the size that they need.
void writeBoxes(Drawing& drawing)
{
    const QFontMetricsF titles(boxStyle::titleFont());
    const QFontMetricsF notes(boxStyle::noteFont());
    const auto fitted = [](const QFontMetricsF& metrics, const QString& text) {
        constexpr qsizetype mostMeasured = 200;
        const QString measured = text.size() > mostMeasured ? text.left(100) + text.right(100) : text;
        return metrics.elidedText(measured.simplified(), Qt::ElideMiddle, widestText);
    };
    for (const Diagram::Box& shown : drawing.diagram.boxes) {
        const OutlineItem& item = drawing.outline->items()[shown.item];
        Drawing::Box box{shown};
        box.title =
            fitted(titles, item.title.isEmpty() ? drawing.outline->nodeOf(item.ops[0]).type : item.title);
        box.note = box.isOpen || item.title.isEmpty() ? QString()
                                                      : fitted(notes, noteOf(*drawing.outline, box.item));
        box.badge = item.repeats > 0 ? "×" + groupedText(item.repeats) : QString();

        const double badgeWidth = box.badge.isEmpty() ? 0 : titles.horizontalAdvance(box.badge) + 18;
        const double textWidth =
            std::max(titles.horizontalAdvance(box.title) + badgeWidth, notes.horizontalAdvance(box.note));
        const double width =
            std::ceil(textWidth + (item.isGroup() ? boxStyle::toggleWidth : 0)) + 2 * boxStyle::padding;
        const double height = boxStyle::titleHeight + (box.note.isEmpty() ? 0 : boxStyle::noteHeight);
        if (box.isOpen)
            box.rect.setSize({width - boxStyle::padding, frameHeadroom + 6});
        else
            box.rect.setSize(box.title.isEmpty() ? QSizeF(10, 10)
                                                 : QSizeF(std::max(width, narrowestBox), height));
        drawing.boxes.push_back(std::move(box));
    }
}

DotGraph dotGraphOf(const Drawing& drawing)
{
    DotGraph graph;
    for (const Drawing::Box& box : drawing.boxes)
        graph.boxes.push_back({box.rect.size(), box.frame, box.isOpen});
    for (const Diagram::Edge& edge : drawing.diagram.edges)
        graph.edges.emplace_back(edge.from, edge.to);
    return graph;
}

Drawing::Edge routedEdge(const Diagram::Edge& edge, const DotLayout::Route& route)
{
    const std::vector<QPointF>& points = route.curve;
    QPainterPath path(points.front());
    for (std::size_t index = 1; index + 2 < points.size(); index += 3)
        path.cubicTo(points[index], points[index + 1], points[index + 2]);
    const QPointF along = route.tip - points.back();
    const QPointF across = QPointF(along.y(), -along.x()) * 0.48;
    return {edge, path, QPolygonF({route.tip, points.back() + across, points.back() - across})};
}

void colorBoxes(Drawing& drawing, const WeightChanges* changes)
{
    Interval range;
    SpecialValues special;
    bool hasValues = false;
    for (Drawing::Box& box : drawing.boxes) {
        box.value = box.isOpen ? std::nullopt : measureOf(*drawing.outline, box.item, drawing.color, changes);
        if (!box.value)
            continue;
        hasValues = true;
        special.include({.nan = std::isnan(*box.value), .positiveInf = std::isinf(*box.value)});
        if (std::isfinite(*box.value) && *box.value > 0)
            range.include(*box.value);
    }
    const bool isWide = range.high > 10 * range.low;
    const Interval fromZero{0, range.isEmpty() ? 1 : range.high};
    if (hasValues)
        drawing.colorBar = {ColorScale(isWide ? ValueScale(range, ScaleKind::Log) : ValueScale(fromZero)),
                            measureName(drawing.color), special};
}

} // namespace

QFont boxStyle::titleFont()
{
    return figureFont(12, QFont::DemiBold);
}

QFont boxStyle::noteFont()
{
    return figureFont(10);
}

std::optional<int> Drawing::boxAt(QPointF point) const
{
    for (int index = int(boxes.size()) - 1; index >= 0; --index) {
        if ((boxes[index].isOpen ? boxes[index].header() : boxes[index].rect).contains(point))
            return index;
    }
    return std::nullopt;
}

Drawing Drafter::draw(const ModelGraph& model, const GraphSpec& spec, const NodeFilter& search,
                      const WeightChanges* changes, const Task& task)
{
    const std::pair options(spec.function, search.showsAuxiliary);
    if (!m_outline || m_outline->model().graph != model.graph || m_outlineOptions != options) {
        m_outline = std::make_shared<Outline>(model, spec.function, search.showsAuxiliary, task);
        m_outlineOptions = options;
    }
    if (m_outline->flow().ops.empty())
        throw Error(Text::tr("the graph has only constants, variables and auxiliary nodes"));

    Drawing drawing{
        .outline = m_outline, .diagram = diagramOf(*m_outline, spec, search), .color = spec.color};
    writeBoxes(drawing);
    if (DotGraph graph = dotGraphOf(drawing); graph != m_dotGraph) {
        m_layout = layOutWithDot(graph, task);
        m_dotGraph = std::move(graph);
    }
    for (std::size_t index = 0; index < drawing.boxes.size(); ++index)
        drawing.boxes[index].rect =
            m_layout.boxes[index].adjusted(0, drawing.boxes[index].isOpen ? frameHeadroom : 0, 0, 0);
    for (std::size_t index = 0; index < m_layout.edges.size(); ++index)
        drawing.edges.push_back(routedEdge(drawing.diagram.edges[index], m_layout.edges[index]));
    drawing.labels = shapeLabels(drawing);

    drawing.bounds = QRectF(QPointF(), m_layout.size);
    for (const Drawing::Label& label : drawing.labels)
        drawing.bounds |= label.rect;
    drawing.bounds += QMarginsF(12, 12, 12, 12);
    if (spec.color != GraphColor::Type)
        colorBoxes(drawing, changes);
    return drawing;
}

QString sizesText(const Shape& shape)
{
    QStringList sizes;
    for (const std::int64_t size : shape)
        sizes << (size < 0 ? QStringLiteral("?") : QString::number(size));
    return sizes.join(u'×');
}

QString measureName(GraphColor color)
{
    return QStringList{
        {}, Text::tr("params"), Text::tr("values"), Text::tr("change"), Text::tr("change")}[int(color)];
}

} // namespace tensorscope
