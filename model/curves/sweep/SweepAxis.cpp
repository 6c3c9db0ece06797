#include "model/curves/sweep/SweepAxis.h"

#include "model/core/Sorting.h"

#include <cmath>
#include <span>

namespace tensorscope {
namespace {

/// The sum of the squared gaps between neighbours, which is least where they are evenly spread.
double unevenness(std::span<const double> ascending, ScaleKind kind)
{
    const ValueScale scale({ascending.front(), ascending.back()}, kind);
    double sum = 0;
    for (std::size_t index = 1; index < ascending.size(); ++index)
        sum += std::pow(scale.fractionOf(ascending[index]) - scale.fractionOf(ascending[index - 1]), 2);
    return sum;
}

/// A zero does not count against it, as a weight decay of 0, 1e-4, 1e-3 and 1e-2 has one.
bool callsForLog(std::span<const double> ascending)
{
    constexpr double leastRatio = 8;
    const std::span positive = ascending.subspan(ascending.front() == 0 ? 1 : 0);
    return positive.size() >= 3 && positive.front() > 0 && positive.back() >= leastRatio * positive.front()
        && unevenness(positive, ScaleKind::Log) < unevenness(ascending, ScaleKind::Linear);
}

bool isFiniteCell(const TableCell& cell)
{
    return cell.number && std::isfinite(*cell.number);
}

} // namespace

SweepAxis::SweepAxis(QString axisName, std::vector<TableCell> runCells, Interval alsoShown)
    : name(std::move(axisName))
    , cells(std::move(runCells))
{
    constexpr std::size_t mostLevels = 7;
    constexpr double categoryPitch = 0.12;

    std::vector<double> numbers;
    for (const TableCell& cell : cells) {
        if (isFiniteCell(cell))
            numbers.push_back(*cell.number);
    }
    sortDistinct(numbers);
    const bool isLog = !numbers.empty() && callsForLog(numbers);
    if (isLog && numbers.front() == 0)
        numbers.erase(numbers.begin());

    const auto isEarlier = [](const TableCell& left, const TableCell& right) {
        return comesBefore(left, right);
    };
    std::map<TableCell, double, decltype(isEarlier)> others;
    for (const TableCell& cell : cells) {
        if (!isFiniteCell(cell) || (isLog && *cell.number == 0))
            others.try_emplace(cell);
    }
    // A setting that is now a number and now one of many words is no quantity.
    constexpr std::size_t mostBesideScale = 4;
    if (others.size() > mostBesideScale && cells.front().count == 0) {
        numbers.clear();
        for (const TableCell& cell : cells)
            others.try_emplace(cell);
    }

    const double pitch = numbers.empty() ? 1 / double(others.size()) : categoryPitch;
    for (auto& [cell, place] : others) {
        place = (double(categories.size()) + 0.5) * pitch;
        categories[place] = cell.text.isEmpty() ? Text::tr("(none)") : cell.text;
    }
    if (!numbers.empty()) {
        Interval range{numbers.front(), numbers.back()};
        if (!alsoShown.isEmpty())
            range.include({isLog ? std::max(alsoShown.low, range.low / 2) : alsoShown.low, alsoShown.high});
        scale = ValueScale::around(range, isLog, 0.07);
        span = {double(others.size()) * pitch, 1};
        if (numbers.size() <= mostLevels
            && std::ranges::count(cells, 0, &TableCell::count) == std::ssize(cells))
            levels = numbers;
    }
    for (const TableCell& cell : cells)
        places.push_back(scale && cell.number && scale->canPlace(*cell.number) ? placeOf(*cell.number)
                                                                               : others.at(cell));
}

} // namespace tensorscope
