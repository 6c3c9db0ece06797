#pragma once

#include "views/pages/Page.h"

namespace tensorscope {

/// In the order of their tabs.
const std::vector<PageKind>& pageKinds();
QStringList pageNames();
/// Throws if there is none of that name.
int pageIndex(const QString& name);

} // namespace tensorscope
