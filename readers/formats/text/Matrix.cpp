#include "model/tensor/Sources.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/text/TextFormats.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <span>

namespace tensorscope {
namespace {

class MatrixReader {
public:
    explicit MatrixReader(TableLayout layout)
        : m_layout(std::move(layout))
    {
    }

    Catalog read(std::string_view text, const Task& task)
    {
        const bool endsInMidLine = !text.ends_with('\n') && !text.ends_with('\r');
        const auto total = double(text.size());
        Cells cells;
        for (std::int64_t line = 1; !text.empty(); ++line) {
            task.throwIfStopped();
            task.report(total - double(text.size()), total);
            const std::string_view row = takeLine(text);
            if (line <= m_layout.skippedLines || isCommentLine(row))
                continue;
            splitCells(row.substr(0, row.find(" #")), m_layout.separator, cells);
            const std::size_t before = m_numbers.size();
            const Result<void> added =
                attempt([&] { addRow(std::span(cells).subspan(m_layout.hasRowNumbers ? 1 : 0), line); });
            if (!added && !(text.empty() && endsInMidLine && m_rows > 0 && cells.size() <= m_width))
                throw Error(added.error());
            if (!added) {
                m_numbers.resize(before);
                m_integers.resize(std::min(before, m_integers.size()));
                noteProblem(m_catalog,
                            Error::unfinished(Text::tr("line %1 is incomplete, and was left out").arg(line)));
            }
        }
        m_catalog.tensors.push_back({.tensor = tensor()});
        return std::move(m_catalog);
    }

private:
    void addRow(std::span<const std::string_view> cells, std::int64_t line)
    {
        const auto isEmpty = [](std::string_view cell) { return cell.empty(); };
        if (std::ranges::all_of(cells, isEmpty))
            return;
        if (m_rows == 0)
            m_width = cells.size();
        m_values.clear();
        for (const std::string_view cell : cells)
            m_values.push_back(cellValue(cell, m_layout.mark));
        const auto isText = [](const CellValue& value) { return value.kind == CellValue::Kind::Text; };
        if (std::ranges::none_of(m_values, &CellValue::isNumeric) && std::ranges::any_of(m_values, isText))
            return noteProblem(m_catalog,
                               Error(Text::tr("line %1 holds no numbers, and was left out").arg(line)));

        while (cells.size() > m_width && cells.back().empty())
            cells = cells.first(cells.size() - 1);
        if (cells.size() != m_width) {
            const QString cause = Text::tr("line %1 has %2 values, but the rows before it have %3");
            throw Error(cause.arg(line).arg(cells.size()).arg(m_width));
        }
        m_isUsed.resize(m_width);
        for (std::size_t column = 0; column < m_width; ++column)
            addValue(cells[column], column, line);
        ++m_rows;
    }

    void addValue(std::string_view cell, std::size_t column, std::int64_t line)
    {
        const CellValue& value = m_values[column];
        if (value.kind == CellValue::Kind::Text || value.kind == CellValue::Kind::Ambiguous)
            throw badCell(cell, value, line);
        const bool isMissing = value.kind == CellValue::Kind::Missing;
        m_numbers.push_back(isMissing ? std::numeric_limits<double>::quiet_NaN() : value.number);
        if (m_integers.size() + 1 == m_numbers.size() && (value.integer || isMissing))
            m_integers.push_back(value.integer.value_or(0));
        m_isUsed[column] = m_isUsed[column] || !cell.empty();
        m_missing += int(isMissing);
    }

    template <class T>
    Tensor tensorOf(std::vector<T> values, std::int64_t first, std::int64_t columns) const
    {
        const Tensor all = memoryTensor({m_rows, std::int64_t(m_width)}, std::move(values));
        const Tensor used = regionOf(all, {{0, m_rows}, {first, columns}});
        return m_rows == 1 || columns == 1 ? reshaped(used, {used.size()}) : used;
    }

    Tensor tensor()
    {
        if (m_rows == 0)
            throw Error(Text::tr("it holds no numbers"));
        // A spreadsheet may leave empty columns on either side, and a loop a separator after each value.
        const std::int64_t first = std::ranges::find(m_isUsed, true) - m_isUsed.begin();
        const std::int64_t columns =
            m_isUsed.rend() - std::find(m_isUsed.rbegin(), m_isUsed.rend(), true) - first;
        const std::int64_t gaps = m_missing - m_rows * (std::int64_t(m_width) - columns);
        if (gaps > 0)
            noteProblem(m_catalog,
                        Error(Text::tr("cells with no value are read as NaN; there are %1").arg(gaps)));
        if (gaps > 0 || m_integers.size() != m_numbers.size())
            return tensorOf(std::move(m_numbers), first, columns);
        if (m_layout.separator == ',' && m_width == 2 && mayBeDecimals()) {
            noteProblem(m_catalog,
                        Error(Text::tr("it is read as two columns, which is ambiguous: if its commas are "
                                       "decimal marks, save it with decimal points")));
        }
        return tensorOf(std::move(m_integers), first, columns);
    }

    bool mayBeDecimals() const
    {
        for (std::size_t index = 0; index < m_integers.size(); index += 2) {
            if (m_integers[index + 1] < 0)
                return false;
        }
        return m_integers[1] >= 100;
    }

    TableLayout m_layout;
    Catalog m_catalog;
    std::vector<CellValue> m_values;
    std::vector<double> m_numbers;
    /// It keeps up with `m_numbers` for as long as all are integers.
    std::vector<std::int64_t> m_integers;
    std::vector<bool> m_isUsed;
    std::size_t m_width = 0;
    std::int64_t m_rows = 0;
    std::int64_t m_missing = 0;
};

std::optional<TableLayout> matrixLayout(const Probe& probe)
{
    std::optional<TableLayout> layout = tableLayoutOf(viewOf(textSample(probe.bytes, probe.head)));
    return layout && layout->names.isEmpty() ? layout : std::nullopt;
}

bool isMatrix(const Probe& probe)
{
    // A folder has many small files that hold a number, such as a process id.
    const bool isTableName = matchesAnyPattern(probe.path().toLower(), {"*.txt", "*.csv", "*.tsv", "*.dat"})
                          || (probe.path().endsWith(u".out") && probe.head.simplified().contains(' '));
    const auto layout = isTableName || !probe.isFoundInFolder ? matrixLayout(probe) : std::nullopt;
    return layout && (layout->beginsWithNumbers || !probe.isFoundInFolder);
}

Catalog scanMatrix(const Probe& probe, const Task& task)
{
    const std::optional<TableLayout> layout = matrixLayout(probe);
    if (!layout)
        throw Error(Text::tr("it holds no numbers"));
    return MatrixReader(*layout).read(viewOf(wholeText(probe.bytes)), task);
}

} // namespace

Format matrixFormat()
{
    return {.name = Text::tr("text matrix"),
            .globs = {"*.txt", "*.csv", "*.tsv"},
            .recognises = isMatrix,
            .scan = scanMatrix,
            .kind = Part::Kind::Array};
}

} // namespace tensorscope
