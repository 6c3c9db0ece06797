#pragma once

#include "model/core/Names.h"
#include "model/core/Task.h"
#include "model/health/ExplosionDetector.h"
#include "model/health/NonfinitePoints.h"
#include "model/health/SpikeDetector.h"
#include "model/run/Series.h"

namespace tensorscope {

/// Lowest for the curve that says most about how training goes: the whole training loss, logged often.
using CurveRank = std::tuple<CurveRole, bool, std::int64_t, bool, bool, qsizetype>;
CurveRank curveRank(const QString& tag, const TagMeaning& meaning, const Series& series);

/// What one pass over a curve found.
struct CurveFacts {
    NonfinitePoints nonfinite;
    /// A score's values are negated for it.
    SpikeDetector spikes;
    /// Only a loss is given to it.
    ExplosionDetector explosions;
};

/// Scans a curve again and again as it grows, reading only the chunks that are new.
class CurveScan {
public:
    explicit CurveScan(const QString& tag);

    const TagMeaning& meaning() const { return m_meaning; }
    const CurveFacts& update(const Series& series, const Task& task = {});

private:
    TagMeaning m_meaning;
    /// The facts up to the last chunk, which is the one that a growing series replaces.
    std::vector<std::weak_ptr<const SeriesChunk>> m_settledChunks;
    CurveFacts m_settled;
    std::weak_ptr<const SeriesChunk> m_lastChunk;
    CurveFacts m_facts;
};

} // namespace tensorscope
