#pragma once

#include "model/core/Properties.h"
#include "readers/containers/io/ByteCursor.h"

namespace tensorscope {

/// One value of MessagePack, or the start of a container. The msgpack library would copy every array
/// into memory; this leaves them in the file.
struct PackedValue {
    enum class Kind { Plain, Binary, Extension, Array, Map };

    Kind kind = Kind::Plain;
    /// Nil is the text `None`.
    Property plain;
    /// How many items or pairs follow; for an extension, its type.
    std::int64_t count = 0;
    ByteRange bytes;
};

PackedValue readPacked(ByteCursor& cursor);

} // namespace tensorscope
