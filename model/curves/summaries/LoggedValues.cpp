#include "model/curves/summaries/LoggedValues.h"

#include "model/core/Numbers.h"

namespace tensorscope {
namespace {

/// From the last written backwards, so that it is older points that a bound leaves out.
void loadStep(LoggedValues& values, const LoggedSeries& series, const Task& task)
{
    std::int64_t bytes = 0;
    std::size_t leftOut = 0;
    for (std::size_t position = series.points.size(); position-- > 0;) {
        if (series.points[position].step != values.step)
            continue;
        if (values.tensors.size() >= LoggedValues::mostTensors || bytes >= LoggedValues::mostBytes) {
            ++leftOut;
            continue;
        }
        task.throwIfStopped();
        const auto tensors = attempt([&] { return series.load(position); });
        if (!tensors) {
            values.note = tensors.error().message();
            continue;
        }
        for (const Tensor& tensor : *tensors)
            bytes += tensor.size();
        values.tensors.insert(values.tensors.begin(), tensors->begin(), tensors->end());
    }
    if (leftOut > 0)
        values.note = Text::tr("%1 earlier entries of this step are not shown").arg(leftOut);
}

} // namespace

ShownRuns runsWithLogged(const ShownRuns& runs, const QString& tag, SeriesKind kind)
{
    ShownRuns having;
    std::ranges::copy_if(runs, std::back_inserter(having),
                         [&](const ShownRun& run) { return findLogged(*run.run, tag, kind) != nullptr; });
    return having;
}

std::vector<LoggedValues> loggedValuesAt(const ShownRuns& runs, const QString& tag, SeriesKind kind,
                                         std::optional<Step> step, const Task& task)
{
    std::vector<LoggedValues> all;
    for (const ShownRun& run : runs) {
        if (const auto series = findLogged(*run.run, tag, kind)) {
            all.push_back({run, series->points[series->nearestPosition(step)].step, series->unit});
            loadStep(all.back(), *series, task);
        }
    }
    return all;
}

QString loggedText(const Tensor& strings)
{
    constexpr qsizetype widestColumn = 60;
    QStringList cells;
    for (const QByteArray& bytes : strings.readStrings())
        cells << QString::fromUtf8(bytes);
    if (strings.rank() < 2 || cells.isEmpty())
        return cells.join('\n');

    const qsizetype columns = strings.shape().back();
    std::vector<qsizetype> widths(columns);
    for (qsizetype cell = 0; cell < cells.size(); ++cell)
        widths[cell % columns] = std::max(widths[cell % columns], std::min(cells[cell].size(), widestColumn));
    QString text;
    for (qsizetype cell = 0; cell < cells.size(); ++cell) {
        const qsizetype width = widths[cell % columns];
        text +=
            parseNumber(cells[cell]) ? cells[cell].rightJustified(width) : cells[cell].leftJustified(width);
        text += (cell + 1) % columns == 0 ? "\n" : "  ";
    }
    return text.chopped(1);
}

bool isNumericTable(const Tensor& strings)
{
    const auto isNumber = [](const QByteArray& cell) {
        return parseNumber(QString::fromUtf8(cell)).has_value();
    };
    return strings.size() > 1 && std::ranges::all_of(strings.readStrings(), isNumber);
}

} // namespace tensorscope
