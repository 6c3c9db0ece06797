#include "app/cli/TextTable.h"

#include "views/export/Table.h"
#include "views/export/Writing.h"

#include <algorithm>

namespace tensorscope {

void printTable(Console& console, const QStringList& header, const std::vector<QStringList>& rows)
{
    Table table{header, rows};
    for (QStringList& row : table.rows) {
        // A row that needs no change stays shared with the caller's.
        if (std::ranges::all_of(std::as_const(row),
                                [](const QString& cell) { return printable(cell) == cell; }))
            continue;
        for (QString& cell : row)
            cell = printable(cell);
    }
    writeBytes(console.out(), table.toText().toUtf8());
}

} // namespace tensorscope
