#pragma once

#include "model/core/Text.h"

#include <QStringList>
#include <QWidget>

namespace tensorscope {

/// Pops up a list of tags with a filter box, at the top of `anchor`, and calls `chosen` with the one picked.
void pickTag(QWidget& anchor, const QStringList& tags, const std::function<void(const QString&)>& chosen,
             const QString& prompt = Text::tr("Find a tag"));

} // namespace tensorscope
