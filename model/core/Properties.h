#pragma once

#include "model/core/Names.h"

#include <cstdint>
#include <map>
#include <variant>

namespace tensorscope {

/// A plain value from a file: a hyperparameter, or a checkpoint's epoch or learning rate.
using Property = std::variant<bool, std::int64_t, double, QString>;
using Properties = std::map<QString, Property, NaturalOrder>;

QString propertyText(const Property& property);

} // namespace tensorscope
