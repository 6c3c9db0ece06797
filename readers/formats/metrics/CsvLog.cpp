#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MetricRows.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

class CsvParser : public LineParser {
public:
    explicit CsvParser(TableLayout layout)
        : m_layout(std::move(layout))
        , m_stepName(stepNameAmong(m_layout.names))
    {
        setHeader(m_layout.names);
    }

    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        if (number <= m_layout.skippedLines + 1 || (m_openRow.empty() && isCommentLine(line)))
            return;
        // A quoted cell may hold line ends. A stray quote must not swallow the rest of the file, though.
        constexpr int mostLinesInCell = 50;
        const std::string joined =
            m_openRow.empty() ? std::string() : std::exchange(m_openRow, {}).append(line);
        const std::string_view row = joined.empty() ? line : joined;
        if (splitCells(row, m_layout.separator, m_cells))
            addRow(number, hasEnded);
        else if (std::ranges::count(row, '\n') < mostLinesInCell)
            m_openRow = std::string(row) + '\n';
        else
            m_rows.note(Error(Text::tr("lines %1 to %2 were left out, as a quote is never closed")
                                  .arg(number - mostLinesInCell)
                                  .arg(number)));
    }

    LogContents contents() const override
    {
        LogContents contents = m_rows.contents();
        for (const auto& [column, problem] : m_strayText) {
            if (m_rows.hasNumbers(column))
                contents.problems.push_back(problem);
        }
        if (const auto lines = std::ranges::count(m_openRow, '\n'); lines > 1)
            contents.problems.emplace_back(
                Text::tr("the last %1 lines were left out, as a quote is never closed").arg(lines));
        return contents;
    }

    std::unique_ptr<LineParser> copy() const override { return std::make_unique<CsvParser>(*this); }

