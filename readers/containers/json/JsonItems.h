#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

#include <functional>

namespace tensorscope {

/// Gives `take` the text of each item of a list that may be too long to hold: the document itself if it is a
/// list, else its member `name`. Returns the rest of the document, with that list empty. It only finds where
/// values end, so both are still to be parsed.
QByteArray takeJsonItems(const ByteRange& file, const QByteArray& name, const Task& task,
                         const std::function<void(std::string_view)>& take);

} // namespace tensorscope
