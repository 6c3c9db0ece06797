#pragma once

#include "model/core/Properties.h"

#include <QByteArrayView>

#include <nlohmann/json.hpp>

#include <optional>

// This header is slow to compile: include it from .cpp files only.
namespace tensorscope {

/// An object's members are in the order of their names, not the file's.
using Json = nlohmann::json;

/// Also accepts the bare NaN, Infinity and -Infinity that Python writes. Throws past the limit on nesting,
/// and Error::Kind::Unfinished for text that ends early.
Json parseJson(QByteArrayView text);

/// Null if `object` is no object, or has no such member.
const Json& member(const Json& object, std::string_view name);
/// Empty unless it is a string.
QString textOf(const Json& value);
/// Nothing unless it is a whole number that fits.
std::optional<std::int64_t> integerOf(const Json& value);

/// A list or an object becomes its text.
Property propertyFromJson(const Json& value);
/// An object's members, with nested keys joined by `.`.
Properties flatProperties(const Json& object);

} // namespace tensorscope
