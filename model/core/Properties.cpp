#include "model/core/Properties.h"

#include "model/core/Numbers.h"

namespace tensorscope {

QString propertyText(const Property& property)
{
    if (const auto* flag = std::get_if<bool>(&property))
        return *flag ? "true" : "false";
    if (const auto* integer = std::get_if<std::int64_t>(&property))
        return QString::number(*integer);
    if (const auto* number = std::get_if<double>(&property))
        return exactText(*number);
    return std::get<QString>(property);
}

} // namespace tensorscope
