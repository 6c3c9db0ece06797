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
        if (!values || m_steps.size() == chunkSize) {
            seal();
            if (!values)
                values = &m_values.emplace<std::vector<T>>();
        }
        values->push_back(value);
        m_steps.push_back(step);
        m_wallTimes.push_back(wallTime);
    }

    void setUnit(StepUnit unit) { m_sealed.setUnit(unit); }

    /// All points so far. Sealed chunks are shared; only the tail is copied.
    Series series() const;
    /// Ends the current chunk early.
    void seal();

private:
    std::shared_ptr<const SeriesChunk> tailChunk() const;

    Series m_sealed;
    std::vector<Step> m_steps;
    std::vector<double> m_wallTimes;
    std::variant<std::vector<float>, std::vector<double>, std::vector<std::int64_t>> m_values;
};

} // namespace tensorscope
