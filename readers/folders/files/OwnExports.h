#pragma once

#include "readers/Format.h"

// What Tensorscope wrote itself is no log, and may be written again.
namespace tensorscope {

/// By its header, so also where it was printed and redirected, or copied.
bool isExportedTable(const QByteArray& head);

/// Arrays and some tables look like anyone's, so each export also gets an extended attribute, which holds for
/// as long as the file is unchanged. A file system that has none leaves the file unmarked.
void markAsExport(const QString& path);
bool hasExportMark(const Probe& probe);

} // namespace tensorscope
