#include "views/plot/lines/Crowd.h"

#include "model/core/Parallel.h"
#include "views/plot/lines/HairlineLayer.h"

namespace tensorscope {
namespace {

/// From a scale's values to pixels, without a division for each where it is linear.
class PixelMap {
public:
    PixelMap(const ValueScale& scale, double start, double length)
        : m_scale(scale)
        , m_isLinear(scale.kind() == ScaleKind::Linear)
        , m_low(scale.range().low)
        , m_start(start)
        , m_factor(m_isLinear ? length / scale.range().size() : length)
    {
    }

    double operator()(double value) const
    {
        constexpr double far = 1e15;
        return m_start
             + std::clamp((m_isLinear ? value - m_low : m_scale.fractionOf(value)) * m_factor, -far, far);
    }

private:
    const ValueScale& m_scale;
    bool m_isLinear;
    double m_low;
    double m_start;
    double m_factor;
};

} // namespace

bool CrowdLine::isPlain(const ValueScale& x, const QRectF& area) const
{
    return path.lineCount == 1 && !path.isCloud
        && std::abs(x.fractionOf(path.vertices.back().x) - x.fractionOf(path.vertices.front().x))
                   * area.width()
               >= 2;
}

void paintCrowd(QPainter& painter, const QRectF& area, const ValueScale& x, std::span<const CrowdLine> lines,
                const Task& task)
{
    // Each layer must be cleared and laid on the picture, which soon costs more than another core saves.
    constexpr int mostLayers = 4;
    std::vector<std::optional<HairlineLayer>> layers(lines.empty() ? 0 : std::min(coreCount(), mostLayers));
    const double pixelRatio = painter.deviceTransform().m11();
    parallelFor(std::ssize(layers), task.quiet(), [&](std::int64_t part) {
        HairlineLayer& layer = layers[part].emplace(area, pixelRatio);
        const PixelMap across(x, area.left(), area.width());
        QPolygonF points;
        for (std::size_t index = lines.size() * (part + 1) / layers.size();
             index-- > lines.size() * part / layers.size();) {
            task.throwIfStopped();
            const CrowdLine& line = lines[index];
            const PixelMap up(line.y, area.bottom(), -area.height());
            points.resize(std::ssize(line.path.vertices));
            std::ranges::transform(line.path.vertices, points.data(), [&](const Vertex& vertex) {
                return QPointF(across(vertex.x), up(vertex.y));
            });
            layer.drawUnder(points, line.color);
        }
    });
    for (const std::optional<HairlineLayer>& layer : layers)
        layer->paint(painter);
}

} // namespace tensorscope
