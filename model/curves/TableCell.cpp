#include "model/curves/TableCell.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope {

TableCell TableCell::of(const QString& text)
{
    return {text, parseNumber(text)};
}

TableCell TableCell::ofHparam(const Run& run, const QString& name)
{
    const auto found = run.hparams.find(name);
    return found == run.hparams.end() ? TableCell() : of(propertyText(found->second));
}

std::pair<double, double> meanAndDeviation(std::span<const double> values)
{
    long double sum = 0;
    for (const double value : values)
        sum += value;
    const long double mean = sum / values.size();
    long double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return {double(mean), double(std::sqrt(squares / (values.size() - 1)))};
}

bool comesBefore(const TableCell& left, const TableCell& right, bool isDescending)
{
    enum Class { Number, Words, Nan, Missing };
    const auto classOf = [](const TableCell& cell) {
        if (cell.number)
            return std::isnan(*cell.number) ? Nan : Number;
        return cell.text.isEmpty() ? Missing : Words;
    };
    const Class kind = classOf(left);
    if (kind != classOf(right))
        return kind < classOf(right);
    const TableCell& first = isDescending ? right : left;
    const TableCell& second = isDescending ? left : right;
    return kind == Number ? *first.number < *second.number : NaturalOrder()(first.text, second.text);
}

} // namespace tensorscope
