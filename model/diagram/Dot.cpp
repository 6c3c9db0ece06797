#include "model/diagram/Dot.h"

#include "model/core/Numbers.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <ranges>

namespace tensorscope {
namespace {

constexpr double dotPointsPerInch = 72;

/// `members` has the boxes in each frame, after those in none.
void writeBoxes(QString& source, const DotGraph& graph, const std::vector<std::vector<int>>& members,
                int frame)
{
    for (const int index : members[frame + 1]) {
        const QSizeF size = graph.boxes[index].size;
        if (!graph.boxes[index].isFrame) {
            source += QString("%1[width=%2,height=%3]\n")
                          .arg(index)
                          .arg(size.width() / dotPointsPerInch, 0, 'f', 4)
                          .arg(size.height() / dotPointsPerInch, 0, 'f', 4);
            continue;
        }
        // An empty table is the one label whose size does not depend on a font.
        source +=
            QString("subgraph cluster%1{margin=14;labeljust=l;label=<<table border='0' fixedsize='true' "
                    "width='%2' height='%3'><tr><td></td></tr></table>>\n")
                .arg(index)
                .arg(std::lround(size.width()))
                .arg(std::lround(size.height()));
        writeBoxes(source, graph, members, index);
        source += "}\n";
    }
}

/// How hard each edge pulls its ends into line. The longest way through the model pulls hardest, so that it
/// is straight and the short cuts go around it.
std::vector<int> edgeWeights(const DotGraph& graph)
{
    std::vector<std::pair<int, int>> forward = graph.edges;
    std::erase_if(forward, [](const auto& edge) { return edge.first >= edge.second; });
    std::ranges::sort(forward);
    std::vector<int> above(graph.boxes.size());
    std::vector<int> below(graph.boxes.size());
    int longest = 0;
    for (const auto& [from, to] : forward) {
        above[to] = std::max(above[to], above[from] + 1);
        longest = std::max(longest, above[to]);
    }
    for (const auto& [from, to] : forward | std::views::reverse)
        below[from] = std::max(below[from], below[to] + 1);

    std::vector<int> weights;
    weights.reserve(graph.edges.size());
    for (const auto& [from, to] : graph.edges)
        weights.push_back(from < to && above[from] + 1 + below[to] == longest ? 8 : 1);
    return weights;
}

Error unreadableLayout()
{
    return Error(Text::tr("Graphviz's dot gave a layout that cannot be read"));
}

std::vector<double> coordinatesIn(QStringView text, std::size_t count)
{
    constexpr double farthest = 1e8;
    std::vector<double> numbers;
    for (const QStringView item : text.split(',')) {
        const std::optional<double> number = parseNumber(item);
        if (!number || !(std::abs(*number) < farthest))
            throw unreadableLayout();
        numbers.push_back(*number);
    }
    if (numbers.size() != count)
        throw unreadableLayout();
    return numbers;
}

/// Graphviz counts y upwards.
QPointF pointIn(QStringView text, double height)
{
    const std::vector<double> numbers = coordinatesIn(text, 2);
    return {numbers[0], height - numbers[1]};
}

QRectF rectOfObject(const QJsonObject& object, double height)
{
    if (object.contains("bb")) {
        const std::vector<double> sides = coordinatesIn(object["bb"].toString(), 4);
        return {QPointF(sides[0], height - sides[3]), QPointF(sides[2], height - sides[1])};
    }
    const std::vector<double> inches =
        coordinatesIn(QString(object["width"].toString() + ',' + object["height"].toString()), 2);
    QRectF rect(0, 0, inches[0] * dotPointsPerInch, inches[1] * dotPointsPerInch);
    rect.moveCenter(pointIn(object["pos"].toString(), height));
    return rect;
}

/// `e,TIP POINT POINT…`
DotLayout::Route routeIn(const QString& text, double height)
{
    const QList<QStringView> words = QStringView(text).split(' ', Qt::SkipEmptyParts);
    if (words.size() < 5 || words.size() % 3 != 2 || !words.front().startsWith(u"e,"))
        throw unreadableLayout();
    DotLayout::Route route{.tip = pointIn(words.front().sliced(2), height)};
    for (const QStringView word : words.sliced(1))
        route.curve.push_back(pointIn(word, height));
    return route;
}

std::size_t indexIn(const QString& text, std::size_t count)
{
    const std::optional<std::int64_t> index = parseInteger(text);
    if (!index || *index < 0 || std::cmp_greater_equal(*index, count))
        throw unreadableLayout();
    return std::size_t(*index);
}

} // namespace

QByteArray dotSource(const DotGraph& graph)
{
    // Past this, the search for fewer crossings and straighter edges is cut short.
    constexpr std::size_t manyEdges = 400;
    QString source = "digraph{newrank=true;nodesep=0.36;ranksep=0.38\n";
    if (graph.edges.size() > manyEdges)
        source += "mclimit=0.3;nslimit=4\n";
    source += "node[shape=box,fixedsize=true,label=\"\"]\nedge[arrowsize=0.6]\n";

    std::vector<std::vector<int>> members(graph.boxes.size() + 1);
    for (int index = 0; index < std::ssize(graph.boxes); ++index)
        members[graph.boxes[index].frame + 1].push_back(index);
    writeBoxes(source, graph, members, -1);
    const std::vector<int> weights = edgeWeights(graph);
    for (std::size_t index = 0; index < graph.edges.size(); ++index) {
        const auto [from, to] = graph.edges[index];
        source += QString("%1->%2[id=%3,weight=%4]\n").arg(from).arg(to).arg(index).arg(weights[index]);
    }
    return source.toLatin1() + "}\n";
}

DotLayout parseDotOutput(const QByteArray& output, std::size_t boxes, std::size_t edges)
{
    const QJsonObject graph = QJsonDocument::fromJson(output).object();
    const std::vector<double> bounds = coordinatesIn(graph["bb"].toString(), 4);
    DotLayout layout{
        {bounds[2], bounds[3]}, std::vector<QRectF>(boxes), std::vector<DotLayout::Route>(edges)};
    for (const auto& value : graph["objects"].toArray()) {
        const QJsonObject object = value.toObject();
        layout.boxes[indexIn(object["name"].toString().remove("cluster"), boxes)] =
            rectOfObject(object, bounds[3]);
    }
    for (const auto& value : graph["edges"].toArray()) {
        const QJsonObject edge = value.toObject();
        layout.edges[indexIn(edge["id"].toString(), edges)] = routeIn(edge["pos"].toString(), bounds[3]);
    }
    const auto isMissing = [](const DotLayout::Route& route) { return route.curve.empty(); };
    if (!layout.size.isValid() || std::ranges::any_of(layout.boxes, &QRectF::isEmpty)
        || std::ranges::any_of(layout.edges, isMissing))
        throw unreadableLayout();
    return layout;
}

DotLayout layOutWithDot(const DotGraph& graph, const Task& task)
{
    return parseDotOutput(runDot(dotSource(graph), task), graph.boxes.size(), graph.edges.size());
}

} // namespace tensorscope
