#include "model/curves/Smoother.h"

#include <cmath>
#include <map>

namespace tensorscope {

double Smoother::Average::take(double value, double weight)
{
    if (!std::isfinite(value))
        return value;
    decay = decay < 1e-17 ? 0 : decay * weight;
    // In this form a constant stays exactly itself, and nothing overflows.
    const double share = (1 - weight) / (1 - decay);
    mean += value * share - mean * share;
    return mean;
}

void Smoother::keepReusable(const Series& series, const Lineage& lineage, double weight)
{
    std::size_t kept = 0;
    const std::size_t candidates = weight == m_weight ? std::min(m_chunks.size(), series.chunks().size()) : 0;
    while (kept < candidates && m_chunks[kept].source == series.chunks()[kept])
        ++kept;
    // A later resumption needs an average from the middle of a chunk, which was not kept.
    if (!lineage.resumptions.empty() && lineage.resumptions.back().position >= series.chunkStart(kept))
        kept = 0;
    m_chunks.resize(kept);
    m_weight = weight;
}

ColumnChain Smoother::smooth(const Series& series, const Lineage& lineage, double weight, const Task& task)
{
    keepReusable(series, lineage, weight);
    std::size_t position = series.chunkStart(m_chunks.size());
    Average average = m_chunks.empty() ? Average() : m_chunks.back().atEnd;

    auto resumption = m_chunks.empty() ? lineage.resumptions.begin() : lineage.resumptions.end();
    // The averages that resumptions go on from, by the position before which each is reached.
    std::map<std::size_t, Average> saved;
    for (auto later = resumption; later != lineage.resumptions.end(); ++later) {
        if (later->after)
            saved[*later->after + 1] = {};
    }
    auto toSave = saved.begin();

    std::vector<double> values;
    while (m_chunks.size() < series.chunks().size()) {
        task.throwIfStopped();
        const auto& chunk = series.chunks()[m_chunks.size()];
        values.resize(chunk->size());
        chunk->values->copy(0, values.size(), values.data());
        for (double& value : values) {
            if (toSave != saved.end() && toSave->first == position)
                (toSave++)->second = average;
            if (resumption != lineage.resumptions.end() && resumption->position == position) {
                average = resumption->after ? saved.at(*resumption->after + 1) : Average();
                ++resumption;
            }
            value = average.take(value, weight);
            ++position;
        }
        const bool isFloat = std::holds_alternative<std::vector<float>>(chunk->values->storage());
        Column::Storage storage = isFloat ? Column::Storage(std::vector<float>(values.begin(), values.end()))
                                          : Column::Storage(values);
        m_chunks.push_back({chunk, std::make_shared<Column>(std::move(storage)), average});
    }

    ColumnChain smoothed;
    for (const Smoothed& chunk : m_chunks)
        smoothed.append(chunk.column);
    return smoothed;
}

} // namespace tensorscope
