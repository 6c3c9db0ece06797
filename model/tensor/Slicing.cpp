#include "model/tensor/Slicing.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

#include <algorithm>

namespace tensorscope {
namespace {

std::optional<std::int64_t> sliceBound(const QString& text)
{
    if (text.trimmed().isEmpty())
        return std::nullopt;
    const auto bound = parseInteger(text);
    if (!bound)
        throw Error(Text::tr("\"%1\" is no index; a slice looks like 0,:,2:10").arg(text));
    return std::clamp(*bound, -2 * limits::elements, 2 * limits::elements);
}

AxisRange parseAxisRange(const QStringList& bounds, std::int64_t size)
{
    const std::int64_t step = sliceBound(bounds.value(2)).value_or(1);
    if (step == 0 || bounds.size() > 3)
        throw Error(Text::tr("\"%1\" is no range: write start:stop:step, with a step other than 0")
                        .arg(bounds.join(':')));

    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + size;
    const auto resolve = [&](const QString& text, std::int64_t fallback) {
        const auto bound = sliceBound(text);
        return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : fallback;
    };
    const std::int64_t start = resolve(bounds[0], step > 0 ? lowest : highest);
    const std::int64_t stop = resolve(bounds[1], step > 0 ? highest : lowest);
    const std::int64_t distance = step > 0 ? stop - start : start - stop;
    if (distance <= 0)
        return {0, 0};
    return {start, (distance - 1) / std::abs(step) + 1, step};
}

QStringList itemForEachAxis(QString text, const Shape& shape)
{
    text.remove(' ');
    if (text.startsWith('[') && text.endsWith(']'))
        text = text.sliced(1, text.size() - 2);
    if (text.endsWith(','))
        text.chop(1);
    QStringList items = text.isEmpty() ? QStringList() : text.split(',');

    qsizetype gap = items.indexOf("...");
    if (gap >= 0)
        items.removeAt(gap);
    else
        gap = items.size();
    if (items.size() > std::ssize(shape))
        throw Error(Text::tr("the slice \"%1\" has more axes than the shape %2").arg(text, shapeText(shape)));
    items.insert(gap, std::ssize(shape) - items.size(), ":");
    return items;
}

} // namespace

Slice parseSlice(const QString& text, const Shape& shape)
{
    const QStringList items = itemForEachAxis(text, shape);
    Slice slice;
    for (qsizetype axis = 0; axis < items.size(); ++axis) {
        const std::int64_t size = shape[axis];
        const bool isRange = items[axis].contains(':');
        slice.dropped.push_back(!isRange);
        if (isRange) {
            slice.region.push_back(parseAxisRange(items[axis].split(':'), size));
            continue;
        }
        const auto index = sliceBound(items[axis]);
        if (!index || *index < -size || *index >= size) {
            const QString cause = Text::tr("the index \"%1\" lies outside axis %2 of the shape %3");
            throw Error(cause.arg(items[axis], QString::number(axis), shapeText(shape)));
        }
        slice.region.push_back({*index < 0 ? *index + size : *index, 1});
    }
    return slice;
}

Tensor sliced(const Tensor& tensor, const QString& text)
{
    const Slice slice = parseSlice(text, tensor.shape());
    Shape shape;
    for (std::size_t axis = 0; axis < slice.region.size(); ++axis) {
        if (!slice.dropped[axis])
            shape.push_back(slice.region[axis].count);
    }
    return reshaped(regionOf(tensor, slice.region), shape);
}

} // namespace tensorscope
