#pragma once

#include "model/run/Snapshot.h"

#include <QIODevice>

namespace tensorscope {

/// The one way in which a file is written. It passes requireReplaceable(), then writes beside `path` and
/// renames when all is well, so that a failure or a cancel leaves an older file whole. A failure to write is
/// of Error::Kind::Io, and names the path.
void writeOutput(const QString& path, const Snapshot& open, const std::function<void(QIODevice&)>& write);

} // namespace tensorscope
