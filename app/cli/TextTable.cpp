#include "app/cli/TextTable.h"

#include "views/export/Table.h"
#include "views/export/Writing.h"

namespace tensorscope {

void printTable(Console& console, const QStringList& header, const std::vector<QStringList>& rows)
{
    Table table{header, rows};
    for (QStringList& row : table.rows) {
        for (QString& cell : row)
            cell = printable(cell);
    }
    writeBytes(console.out(), table.toText().toUtf8());
}

} // namespace tensorscope
