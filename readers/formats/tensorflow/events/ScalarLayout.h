#pragma once

#include "model/run/SeriesBuilder.h"
#include "readers/formats/tensorflow/events/SummaryMeaning.h"
#include "readers/formats/tensorflow/wire/Crc32c.h"

namespace tensorscope::tf {

/// The direct path for scalars. A writer encodes every point of a tag alike, apart from the number's own
/// bytes. So Protobuf decodes one point, and those that match it around the number need no decoding.
class ScalarLayout {
public:
    /// `encoded` is a SummaryValue that, under `plugin`, decodes to `number`. The layout is one that fits
    /// nothing if the number is not stored as plain bytes.
    static ScalarLayout learn(std::string_view encoded, Plugin plugin, const Number& number);

    /// Of the values that fit; 0 if none do.
    std::size_t size() const { return m_size; }

    bool fits(std::string_view encoded) const
    {
        if (encoded.size() != m_size || m_size == 0)
            return false;
        std::uint64_t difference = 0;
        for (const Word& word : m_words)
            difference |=
                (loadUnaligned<std::uint64_t>(encoded.data() + word.offset) ^ word.bits) & word.mask;
        return difference == 0;
    }

    void prefetch() const
    {
        __builtin_prefetch(m_words.data());
        __builtin_prefetch(m_words.data() + m_words.size());
    }

    /// `encoded` must fit.
    void append(std::string_view encoded, Step step, double wallTime, SeriesBuilder& series) const
    {
        const char* const number = encoded.data() + m_numberOffset;
        if (std::holds_alternative<float>(m_example))
            series.append(step, wallTime, loadUnaligned<float>(number));
        else if (std::holds_alternative<double>(m_example))
            series.append(step, wallTime, loadUnaligned<double>(number));
        else
            series.append(step, wallTime, loadUnaligned<std::int64_t>(number));
    }

private:
    /// Eight bytes to compare. The mask leaves out those of the number.
    struct Word {
        std::size_t offset;
        std::uint64_t bits;
        std::uint64_t mask;
    };

    std::size_t m_size = 0;
    std::vector<Word> m_words;
    std::size_t m_numberOffset = 0;
    Number m_example;
};

} // namespace tensorscope::tf
