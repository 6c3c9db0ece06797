#pragma once

#include "model/core/NameSet.h"
#include "views/common/Theme.h"

#include <QPainter>

namespace tensorscope {

inline constexpr int titleHeight = 26;

/// A title and a quieter note after it, elided to fit. An area lower than `titleHeight` gets smaller type.
/// A title that is one of `names`, or a note that begins with one, stays unlike the others.
void paintTitle(QPainter& painter, const QRectF& area, const QString& title, const QString& note,
                const Theme& theme, const NameSet& names = {});
/// Whether paintTitle() would show both whole.
bool fitsBesideTitle(double width, const QString& title, const QString& note);

} // namespace tensorscope
