#include "views/plot/Bars.h"

#include <algorithm>
#include <cmath>

namespace tensorscope {

QPolygonF barOutline(const QRectF& area, std::span<const std::int64_t> counts, double top)
{
    const double tallest = counts.empty() ? 0 : std::log1p(double(std::ranges::max(counts)));
    const double width = area.width() / double(counts.size());
    QPolygonF outline{area.bottomLeft()};
    for (std::size_t bucket = 0; bucket < counts.size(); ++bucket) {
        const auto count = double(counts[bucket]);
        const double height =
            count == 0 ? 0
                       : std::max(2.0, area.height() * (top > 0 ? count / top : std::log1p(count) / tallest));
        const QPointF corner(area.left() + double(bucket) * width, area.bottom() - height);
        outline << corner << corner + QPointF(width, 0);
    }
    return outline << area.bottomRight();
}

} // namespace tensorscope
