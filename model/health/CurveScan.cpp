#include "model/health/CurveScan.h"

#include <algorithm>
#include <cmath>

namespace tensorscope {
namespace {

/// `position` is where the run goes back to an earlier step.
void restartScan(CurveFacts& facts, const Series& series, std::size_t position)
{
    facts.spikes.restart();
    // A run that resumes from after its explosion is still in it.
    const std::optional<Explosion> explosion = facts.explosions.explosion();
    if (!explosion || series.stepAt(position) <= series.stepAt(explosion->start))
        facts.explosions = {};
}

void scanChunk(CurveFacts& facts, const Series& series, std::size_t index, const TagMeaning& meaning)
{
    const SeriesChunk& chunk = *series.chunks()[index];
    const std::size_t start = series.chunkStart(index);
    std::vector<double> values(chunk.size());
    chunk.values->copy(0, values.size(), values.data());

    if (start > 0 && series.stepAt(start) < series.stepAt(start - 1))
        restartScan(facts, series, start);
    auto restart = chunk.restarts.begin();
    const double sign = meaning.role == CurveRole::Score ? -1 : 1;
    for (std::size_t offset = 0; offset < values.size(); ++offset) {
        if (restart != chunk.restarts.end() && *restart == offset) {
            restartScan(facts, series, start + offset);
            ++restart;
        }
        if (!std::isfinite(values[offset])) {
            facts.nonfinite.add(start + offset);
            continue;
        }
        if (meaning.role != CurveRole::Setting)
            facts.spikes.add(start + offset, sign * values[offset]);
        if (meaning.isLoss)
            facts.explosions.add(start + offset, values[offset]);
    }
}

} // namespace

CurveRank curveRank(const QString& tag, const TagMeaning& meaning, const Series& series)
{
    return {meaning.role,         !meaning.isLoss,      -std::int64_t(series.size()),
            meaning.isValidation, !meaning.isWholeLoss, tag.size()};
}

CurveScan::CurveScan(const QString& tag)
    : m_meaning(meaningOfTag(tag))
{
}

const CurveFacts& CurveScan::update(const Series& series, const Task& task)
{
    const auto& chunks = series.chunks();
    const auto isSame = [](const auto& known, const auto& chunk) { return known.lock() == chunk; };
    const bool hasOnlyGrown =
        m_settledChunks.size() < chunks.size()
        && std::equal(m_settledChunks.begin(), m_settledChunks.end(), chunks.begin(), isSame);
    if (!hasOnlyGrown) {
        m_settledChunks.clear();
        m_lastChunk.reset();
        m_settled = m_facts = {};
    }
    if (chunks.empty() || (m_settledChunks.size() + 1 == chunks.size() && isSame(m_lastChunk, chunks.back())))
        return m_facts;

    m_lastChunk.reset();
    while (m_settledChunks.size() + 1 < chunks.size()) {
        task.throwIfStopped();
        scanChunk(m_settled, series, m_settledChunks.size(), m_meaning);
        m_settledChunks.emplace_back(chunks[m_settledChunks.size()]);
    }
    m_facts = m_settled;
    scanChunk(m_facts, series, chunks.size() - 1, m_meaning);
    m_lastChunk = chunks.back();
    return m_facts;
}

} // namespace tensorscope
