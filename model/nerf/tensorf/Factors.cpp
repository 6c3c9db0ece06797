#include "model/nerf/tensorf/Factors.h"

namespace tensorscope::nerf {
namespace {

/// The two nodes around a place from 0 to 1, and the second one's share.
struct Between {
    Between(double at, std::int64_t nodes)
    {
        const double place = (at > 0 ? std::min(at, 1.0) : 0) * double(nodes - 1);
        low = std::int64_t(place);
        share = float(place - double(low));
        high = share > 0 ? low + 1 : low;
    }

    std::int64_t low;
    std::int64_t high;
    float share;
};

/// Each factor's line runs along one axis, and its plane's rows and columns along the others.
constexpr std::array<std::array<int, 3>, 3> axesOfFactors{{{2, 1, 0}, {1, 2, 0}, {0, 2, 1}}};

} // namespace

Factors::Table Factors::readTable(StoredWeights& weights, const QString& name, const Shape& shape)
{
    const Shape stored = weights.tensor(name, shape).shape();
    if (stored[1] > mostUnits)
        throw Error(
            Text::tr("\"%1\" is past the limit of %2 components").arg(name, QString::number(mostUnits)));
    return {stored[2], stored[3],
            Units::Map(weights.values(name, stored).data(), stored[1], stored[2] * stored[3])};
}

Factors::Factors(StoredWeights& weights, const QString& name)
{
    constexpr std::int64_t any = StoredWeights::any;
    const bool hasPlanes = weights.has(name + "_plane.0");
    for (int index = 0; index < 3; ++index) {
        const std::int64_t components = hasPlanes || index == 0 ? any : m_count;
        m_lines[index] =
            readTable(weights, QString("%1_line.%2").arg(name).arg(index), {1, components, any, 1});
        m_count = (hasPlanes ? m_count : 0) + m_lines[index].nodes.rows();
    }
    for (int index = 0; hasPlanes && index < 3; ++index) {
        const auto [along, down, across] = axesOfFactors[index];
        const Shape shape{1, m_lines[index].nodes.rows(), m_lines[2 - down].rows, m_lines[2 - across].rows};
        m_planes.push_back(readTable(weights, QString("%1_plane.%2").arg(name).arg(index), shape));
    }
}

void Factors::evaluate(const Vec3& at, Eigen::Ref<Eigen::ArrayXf> components) const
{
    const std::array nodes{Between(at[0], m_lines[2].rows), Between(at[1], m_lines[1].rows),
                           Between(at[2], m_lines[0].rows)};
    const auto blended = [](const Table& table, std::int64_t first, const Between& between) {
        return table.nodes.col(first + between.low) * (1 - between.share)
             + table.nodes.col(first + between.high) * between.share;
    };
    if (m_planes.empty()) {
        components = blended(m_lines[0], 0, nodes[2]) * blended(m_lines[1], 0, nodes[1])
                   * blended(m_lines[2], 0, nodes[0]);
        return;
    }
    Eigen::Index first = 0;
    for (int index = 0; index < 3; ++index) {
        const auto [along, down, across] = axesOfFactors[index];
        const Table& plane = m_planes[index];
        const Between& row = nodes[down];
        components.segment(first, plane.nodes.rows()) =
            blended(m_lines[index], 0, nodes[along])
            * (blended(plane, row.low * plane.columns, nodes[across]) * (1 - row.share)
               + blended(plane, row.high * plane.columns, nodes[across]) * row.share);
        first += plane.nodes.rows();
    }
}

AlphaMask::AlphaMask(const Box& box, const Counts& counts, std::vector<bool> bits)
    : m_box(box)
    , m_counts(counts)
    , m_bits(std::move(bits))
{
}

bool AlphaMask::contains(const Vec3& point) const
{
    const auto around = [&](int axis) {
        return Between(m_box[axis].fractionOf(point[axis]), m_counts[axis]);
    };
    const Between x = around(0);
    const Between y = around(1);
    const Between z = around(2);
    for (const std::int64_t layer : {z.low, z.high}) {
        for (const std::int64_t row : {y.low, y.high}) {
            const std::int64_t first = (layer * m_counts[1] + row) * m_counts[0];
            if (m_bits[first + x.low] || m_bits[first + x.high])
                return true;
        }
    }
    return false;
}

} // namespace tensorscope::nerf
