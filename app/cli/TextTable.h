#pragma once

#include "app/cli/Console.h"

namespace tensorscope {

/// Prints rows in aligned columns. Columns of numbers are set to the right, and empty ones left out.
void printTable(Console& console, const QStringList& header, const std::vector<QStringList>& rows);

} // namespace tensorscope
