#pragma once

#include "readers/containers/text/Cells.h"

#include <QStringList>

namespace tensorscope {

/// How a table of numbers is written.
struct TableLayout {
    /// As for splitCells().
    char separator = ',';
    DecimalMark mark = DecimalMark::Unknown;
    /// How many lines of titles and comments come before the header, or before the first row.
    std::int64_t skippedLines = 0;
    /// The header; empty for a matrix.
    QStringList names;
    /// Whether each row begins with its number, as pandas writes a matrix.
    bool hasRowNumbers = false;
    /// Whether the first row holds nothing else.
    bool beginsWithNumbers = false;
};

/// From the first lines of a file. Nothing if they are no table of numbers.
std::optional<TableLayout> tableLayoutOf(std::string_view sample);

/// Its place among the names that a step goes by, the most telling first; -1 if it is none. It may be in any
/// letter case, and have spaces for underscores.
qsizetype stepRank(const QString& name);

QStringList headerNames(const Cells& cells);
bool isCommentLine(std::string_view line);

} // namespace tensorscope
