#include "views/export/Table.h"

#include "model/core/Numbers.h"
#include "views/export/Latex.h"
#include "views/export/Writing.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

struct ColumnLayout {
    qsizetype width = 0;
    bool isNumeric = true;
};

std::vector<ColumnLayout> layOutColumns(const Table& table)
{
    std::vector<ColumnLayout> columns(table.header.size());
    for (qsizetype index = 0; index < table.header.size(); ++index) {
        ColumnLayout& column = columns[index];
        for (const QStringList& row : table.rows) {
            const QString cell = row.value(index);
            if (cell.isEmpty())
                continue;
            column.width = std::max({column.width, cell.size(), table.header[index].size()});
            // The first column names the row, even where the names are numbers.
            column.isNumeric &= index > 0 && parseNumber(cell.section(' ', 0, 0).remove(',').remove('%'));
        }
    }
    return columns;
}

} // namespace

QString Table::toText() const
{
    const std::vector<ColumnLayout> columns = layOutColumns(*this);
    const auto lineOf = [&](const QStringList& cells) {
        QString line;
        for (qsizetype index = 0; index < header.size(); ++index) {
            const auto [width, isNumeric] = columns[index];
            if (width > 0)
                line += (isNumeric ? cells.value(index).rightJustified(width)
                                   : cells.value(index).leftJustified(width))
                      + "  ";
        }
        while (line.endsWith(' '))
            line.chop(1);
        return line + '\n';
    };
    QString text = rows.empty() ? QString() : lineOf(header);
    for (const QStringList& row : rows)
        text += lineOf(row);
    return text;
}

QString Table::toCsv() const
{
    const auto lineOf = [&](const QStringList& cells) {
        QStringList quoted;
        for (qsizetype index = 0; index < header.size(); ++index)
            quoted << QString::fromStdString(csvCell(cells.value(index)));
        return quoted.join(',') + '\n';
    };
    QString text = lineOf(header);
    for (const QStringList& row : rows)
        text += lineOf(row);
    return text;
}

QString Table::toMarkdown() const
{
    static const QRegularExpression markup(R"([\\|*`<>&~]|\](?=[(\[])|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9]))");
    const auto lineOf = [&](const QStringList& cells, std::size_t row) {
        QString line = "|";
        for (qsizetype index = 0; index < header.size(); ++index) {
            QString cell = cells.value(index).simplified();
            qsizetype added = 0;
            for (const QRegularExpressionMatch& match : markup.globalMatch(cell))
                cell.insert(match.capturedStart() + added++, '\\');
            line += ' ' + (boldCells.contains({row, index}) ? "**" + cell + "**" : cell) + " |";
        }
        return line + '\n';
    };
    QString text = lineOf(header, rows.size()) + '|';
    for (const ColumnLayout& column : layOutColumns(*this))
        text += column.isNumeric && column.width > 0 ? " ---: |" : " --- |";
    text += '\n';
    for (std::size_t row = 0; row < rows.size(); ++row)
        text += lineOf(rows[row], row);
    return text;
}

QString Table::toLatex() const
{
    const auto lineOf = [&](const QStringList& cells, std::size_t row) {
        QStringList set;
        for (qsizetype index = 0; index < header.size(); ++index) {
            const QString cell = latexText(cells.value(index));
            set << (boldCells.contains({row, index}) ? "\\textbf{\\boldmath " + cell + '}' : cell);
        }
        return set.join(" & ") + " \\\\\n";
    };
    QString text = "% Needs \\usepackage{booktabs}\n\\begin{tabular}{";
    for (const ColumnLayout& column : layOutColumns(*this))
        text += column.isNumeric && column.width > 0 ? 'r' : 'l';
    text += "}\n\\toprule\n" + lineOf(header, rows.size()) + "\\midrule\n";
    for (std::size_t row = 0; row < rows.size(); ++row)
        text += lineOf(rows[row], row);
    return text + "\\bottomrule\n\\end{tabular}\n";
}

} // namespace tensorscope
