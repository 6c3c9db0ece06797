#pragma once

#include <QString>

namespace tensorscope {

/// What a tracker measured of the machine. Its steps only count its samples, and it says nothing of the
/// training.
inline bool isSystemMetric(const QString& tag)
{
    return tag.startsWith(u"system/");
}

} // namespace tensorscope
