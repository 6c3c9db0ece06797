#pragma once

#include "readers/containers/json/Json.h"
#include "readers/formats/exported/Program.h"

// The pieces of JSON that a program and the lists of its weights share.
namespace tensorscope::exported {

/// A union is an object with one member. The oldest files also have the others, as null.
struct Alternative {
    std::string_view kind;
    const Json& value;
};
Alternative alternativeOf(const Json& object);

std::optional<DType> scalarTypeOf(const Json& number);
bool isStridedLayout(const Json& number);
/// Throws if it is damaged.
ValueMeta valueMetaOf(const Json& description);

} // namespace tensorscope::exported
