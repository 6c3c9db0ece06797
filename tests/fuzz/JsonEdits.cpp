#include "fuzz/JsonEdits.h"

#include "readers/containers/io/ByteCursor.h"

namespace tensorscope::testing {
namespace {

/// Leaves out Keras' initializers, which are most of a description and are never looked at.
void collectValues(Json& value, std::vector<Json*>& values)
{
    values.push_back(&value);
    if (!value.is_structured())
        return;
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (value.is_array() || !item.key().ends_with("_initializer"))
            collectValues(*item, values);
    }
}

void applyEdit(Json& description, std::uint16_t place, std::uint16_t replacement)
{
    static const Json oddValues =
        parseJson(R"([null, true, 0, 1, -1, 2, -2, 3, 33, 65536, 2147483648, 281474976710656,
        -281474976710656, 9223372036854775807, 1e300, NaN, "", "same", "channels_first", [], {}, [0], [null], [[]]])");
    std::vector<Json*> values;
    collectValues(description, values);
    const std::size_t choice = replacement / 2;
    Json value =
        replacement % 2 == 0 ? oddValues[choice % oddValues.size()] : *values[choice % values.size()];
    *values[place % values.size()] = std::move(value);
}

} // namespace

void applyEdits(Json& description, const QByteArray& edits)
{
    constexpr qsizetype editBytes = 4;
    constexpr qsizetype mostEdits = 12;
    ByteCursor cursor(ByteRange(edits.left(mostEdits * editBytes)));
    while (cursor.remaining() >= editBytes) {
        const auto [place, replacement] = cursor.readLittleEndian<std::array<std::uint16_t, 2>>();
        applyEdit(description, place, replacement);
    }
}

} // namespace tensorscope::testing
