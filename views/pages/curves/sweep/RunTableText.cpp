#include "views/pages/curves/sweep/RunTableText.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope {
namespace {

/// The place of the leading digit of the median of the magnitudes.
int usualExponent(std::vector<double>& magnitudes)
{
    const auto middle = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 2;
    std::ranges::nth_element(magnitudes, middle);
    return int(std::floor(std::log10(*middle)));
}

bool isPartial(const RunTable::Row& row, const TableCell& cell)
{
    return cell.count > 0 && cell.count < std::ssize(row.runs);
}

} // namespace

Table exactTable(const RunTable& table)
{
    Table exact{{"run"}};
    for (const RunTable::Row& row : table.rows)
        exact.rows.push_back({row.name});
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        const auto add = [&](const QString& suffix, const auto& textOf) {
            exact.header << table.headings[column].text() + suffix;
            for (std::size_t row = 0; row < table.rows.size(); ++row)
                exact.rows[row] << textOf(table.cellAt(table.rows[row], column));
        };
        const bool isMean = table.isGrouped && table.headings[column].isResult();
        add(isMean ? " mean" : "", [](const TableCell& cell) { return cell.text; });
        if (!isMean)
            continue;
        add(" std",
            [](const TableCell& cell) { return cell.deviation ? exactText(*cell.deviation) : QString(); });
        if (std::ranges::any_of(table.rows,
                                [&](const auto& row) { return isPartial(row, table.cellAt(row, column)); }))
            add(" count", [](const TableCell& cell) { return QString::number(cell.count); });
    }
    return exact;
}

Table roundedTable(const RunTable& table, std::optional<int> decimals)
{
    Table rounded{.rows = std::vector<QStringList>(table.rows.size())};
    if (!table.hasKeyColumns) {
        rounded.header << (table.isGrouped ? Text::tr("group") : Text::tr("run"));
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            rounded.rows[row] << table.rows[row].label;
    }
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        const bool isResult = table.headings[column].isResult();
        const std::optional<double> best = table.bestIn(column);
        const std::optional<int> places = decimals || !isResult ? decimals : decimalsOf(table, column);
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            const TableCell cell = table.cellAt(table.rows[row], column);
            rounded.rows[row] << (isResult ? resultText(table.rows[row], cell, places) : cell.text);
            if (best && cell.number == best)
                rounded.boldCells.emplace(row, rounded.header.size());
        }
        rounded.header << table.headings[column].text();
    }
    return rounded;
}

std::optional<int> decimalsOf(const RunTable& table, std::size_t column)
{
    constexpr int mostDecimals = 7;
    std::vector<double> values;
    std::vector<double> deviations;
    for (const RunTable::Row& row : table.rows) {
        const TableCell cell = table.cellAt(row, column);
        if (std::isnormal(cell.number.value_or(0)))
            values.push_back(std::abs(*cell.number));
        if (std::isnormal(cell.deviation.value_or(0)))
            deviations.push_back(*cell.deviation);
    }
    if (deviations.empty()
        && std::ranges::all_of(values, [](double value) { return value == std::round(value); }))
        return 0;
    const int exponent = usualExponent(values.empty() ? deviations : values);
    const int decimals =
        deviations.empty() ? 3 - exponent : std::min(1 - usualExponent(deviations), 5 - exponent);
    return decimals > mostDecimals ? std::nullopt : std::optional(std::max(decimals, 0));
}

QString resultText(const RunTable::Row& row, const TableCell& cell, std::optional<int> decimals)
{
    constexpr double largestPlain = 1e9;
    if (!cell.number)
        return {};
    const auto textOf = [&](double value, int digits) {
        return decimals && std::abs(value) < largestPlain ? QString::number(value, 'f', *decimals)
                                                          : roundedText(value, digits);
    };
    QString text = textOf(*cell.number, 4);
    if (cell.deviation && std::isfinite(*cell.number))
        text += " ± " + textOf(*cell.deviation, 2);
    return isPartial(row, cell) ? QString("%1 (n=%2)").arg(text).arg(cell.count) : text;
}

} // namespace tensorscope
