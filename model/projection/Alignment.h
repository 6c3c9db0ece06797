#pragma once

#include "model/projection/Points.h"

#include <QStringList>

namespace tensorscope {

/// Turns or mirrors centred points so that each lies as near as it can to its own among `targets`. No
/// distance between them changes.
Points turnedTowards(const Points& points, const Points& targets, int dimensions);

/// For rows that are not the same ones: where the middle of each one's class lies among `points`. A class
/// that is not there has the origin.
Points middlesOfClasses(const QStringList& wanted, const Points& points, const QStringList& classes);

} // namespace tensorscope
