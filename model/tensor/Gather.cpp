#include "model/tensor/Gather.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace tensorscope {
namespace {

constexpr std::int64_t windowBytes = 256 << 10;
// Reading through a gap this small costs less than another system call.
constexpr std::int64_t bridgedGapBytes = 16 << 10;

/// Strides are in elements.
struct CopyAxis {
    std::int64_t count;
    std::int64_t from;
    std::int64_t to;
};

using CopyAxes = std::span<const CopyAxis>;

std::int64_t reachOf(CopyAxes axes)
{
    std::int64_t reach = 1;
    for (const CopyAxis& axis : axes)
        reach += (axis.count - 1) * axis.from;
    return reach;
}

template <int size>
void scatterRow(const CopyAxis& axis, const std::byte* from, std::byte* to)
{
    for (std::int64_t index = 0; index < axis.count; ++index)
        std::memcpy(to + index * axis.to * size, from + index * axis.from * size, size);
}

class Gatherer {
public:
    Gatherer(int elementBytes, const FetchRun& fetch)
        : m_size(elementBytes)
        , m_fetch(fetch)
    {
    }

    void copy(CopyAxes axes, std::int64_t first, std::byte* out)
    {
        if (axes.empty())
            return m_fetch(first, 1, out);
        const CopyAxis outer = axes.front();
        const CopyAxes inner = axes.subspan(1);
        if (inner.empty() && outer.from == 1 && outer.to == 1)
            return m_fetch(first, outer.count, out);

        const std::int64_t innerReach = reachOf(inner);
        if (innerReach * m_size > windowBytes || hasWideGap(axes)) {
            for (std::int64_t index = 0; index < outer.count; ++index)
                copy(inner, first + index * outer.from, out + index * outer.to * m_size);
            return;
        }

        const std::int64_t spare = windowBytes / m_size - innerReach;
        const std::int64_t perWindow = outer.from == 0 ? outer.count : 1 + spare / outer.from;
        for (std::int64_t index = 0; index < outer.count; index += perWindow) {
            const CopyAxis part{std::min(perWindow, outer.count - index), outer.from, outer.to};
            const std::int64_t reach = (part.count - 1) * part.from + innerReach;
            m_window.resize(reach * m_size);
            m_fetch(first + index * outer.from, reach, m_window.data());
            scatter(part, inner, m_window.data(), out + index * outer.to * m_size);
        }
    }

private:
    bool hasWideGap(CopyAxes axes) const
    {
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            if ((axes[axis].from - reachOf(axes.subspan(axis + 1))) * m_size > bridgedGapBytes)
                return true;
        }
        return false;
    }

    void scatter(const CopyAxis& outer, CopyAxes inner, const std::byte* from, std::byte* to) const
    {
        if (!inner.empty()) {
            for (std::int64_t index = 0; index < outer.count; ++index) {
                scatter(inner.front(), inner.subspan(1), from + index * outer.from * m_size,
                        to + index * outer.to * m_size);
            }
        } else if (outer.from == 1 && outer.to == 1) {
            std::memcpy(to, from, outer.count * m_size);
        } else if (m_size == 1) {
            scatterRow<1>(outer, from, to);
        } else if (m_size == 2) {
            scatterRow<2>(outer, from, to);
        } else if (m_size == 4) {
            scatterRow<4>(outer, from, to);
        } else if (m_size == 8) {
            scatterRow<8>(outer, from, to);
        } else {
            scatterRow<16>(outer, from, to);
        }
    }

    const std::int64_t m_size;
    const FetchRun& m_fetch;
    std::vector<std::byte> m_window;
};

/// Joins neighbouring axes that are contiguous on both sides.
std::vector<CopyAxis> mergedAxes(const std::vector<CopyAxis>& axes)
{
    std::vector<CopyAxis> merged;
    for (const CopyAxis& axis : axes) {
        const bool continues = !merged.empty() && merged.back().from == axis.from * axis.count
                            && merged.back().to == axis.to * axis.count;
        if (continues)
            merged.back() = {merged.back().count * axis.count, axis.from, axis.to};
        else
            merged.push_back(axis);
    }
    return merged;
}

} // namespace

void gatherRegion(const Region& region, const Shape& strides, int elementBytes, const FetchRun& fetch,
                  std::byte* out)
{
    const Shape shape = shapeOf(region);
    if (elementCount(shape) == 0)
        return;

    const Shape outStrides = cStrides(shape);
    std::int64_t first = 0;
    std::vector<CopyAxis> axes;
    for (std::size_t index = 0; index < region.size(); ++index) {
        first += region[index].start * strides[index];
        if (region[index].count == 1)
            continue;
        CopyAxis axis{region[index].count, region[index].step * strides[index], outStrides[index]};
        if (axis.from < 0) {
            first += (axis.count - 1) * axis.from;
            out += (axis.count - 1) * axis.to * elementBytes;
            axis = {axis.count, -axis.from, -axis.to};
        }
        axes.push_back(axis);
    }
    std::ranges::stable_sort(axes, std::greater(), &CopyAxis::from);
    Gatherer(elementBytes, fetch).copy(mergedAxes(axes), first, out);
}

} // namespace tensorscope
