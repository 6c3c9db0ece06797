#include "model/heatmap/Arrangement.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope {
namespace {

constexpr std::int64_t widestKernel = 11;
constexpr std::int64_t mostDefaultTiles = 2048;

const QStringList& roleNames()
{
    static const QStringList names{"rows", "cols", "tiles", "0", "rgb", "mean", "max", "norm"};
    return names;
}

bool isExclusive(AxisRole role)
{
    return role == AxisRole::Rows || role == AxisRole::Columns || role == AxisRole::Rgb;
}

/// Whether three sizes read better as height, width, channels than as channels, height, width.
bool hasChannelsLast(std::int64_t first, std::int64_t middle, std::int64_t last, AxisOrder order)
{
    if (order != AxisOrder::Unknown)
        return order == AxisOrder::ChannelsLast;
    if ((first == middle) != (middle == last))
        return first == middle;
    if ((last <= 4) != (first <= 4))
        return last <= 4;
    const auto unlikeness = [](std::int64_t one, std::int64_t other) {
        return std::abs(std::log(double(one) / double(other)));
    };
    return unlikeness(first, middle) < unlikeness(middle, last);
}

void arrangeKernel(Arrangement& uses, const Shape& shape, int height, int inputs, int outputs)
{
    uses[height].role = AxisRole::Rows;
    uses[height + 1].role = AxisRole::Columns;
    if (shape[outputs] <= mostTiles)
        uses[outputs].role = AxisRole::Tiles;
    if (shape[inputs] == 3)
        uses[inputs].role = AxisRole::Rgb;
    else if (shape[inputs] * shape[outputs] <= mostDefaultTiles)
        uses[inputs].role = AxisRole::Tiles;
}

/// The last three axes are a picture's or a feature map's; any before them stay sliders.
void arrangeFeatureMap(Arrangement& uses, const Shape& shape, int first, const ArrangementHints& hints)
{
    const AxisOrder order = hints.isPicture && shape[first + 2] <= 4 ? AxisOrder::ChannelsLast : hints.order;
    const bool isLast = hasChannelsLast(shape[first], shape[first + 1], shape[first + 2], order);
    const int channels = isLast ? first + 2 : first;
    const int height = isLast ? first : first + 1;
    uses[height].role = AxisRole::Rows;
    uses[height + 1].role = AxisRole::Columns;

    const bool isVolume = shape.size() == 3 && shape[0] > 16 && shape[0] == shape[1] && shape[1] == shape[2];
    if (shape[channels] == 3 && hints.isPicture)
        uses[channels].role = AxisRole::Rgb;
    else if (isVolume)
        uses[channels].index = shape[channels] / 2;
    else if (shape[channels] <= mostDefaultTiles)
        uses[channels].role = AxisRole::Tiles;
}

} // namespace

template <>
QString Spelling<Arrangement>::write(const Arrangement& value)
{
    QStringList words;
    for (const AxisUse& use : value)
        words << (use.role == AxisRole::Slider ? QString::number(use.index) : roleNames()[int(use.role)]);
    return words.join(',');
}

template <>
Arrangement Spelling<Arrangement>::read(const QString& text)
{
    Arrangement uses;
    for (const QString& word : text.split(',', Qt::SkipEmptyParts)) {
        if (const auto index = parseInteger(word))
            uses.push_back({AxisRole::Slider, *index});
        else
            uses.push_back({AxisRole(readChoice(word.trimmed(), roleNames()))});
    }
    return uses;
}

