#pragma once

#include "model/run/Source.h"
#include "readers/containers/io/Location.h"

// Files that hold nothing but elements, as `tofile` and `fwrite` leave them.
namespace tensorscope {

/// An empty shape reads the file as one vector. Unless the layout fits the file exactly it throws, giving
/// both sizes and a shape that would fit.
Tensor rawTensor(const Location& location, const RawLayout& layout);

/// Layouts that fit the bytes after `offset` exactly, the likeliest first.
std::vector<RawLayout> suggestRawLayouts(std::int64_t fileSize, std::int64_t offset);

} // namespace tensorscope
