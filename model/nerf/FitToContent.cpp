#include "model/core/Numbers.h"
#include "model/nerf/Samples.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

constexpr std::int64_t searchPoints = 48;

/// Grid points above the threshold that touch one another, if only by a corner, as those of a thin
/// slanted wall do.
struct Lump {
    Box box;
    std::int64_t points = 0;
    /// Its size, with points counting for less the farther they are from the middle, where cameras look.
    double prominence = 0;
    bool reachesEdge = false;
};

std::vector<Lump> lumpsIn(const DensityField& field, const Box& box, double threshold, const Task& task)
{
    const Grid grid = Grid::filling(box, {searchPoints, searchPoints, searchPoints});
    const std::vector<float> values = field.sample(grid, {}, task);
    std::vector<bool> isSeen(values.size());
    std::vector<Counts> waiting;
    const auto visit = [&](const Counts& at) {
        const std::int64_t index = grid.indexOf(at);
        if (!isSeen[index] && values[index] > threshold)
            waiting.push_back(at);
        isSeen[index] = true;
    };

    std::vector<Lump> lumps;
    for (std::int64_t index = 0; index < grid.size(); ++index) {
        visit(grid.placeOf(index));
        if (!waiting.empty())
            lumps.emplace_back();
        while (!waiting.empty()) {
            const Counts at = waiting.back();
            waiting.pop_back();
            Lump& lump = lumps.back();
            const Vec3 point = grid.pointAt(at);
            const double remoteness = (point - box.centre()).norm() / (box.extent() * 0.5).norm();
            lump.prominence += std::exp(-16 * remoteness * remoteness);
            ++lump.points;
            Counts low;
            Counts high;
            for (int axis = 0; axis < 3; ++axis) {
                lump.box[axis].include(point[axis]);
                lump.reachesEdge = lump.reachesEdge || at[axis] == 0 || at[axis] == searchPoints - 1;
                low[axis] = std::max<std::int64_t>(at[axis] - 1, 0);
                high[axis] = std::min(at[axis] + 1, searchPoints - 1);
            }
            for (std::int64_t x = low[0]; x <= high[0]; ++x) {
                for (std::int64_t y = low[1]; y <= high[1]; ++y) {
                    for (std::int64_t z = low[2]; z <= high[2]; ++z)
                        visit({x, y, z});
                }
            }
        }
    }
    std::ranges::sort(lumps, std::greater(), &Lump::prominence);
    return lumps;
}

bool liesNear(const Box& box, const Box& other)
{
    const double reach = std::ranges::max(other.extent()) / 2;
    for (int axis = 0; axis < 3; ++axis) {
        if (box[axis].low > other[axis].high + reach || box[axis].high < other[axis].low - reach)
            return false;
    }
    return true;
}

/// The most prominent lump with its larger neighbours. Fog runs on beyond the box, and specks are small.
Box objectAmong(const std::vector<Lump>& lumps, const Box& searched)
{
    const Lump& main = lumps.front();
    Box object = main.box;
    for (const Lump& lump : lumps) {
        const bool isFog = lump.reachesEdge && !main.reachesEdge;
        if (isFog || lump.points * 100 < main.points || !liesNear(lump.box, object))
            continue;
        for (int axis = 0; axis < 3; ++axis)
            object[axis].include(lump.box[axis]);
    }

    for (int axis = 0; axis < 3; ++axis) {
        // The object may end anywhere before the next grid point. The bounds are rounded outwards, to be
        // read.
        const double margin = 1.5 * searched[axis].size() / (searchPoints - 1);
        const double scale = std::pow(10.0, -std::floor(std::log10(margin / 2)));
        object[axis].low =
            std::max(searched[axis].low, std::floor((object[axis].low - margin) * scale) / scale);
        object[axis].high =
            std::min(searched[axis].high, std::ceil((object[axis].high + margin) * scale) / scale);
    }
    return object;
}

Box fitOnce(const DensityField& field, const Box& searched, double threshold, const Task& task)
{
    const std::vector<Lump> lumps = lumpsIn(field, searched, threshold, task);
    if (!lumps.empty() && !lumps.front().reachesEdge)
        return objectAmong(lumps, searched);

    const Box wider = searched.grown(0.75);
    const std::vector<Lump> widerLumps = lumpsIn(field, wider, threshold, task);
    if (!widerLumps.empty() && (lumps.empty() || !widerLumps.front().reachesEdge))
        return objectAmong(widerLumps, wider);
    if (lumps.empty()) {
        throw Error(Text::tr("nothing in or around the bounds is denser than %1: lower the threshold")
                        .arg(roundedText(threshold)));
    }
    return objectAmong(lumps, searched);
}

} // namespace

Box fitToContent(const DensityField& field, const Box& searched, double threshold, const Task& task)
{
    // In a box far too large the grid misses thin parts, so the search closes in.
    Box box = searched;
    Box object = fitOnce(field, box, threshold, task);
    for (int pass = 0; pass < 3; ++pass) {
        const double size = std::ranges::max(object.extent());
        if (std::ranges::max(box.extent()) < 1.8 * size)
            break;
        for (int axis = 0; axis < 3; ++axis)
            box[axis] = {object[axis].centre() - 0.75 * size, object[axis].centre() + 0.75 * size};
        object = attempt([&] { return fitOnce(field, box, threshold, task); }).value_or(object);
    }
    return object;
}

} // namespace tensorscope::nerf
