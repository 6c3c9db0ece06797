#include "model/spec/RawOptions.h"

namespace tensorscope {

RawOptions RawOptions::of(const std::optional<RawLayout>& layout)
{
    if (!layout)
        return {};
    return {layout->dtype, layout->shape, layout->offset, layout->isBigEndian, layout->isFortran};
}

Fields RawOptions::fields()
{
    return {
        field("dtype", dtype, "TYPE", Text::tr("Read the file as a headerless dump of this type")),
        field("shape", shape, "4,8", Text::tr("The dump's shape; one size may be -1")),
        within({0, 1e18}, field("offset", offset, "BYTES", Text::tr("Skip this much of the dump"))),
        flag("big-endian", isBigEndian, Text::tr("The dump is big-endian")),
        flag("fortran", isFortran, Text::tr("The dump is in column-major order")),
    };
}

std::optional<RawLayout> RawOptions::layout() const
{
    if (dtype)
        return RawLayout{*dtype, shape.value_or(Shape{unknownSize}), offset, isBigEndian, isFortran};
    if (!flagsOf(*this).isEmpty())
        throw Error(Text::tr("a headerless file also needs --dtype, such as --dtype float32"));
    return std::nullopt;
}

QStringList sourceArguments(const SourceSpec& source)
{
    return QStringList{source.path} + flagsOf(RawOptions::of(source.raw));
}

} // namespace tensorscope
