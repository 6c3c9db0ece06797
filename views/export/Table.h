#pragma once

#include <QStringList>

#include <set>

namespace tensorscope {

/// Rows of text, to print, copy or save. A row may be shorter than the header.
struct Table {
    QStringList header;
    std::vector<QStringList> rows;
    /// By row and column. Only Markdown and LaTeX show them.
    std::set<std::pair<std::size_t, qsizetype>> boldCells;

    /// Aligned columns, with numbers set to the right, and empty columns left out.
    QString toText() const;
    QString toCsv() const;
    QString toMarkdown() const;
    /// A `tabular` with booktabs' rules.
    QString toLatex() const;
};

} // namespace tensorscope
