#include "model/health/CurveScan.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tensorscope {
namespace {

void scanChunk(CurveFacts& facts, const Series& series, std::size_t index, CurveRole role)
{
    const SeriesChunk& chunk = *series.chunks()[index];
    const std::size_t start = series.chunkStart(index);
    std::vector<double> values(chunk.size());
    chunk.values->copy(0, values.size(), values.data());

    if (start > 0 && series.stepAt(start) < series.stepAt(start - 1))
        facts.detector.restart();
    auto restart = chunk.restarts.begin();
    const double sign = role == CurveRole::Score ? -1 : 1;
    for (std::size_t offset = 0; offset < values.size(); ++offset) {
        if (restart != chunk.restarts.end() && *restart == offset) {
            facts.detector.restart();
            ++restart;
        }
        if (!std::isfinite(values[offset])) {
            if (facts.nonfinite++ == 0)
                facts.firstNonfinite = start + offset;
        } else if (role != CurveRole::Setting) {
            facts.detector.add(start + offset, sign * values[offset]);
        }
    }
}

/// Matches any of the words, where no letter adjoins it.
QRegularExpression anyWord(const QString& words)
{
    return QRegularExpression("(?<![a-z])(" + words + ")(?![a-z])");
}

} // namespace

CurveRole curveRole(const QString& tag)
{
    static const QRegularExpression knob = anyWord("lr|learning.?rate|loss.?(scale|weight)|momentum|decay|"
                                                   "time|runtime|secs?|seconds|ms|speed|throughput|"
                                                   "fps|flos|flops|mem|memory|hp_metric");
    static const QRegularExpression loss =
        anyWord("[a-z]*loss(es)?|cost|err|error|nll|x?ent|cross.?entropy|perplexity|ppl|r?mse|mae|[wc]er|"
                "grad(ient)?s?.?norm");
    static const QRegularExpression score =
        anyWord("acc|accuracy|psnr|ssim|auc|auroc|f1|m?iou|map|precision|recall|bleu|dice");
    static const QRegularExpression counter =
        anyWord("epochs?|steps?|iter|iterations?|tokens|samples|count|size");

    const QString name = tag.toLower();
    if (name.contains(knob))
        return CurveRole::Setting;
    if (name.contains(loss))
        return CurveRole::Loss;
    if (name.contains(score))
        return CurveRole::Score;
    return name.contains(counter) ? CurveRole::Setting : CurveRole::Unknown;
}

CurveRank curveRank(const QString& tag, const Series& series)
{
    return {curveRole(tag), !tag.contains("loss", Qt::CaseInsensitive), -std::int64_t(series.size()),
            tag.size()};
}

const CurveFacts& CurveScan::update(const Series& series, CurveRole role, const Task& task)
{
    const auto& chunks = series.chunks();
    const auto isSame = [](const auto& known, const auto& chunk) { return known.lock() == chunk; };
    const bool hasOnlyGrown =
        m_settledChunks.size() < chunks.size()
        && std::equal(m_settledChunks.begin(), m_settledChunks.end(), chunks.begin(), isSame);
    if (!hasOnlyGrown)
        *this = {};
    if (chunks.empty() || (m_settledChunks.size() + 1 == chunks.size() && isSame(m_lastChunk, chunks.back())))
        return m_facts;

    m_lastChunk.reset();
    while (m_settledChunks.size() + 1 < chunks.size()) {
        task.throwIfStopped();
        scanChunk(m_settled, series, m_settledChunks.size(), role);
        m_settledChunks.emplace_back(chunks[m_settledChunks.size()]);
    }
    m_facts = m_settled;
    scanChunk(m_facts, series, chunks.size() - 1, role);
    m_lastChunk = chunks.back();
    return m_facts;
}

} // namespace tensorscope
