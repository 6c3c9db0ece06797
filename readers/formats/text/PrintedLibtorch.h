#pragma once

#include "readers/formats/text/PrintedFinder.h"

// What libtorch and TorchScript print: bare rows, which end in their type and shape, `[ CPUFloatType{4,3} ]`.
namespace tensorscope {

/// Nothing unless such an ending begins at `bracket`. The rows are looked for back to `floor`.
std::optional<Printed> libtorchEndingAt(std::string_view text, std::size_t floor, std::size_t bracket,
                                        const Task& task);

/// Whether any line is one that only libtorch prints: an ending, a scale, or the heading of some rows.
bool showsLibtorch(std::string_view text);

} // namespace tensorscope
