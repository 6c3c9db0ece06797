#pragma once

#include "model/curves/RunTable.h"
#include "views/export/Table.h"

namespace tensorscope {

/// For CSV. A group's result is two columns, its mean and its deviation, and a third if some runs lack it.
Table exactTable(const RunTable& table);
/// For people: `mean ± deviation`, with the best of each column in bold.
Table roundedTable(const RunTable& table, std::optional<int> decimals);

/// As many as give a column's usual deviation two digits, or else its usual value four. Nothing if its
/// numbers are too small for that, and need exponents.
std::optional<int> decimalsOf(const RunTable& table, std::size_t column);
/// It says how many runs it is of, if that is not all of the row's.
QString resultText(const RunTable::Row& row, const TableCell& cell, std::optional<int> decimals);

} // namespace tensorscope
