#include "model/nerf/hashgrid/Occupancy.h"

namespace tensorscope::nerf {
namespace {

/// Each number with two zeros after each of its bits.
constexpr auto spreadBits = [] {
    std::array<std::int64_t, Occupancy::cascadeSide> table{};
    for (std::size_t number = 1; number < table.size(); ++number)
        table[number] = table[number / 2] * 8 + std::int64_t(number % 2);
    return table;
}();

} // namespace

Occupancy Occupancy::cascades(double centre, const std::vector<double>& halfSides, std::vector<bool> cells)
{
    Occupancy occupancy{{}, {cascadeSide, cascadeSide, cascadeSide}, std::move(cells), true};
    for (const double half : halfSides)
        occupancy.boxes.push_back(Box::cube(centre - half, centre + half));
    return occupancy;
}

bool Occupancy::contains(const Vec3& point) const
{
    std::int64_t first = 0;
    for (const Box& box : boxes) {
        if (box.contains(point)) {
            Counts at;
            for (int axis = 0; axis < 3; ++axis)
                at[axis] = std::min(std::int64_t(box[axis].fractionOf(point[axis]) * double(counts[axis])),
                                    counts[axis] - 1);
            const std::int64_t cell = isInMortonOrder
                                        ? spreadBits[at[0]] + 2 * spreadBits[at[1]] + 4 * spreadBits[at[2]]
                                        : (at[0] * counts[1] + at[1]) * counts[2] + at[2];
            return isOccupied[first + cell];
        }
        first += counts[0] * counts[1] * counts[2];
    }
    return boxes.empty();
}

} // namespace tensorscope::nerf
