#pragma once

#include <QString>

namespace tensorscope {

/// In lower case, without the dot.
QString extensionOf(const QString& name);
/// `model.pt.part`, and the other names that files have while they are written or downloaded.
bool hasUnfinishedName(const QString& name);
/// The name with U+FFFD for each byte that is not UTF-8, as regular expressions match nothing otherwise.
QString matchable(const QString& name);

} // namespace tensorscope
