#pragma once

#include "model/core/Task.h"
#include "model/health/SpikeDetector.h"
#include "model/run/Series.h"

namespace tensorscope {

/// What a curve measures, going by its tag; most telling first.
enum class CurveRole {
    Loss, ///< Lower is better.
    Score, ///< Higher is better, so its spikes point down.
    Unknown,
    Setting, ///< A schedule, a counter or a timing, which may jump as it likes.
};

CurveRole curveRole(const QString& tag);
/// Lowest for the curve that says most about how training goes: a loss that is logged often. It matches the
/// tag against patterns, which is too slow for each comparison of a sort.
using CurveRank = std::tuple<CurveRole, bool, std::int64_t, qsizetype>;
CurveRank curveRank(const QString& tag, const Series& series);

/// What one pass over a curve found.
struct CurveFacts {
    std::optional<std::size_t> firstNonfinite;
    std::size_t nonfinite = 0;
    /// A score's values are negated for it.
    SpikeDetector detector;
};

/// Scans a curve again and again as it grows, reading only the chunks that are new.
class CurveScan {
public:
    const CurveFacts& update(const Series& series, CurveRole role, const Task& task = {});

private:
    /// The facts up to the last chunk, which is the one that a growing series replaces.
    std::vector<std::weak_ptr<const SeriesChunk>> m_settledChunks;
    CurveFacts m_settled;
    std::weak_ptr<const SeriesChunk> m_lastChunk;
    CurveFacts m_facts;
};

} // namespace tensorscope
