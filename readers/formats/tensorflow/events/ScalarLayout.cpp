#include "readers/formats/tensorflow/events/ScalarLayout.h"

#include "readers/formats/tensorflow/proto/event.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

namespace tensorscope::tf {
namespace {

constexpr std::size_t longestLayout = 1024;

std::string bytesOfNumber(const Number& number)
{
    return std::visit(
        [](const auto& value) { return std::string(reinterpret_cast<const char*>(&value), sizeof value); },
        number);
}

/// Whether the number is stored at `offset`, and not just by chance: other bytes there must decode to
/// exactly the other number.
bool isNumberAt(std::string encoded, std::size_t offset, Plugin plugin, const Number& number)
{
    const Number probe = std::visit([](auto value) { return Number(decltype(value)(-1234567.891)); }, number);
    const std::string probeBytes = bytesOfNumber(probe);
    if (probe == number)
        return false;
    encoded.replace(offset, probeBytes.size(), probeBytes);
    pb::SummaryValue value;
    return tryParse(encoded, value) && kindOf(value, plugin) == SeriesKind::Scalar
        && attempt([&] { return numberOf(value) == probe; }).value_or(false);
}

} // namespace

ScalarLayout ScalarLayout::learn(std::string_view encoded, Plugin plugin, const Number& number)
{
    constexpr std::size_t wordBytes = sizeof(std::uint64_t);
    if (encoded.size() < wordBytes || encoded.size() > longestLayout)
        return {};
    const std::string numberBytes = bytesOfNumber(number);
    std::size_t offset = encoded.find(numberBytes);
    while (offset != std::string_view::npos && !isNumberAt(std::string(encoded), offset, plugin, number))
        offset = encoded.find(numberBytes, offset + 1);
    if (offset == std::string_view::npos)
        return {};

    ScalarLayout layout;
    layout.m_size = encoded.size();
    layout.m_numberOffset = offset;
    layout.m_example = number;
    std::string mask(encoded.size(), '\xff');
    mask.replace(offset, numberBytes.size(), numberBytes.size(), '\0');
    for (std::size_t next = 0; next < encoded.size(); next += wordBytes) {
        const std::size_t start = std::min(next, encoded.size() - wordBytes);
        layout.m_words.push_back({start, loadUnaligned<std::uint64_t>(encoded.data() + start),
                                  loadUnaligned<std::uint64_t>(mask.data() + start)});
    }
    return layout;
}

} // namespace tensorscope::tf