Arrangement defaultArrangement(const Shape& shape, const ArrangementHints& hints)
{
    Arrangement uses(shape.size());
    std::vector<int> longAxes;
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
        if (shape[axis] != 1)
            longAxes.push_back(axis);
    }
    const auto isWindow = [&](int axis) {
        return shape[axis] > 1 && shape[axis] <= widestKernel && shape[axis + 1] <= widestKernel;
    };
    const bool mayBeKerasKernel = shape.size() == 4 && hints.order != AxisOrder::ChannelsFirst && isWindow(0)
                               && shape[0] == shape[1]
                               && (hints.isWeight || (shape[1] != shape[2] && shape[2] != shape[3]));

    if (mayBeKerasKernel) {
        arrangeKernel(uses, shape, 0, 2, 3);
    } else if (shape.size() == 4 && hints.isWeight && isWindow(2)) {
        arrangeKernel(uses, shape, 2, 1, 0);
    } else if (longAxes.size() > 2) {
        const int last = longAxes.back();
        const bool endsInOneChannel = shape.size() == 4 && shape[3] == 1;
        arrangeFeatureMap(uses, shape, endsInOneChannel ? 1 : last - 2,
                          endsInOneChannel ? ArrangementHints{AxisOrder::ChannelsLast} : hints);
    } else if (!longAxes.empty()) {
        uses[longAxes.front()].role = AxisRole::Rows;
        uses[longAxes.back()].role = AxisRole::Columns;
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1 && uses[axis].role == AxisRole::Tiles)
            uses[axis] = {};
    }
    return uses;
}

std::optional<Arrangement> arrangementByMeaning(const Shape& shape, const AxisLabels& labels)
{
    using enum AxisMeaning;
    if (labels.empty() || std::ranges::count(labels, Unknown, &AxisLabel::meaning) > 0)
        return std::nullopt;
    const auto lastWith = [&](std::initializer_list<AxisMeaning> meanings, int other) {
        for (int axis = int(labels.size()) - 1; axis >= 0; --axis) {
            if (axis != other && shape[axis] > 1 && std::ranges::count(meanings, labels[axis].meaning) > 0)
                return axis;
        }
        return -1;
    };
    int columns = lastWith({Key, Feature, Width}, -1);
    if (columns < 0)
        columns = lastWith({Token, Query, Height}, -1);
    const int rows = lastWith({Token, Query, Height}, columns);
    if (columns < 0)
        return std::nullopt;

    Arrangement uses(shape.size());
    uses[columns].role = AxisRole::Columns;
    if (rows >= 0)
        uses[rows].role = AxisRole::Rows;
    if (const int tiles = lastWith({Head, Channel}, -1); tiles >= 0 && shape[tiles] <= mostDefaultTiles)
        uses[tiles].role = AxisRole::Tiles;
    return uses;
}

void requireArrangement(const Arrangement& arrangement, const Shape& shape)
{
    if (arrangement.size() != shape.size())
        throw Error(
            Text::tr("the shape %1 needs a role or an index for each of its axes").arg(shapeText(shape)));
    std::int64_t tiles = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const auto [role, index] = arrangement[axis];
        if (isExclusive(role) && axisWith(arrangement, role) != int(axis))
            throw Error(Text::tr("only one axis can be \"%1\"").arg(roleNames()[int(role)]));
        if (role == AxisRole::Rgb && shape[axis] != 3)
            throw Error(Text::tr("axis %1 has %2 channels, and RGB needs 3").arg(axis).arg(shape[axis]));
        if (role == AxisRole::Slider && (index < 0 || index >= shape[axis]))
            throw Error(Text::tr("the index %1 lies outside axis %2 of the shape %3")
                            .arg(index)
                            .arg(axis)
                            .arg(shapeText(shape)));
        if (role == AxisRole::Tiles)
            tiles *= shape[axis];
    }
    if (tiles > mostTiles) {
        const QString cause =
            Text::tr("%1 tiles are past the limit of %2; make an axis a slider, or reduce it");
        throw Error(cause.arg(groupedText(tiles), groupedText(mostTiles)));
    }
}

Arrangement withRole(Arrangement arrangement, std::size_t axis, AxisRole role)
{
    const int previous = axisWith(arrangement, role);
    if (isExclusive(role) && previous >= 0)
        arrangement[previous] = {arrangement[axis].role == AxisRole::Rgb ? AxisRole::Slider
                                                                         : arrangement[axis].role};
    arrangement[axis] = {role};
    return arrangement;
}

int axisWith(const Arrangement& arrangement, AxisRole role)
{
    const auto found = std::ranges::find(arrangement, role, &AxisUse::role);
    return found == arrangement.end() ? -1 : int(found - arrangement.begin());
}

} // namespace tensorscope
