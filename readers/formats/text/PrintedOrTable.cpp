#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/text/PrintedLibtorch.h"
#include "readers/formats/text/TextFormats.h"

namespace tensorscope {
namespace {

bool namesStep(const TableLayout& layout)
{
    return std::ranges::any_of(layout.names, [](const QString& name) { return stepRank(name) >= 0; });
}

/// Whether the table would lose the tensor, or take its pieces for cells. `line` counts from 0, and `before`
/// is what precedes the tensor on it.
bool breaksTable(const TableLayout& layout, const Printed& printed, std::string_view tensor,
                 std::int64_t line, std::string_view before)
{
    const bool isTensor =
        printed.isMarked
        || (printed.values.count() > 1 && printed.values.outcome != PrintedValues::Outcome::Invalid)
        || (before.empty() && printed.values.count() > 0 && layout.names.isEmpty());
    const bool isQuoted = std::ranges::count(before, '"') % 2 == 1;
    if (!isTensor || isQuoted || before.find('#') != std::string_view::npos)
        return false;
    const bool isSpaced = layout.separator == ' ' || layout.separator == '\0';
    const bool isSplit = isSpaced || tensor.find(layout.separator) != std::string_view::npos;
    if (namesStep(layout))
        return line == layout.skippedLines && isSplit;
    // A title may give the shape.
    if (line < layout.skippedLines)
        return printed.isMarked || before.empty() || !printed.values.hasCommas;
    return layout.names.isEmpty() || isSplit;
}

/// libtorch's rows are a table like any other, up to the last line.
bool endsAsLibtorch(const Probe& probe)
{
    constexpr std::int64_t tailBytes = 4096;
    // In whole characters of any encoding.
    const std::int64_t start = std::max<std::int64_t>(0, probe.bytes.size() - tailBytes) / 4 * 4;
    const QByteArray tail = probe.bytes.from(start).readAll(2 * tailBytes);
    return showsLibtorch(viewOf(toUtf8(tail, encodingOf(probe.head))));
}

bool passesForTable(const Probe& probe)
{
    const QByteArray bytes = textSample(probe.bytes, probe.head);
    const std::string_view sample = viewOf(bytes);
    const std::string_view lines = trimmed(sample);
    const std::string_view lastLine = lines.substr(lines.find_last_of("\r\n") + 1);
    const bool isLibtorch = showsLibtorch(sample)
                         || (lastLine.find_first_of(",;") == std::string_view::npos && endsAsLibtorch(probe));
    PrintedFinder finder(sample);
    std::optional<Printed> printed = finder.next();
    const std::optional<TableLayout> layout = printed || isLibtorch ? tableLayoutOf(sample) : std::nullopt;
    if (!layout)
        return false;
    if (isLibtorch && !namesStep(*layout))
        return true;

    std::string_view rest = sample;
    std::string_view text = takeLine(rest);
    std::int64_t line = 0;
    for (; printed; printed = finder.next()) {
        const std::string_view tensor = sample.substr(printed->start, printed->values.end - printed->start);
        for (; !rest.empty() && rest.data() <= tensor.data(); ++line)
            text = takeLine(rest);
        if (breaksTable(*layout, *printed, tensor, line,
                        trimmed(text.substr(0, tensor.data() - text.data()))))
            return true;
    }
    return false;
}

} // namespace

Format unlessPrinted(Format table)
{
    table.recognises = [recognises = table.recognises](const Probe& probe) {
        return recognises(probe) && !passesForTable(probe);
    };
    return table;
}

} // namespace tensorscope
