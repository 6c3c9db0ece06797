#pragma once

#include "model/spec/Field.h"

namespace tensorscope {

/// A RawLayout as the flags that give it.
struct RawOptions {
    std::optional<DType> dtype;
    std::optional<Shape> shape;
    std::int64_t offset = 0;
    bool isBigEndian = false;
    bool isFortran = false;

    static RawOptions of(const std::optional<RawLayout>& layout);
    Fields fields();
    /// Nothing if no flag is given. Throws if the dtype is missing.
    std::optional<RawLayout> layout() const;
};

/// The words that open a source on a command line: its path, and its layout if it is a raw dump.
QStringList sourceArguments(const SourceSpec& source);

} // namespace tensorscope