private:
    void setHeader(const QStringList& names)
    {
        m_names = names;
        m_columns.clear();
        m_stepCell.reset();
        QHash<QString, int> uses;
        for (const QString& name : names) {
            const std::size_t cell = m_columns.size();
            const int use = ++uses[name];
            if (!m_stepCell && !name.isEmpty() && stepRank(name) >= 0
                && stepRank(name) == stepRank(m_stepName))
                m_stepCell = cell;
            // pandas leaves its row numbers unnamed.
            if (name.isEmpty() && cell == 0)
                m_columns.emplace_back();
            else if (name.isEmpty())
                m_columns.emplace_back(m_rows.column(Text::tr("column %1").arg(cell + 1)));
            else
                m_columns.emplace_back(
                    m_rows.column(use == 1 ? name : QString("%1 (%2)").arg(name).arg(use)));
        }
    }

    void addRow(std::int64_t line, bool hasEnded)
    {
        m_values.clear();
        for (const std::string_view cell : m_cells)
            m_values.push_back(cellValue(cell, m_layout.mark));
        const auto isList = [](std::string_view cell) { return numberList(cell).has_value(); };
        if (std::ranges::none_of(m_values, &CellValue::isNumeric) && std::ranges::none_of(m_cells, isList))
            return addHeaderRow();
        while (m_values.size() > m_columns.size() && m_cells[m_values.size() - 1].empty())
            m_values.pop_back();
        if (!hasEnded && (m_values.size() < m_columns.size() || m_values.back().kind == CellValue::Kind::Text)
            && !isWhole())
            return;
        // Where spaces separate, a short row does not show which of its cells are missing.
        if (m_values.size() > m_columns.size()
            || (m_layout.separator == ' ' && m_values.size() < m_columns.size())) {
            const QString cause = Text::tr("line %1 was left out: it has %2 cells, but the header has %3");
            return m_rows.note(Error(cause.arg(line).arg(m_values.size()).arg(m_columns.size())));
        }

        if (const std::optional<std::size_t> label = summaryLabel()) {
            const QString cause = Text::tr("line %1 was left out: its \"%2\" sums up other rows");
            return m_rows.note(Error(cause.arg(QString::number(line), QString::fromUtf8(m_cells[*label]))));
        }
        const CellValue step = valueAt(m_stepCell);
        if (step.kind == CellValue::Kind::Text || step.kind == CellValue::Kind::Ambiguous)
            return m_rows.note(badCell(m_cells[*m_stepCell], step, line));
        for (std::size_t cell = 0; cell < m_values.size(); ++cell)
            addCell(cell, line);
        m_rows.endRow();
    }

    /// The cell that says `Total` or `Mean`, in a row that a spreadsheet or pandas added. Among other words,
    /// or in a row with a step, such a word is a setting like any other.
    std::optional<std::size_t> summaryLabel() const
    {
        static const QRegularExpression label("^((grand "
                                              "|sub)?(?<total>totals?)|sum|mean|average|avg|median|std|stdev|"
                                              "min|max|best|overall|all|count)\\b:?",
                                              QRegularExpression::CaseInsensitiveOption);
        if (valueAt(m_stepCell).isNumeric())
            return std::nullopt;
        for (std::size_t cell = 0; cell < m_values.size(); ++cell) {
            if (m_values[cell].kind != CellValue::Kind::Text)
                continue;
            const QRegularExpressionMatch match = label.match(QString::fromUtf8(m_cells[cell]));
            const bool isAmongNumbers = !m_columns[cell] || m_rows.hasNumbers(*m_columns[cell]);
            if (match.hasMatch() && (isAmongNumbers || m_stepCell || match.hasCaptured("total")))
                return cell;
        }
        return std::nullopt;
    }

    /// Whether a last line that ends in text has all its cells, in a column of text or of lists.
    bool isWhole() const
    {
        return m_values.size() == m_columns.size() && m_columns.back()
            && (!m_rows.hasNumbers(*m_columns.back()) || numberList(m_cells[m_values.size() - 1]));
    }

    /// A resumed run writes its header again, perhaps with other columns.
    void addHeaderRow()
    {
        const QStringList names = headerNames(m_cells);
        const bool isHeader = m_stepName.isEmpty()
                                ? !names.front().isEmpty() && m_names.contains(names.front())
                                : stepRank(stepNameAmong(names)) == stepRank(m_stepName);
        if (isHeader)
            setHeader(names);
    }

    CellValue valueAt(std::optional<std::size_t> cell) const
    {
        return cell && *cell < m_values.size() ? m_values[*cell] : CellValue{CellValue::Kind::Missing};
    }

    void addCell(std::size_t cell, std::int64_t line)
    {
        const CellValue& value = m_values[cell];
        if (!m_columns[cell])
            return;
        if (value.kind == CellValue::Kind::Number)
            m_rows.add(*m_columns[cell], value.number);
        else if (value.kind == CellValue::Kind::Ambiguous)
            m_rows.note(badCell(m_cells[cell], value, line));
        else if (auto list = numberList(m_cells[cell]))
            m_rows.addList(*m_columns[cell], {std::move(*list)});
        else if (value.kind == CellValue::Kind::Text && m_rows.takesDates(*m_columns[cell]))
            m_rows.addDate(QString::fromUtf8(m_cells[cell]));
        else if (value.kind == CellValue::Kind::Text && !m_strayText.contains(*m_columns[cell]))
            m_strayText.emplace(*m_columns[cell], badCell(m_cells[cell], value, line));
    }

    TableLayout m_layout;
    QString m_stepName;
    MetricRows m_rows;
    QStringList m_names;
    /// For each cell of a row, the column that it goes to.
    std::vector<std::optional<std::size_t>> m_columns;
    std::optional<std::size_t> m_stepCell;
    /// Each column's first text, which is a problem only if the column has numbers too.
    std::map<std::size_t, Error> m_strayText;
    std::string m_openRow;
    Cells m_cells;
    std::vector<CellValue> m_values;
};

bool isCsvLog(const Probe& probe)
{
    const std::optional<TableLayout> layout = tableLayoutOf(viewOf(textSample(probe.bytes, probe.head)));
    if (!layout || layout->names.isEmpty())
        return false;
    return !probe.isFoundInFolder || !stepNameAmong(layout->names).isEmpty()
        || suggestsMetrics(probe.path(), layout->names);
}

std::unique_ptr<LineParser> makeCsvParser(std::string_view sample)
{
    const std::optional<TableLayout> layout = tableLayoutOf(sample);
    return layout && !layout->names.isEmpty() ? std::make_unique<CsvParser>(*layout) : nullptr;
}

} // namespace

Format csvLogFormat()
{
    return {.name = Text::tr("CSV metric log"),
            .globs = {"*.csv", "*.tsv", "*.log"},
            .recognises = isCsvLog,
            .openLog = [](const Location& log) { return lineTail(log, makeCsvParser); },
            .logKind = LogKind::Table};
}

} // namespace tensorscope
