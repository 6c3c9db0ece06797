#pragma once

#include "model/run/Snapshot.h"

#include <QIODevice>

namespace tensorscope {

/// Throws if `path` is, or may be, a file that an open source reads.
void requireNotASource(const QString& path, const Snapshot& open);

/// Writes beside `path` and renames when all is well, so that a failure or a cancel leaves an older file
/// whole. Errors name the path. It never replaces a file of an open source.
void writeOutput(const QString& path, const Snapshot& open, const std::function<void(QIODevice&)>& write);

/// Throws on a short write, as on a full disk.
void writeBytes(QIODevice& file, QByteArrayView bytes);

/// Quoted where CSV needs it. A `'` goes before text that a spreadsheet would run as a formula.
std::string csvText(const QString& text);
/// The same for a cell that may hold a number, which stays one even if it is negative.
std::string csvCell(const QString& text);

} // namespace tensorscope
