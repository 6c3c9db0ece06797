#pragma once

#include <QStringList>

namespace tensorscope {

/// Rows of text, to print, copy or save. A row may be shorter than the header.
struct Table {
    QStringList header;
    std::vector<QStringList> rows;

    /// Aligned columns, with numbers set to the right, and empty columns left out.
    QString toText() const;
    QString toCsv() const;
    QString toMarkdown() const;
};

} // namespace tensorscope
