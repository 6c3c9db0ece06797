#pragma once

#include "model/run/Series.h"

namespace tensorscope {

/// Collects the points of one tag as they are read: sealed chunks, and a tail that starts small.
class SeriesBuilder {
public:
    static constexpr std::size_t chunkSize = 1 << 14;

    /// T is float, double or std::int64_t: the precision that the file stores.
    template <class T>
    void append(Step step, double wallTime, T value)
    {
        auto* values = std::get_if<std::vector<T>>(&m_values);
        if (!values || values->size() == values->capacity()) [[unlikely]] {
            makeRoom(std::vector<T>());
            values = std::get_if<std::vector<T>>(&m_values);
        }
        if (m_isRegular && step == m_nextStep) [[likely]]
            m_nextStep += m_stride;
        else
            appendOtherStep(step);
        values->push_back(value);
        m_wallTimes.push_back(wallTime);
    }

    /// Asks the processor for the memory that the next point will go to.
    void prefetch() const
    {
        if (const auto* values = std::get_if<std::vector<float>>(&m_values))
            __builtin_prefetch(values->data() + values->size(), 1);
        __builtin_prefetch(m_wallTimes.data() + m_wallTimes.size(), 1);
    }

    /// Takes over the points that another builder collected from a later part of the file.
    void append(SeriesBuilder&& later);

    void setUnit(StepUnit unit) { m_sealed.setUnit(unit); }

    /// All points so far. Sealed chunks are shared; only the tail is copied.
    Series series() const;
    /// Ends the current chunk early.
    void seal();
    /// For a pause in reading: the tail becomes a chunk, so that it is held once and series() copies nothing.
    /// If it is short, the next point reopens it.
    void rest();

private:
    using Values = std::variant<std::vector<float>, std::vector<double>, std::vector<std::int64_t>>;

    void makeRoom(Values ofType);
    void reopen(const SeriesChunk& chunk);
    void appendOtherStep(Step step);
    void appendPointsOf(const SeriesChunk& chunk);
    std::shared_ptr<const SeriesChunk> takeTail();

    Values m_values;
    std::vector<double> m_wallTimes;
    /// While the tail's steps are evenly spaced, `m_steps` holds only the first.
    bool m_isRegular = false;
    Step m_nextStep = 0;
    Step m_stride = 0;
    std::vector<Step> m_steps;
    Series m_sealed;
    /// A short chunk after the sealed ones. There is no tail while there is one.
    std::shared_ptr<const SeriesChunk> m_resting;
};

} // namespace tensorscope
