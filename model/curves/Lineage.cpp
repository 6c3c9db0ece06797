#include "model/curves/Lineage.h"

namespace tensorscope {
namespace {

/// The first position in the segment whose step is not `isEarly`.
template <class IsEarly>
std::size_t firstLatePosition(const Series& series, Segment segment, IsEarly isEarly)
{
    while (segment.first < segment.last) {
        const std::size_t middle = segment.first + (segment.last - segment.first) / 2;
        if (isEarly(series.stepAt(middle)))
            segment.first = middle + 1;
        else
            segment.last = middle;
    }
    return segment.first;
}

/// The piece and position of the last current point at or before `step`.
std::optional<std::pair<std::size_t, std::size_t>> lastUpTo(const Series& series, const Lineage& lineage,
                                                            Step step)
{
    const auto hasBegun = [&](const Segment& piece) { return series.stepAt(piece.first) <= step; };
    const std::size_t begun =
        std::ranges::partition_point(lineage.current, hasBegun) - lineage.current.begin();
    if (begun == 0)
        return std::nullopt;
    const auto isEarly = [step](Step other) { return other <= step; };
    return std::pair(begun - 1, firstLatePosition(series, lineage.current[begun - 1], isEarly) - 1);
}

} // namespace

Lineage::Lineage(const Series& series)
{
    for (const Segment& segment : series.segments()) {
        const auto isEarly = [start = series.stepAt(segment.first)](Step step) { return step < start; };
        while (!current.empty() && !isEarly(series.stepAt(current.back().last - 1))) {
            Segment& newest = current.back();
            const std::size_t cut = firstLatePosition(series, newest, isEarly);
            superseded.push_back({cut, std::exchange(newest.last, cut)});
            if (newest.first == cut)
                current.pop_back();
        }
        if (segment.first > 0) {
            resumptions.push_back({segment.first, std::nullopt});
            if (!current.empty())
                resumptions.back().after = current.back().last - 1;
        }
        current.push_back(segment);
    }
}

bool Lineage::isCurrent(std::size_t position) const
{
    const auto piece = std::ranges::upper_bound(current, position, {}, &Segment::last);
    return piece != current.end() && piece->first <= position;
}

std::size_t Lineage::nearestPosition(const Series& series, std::optional<Step> step) const
{
    const std::size_t newest = series.size() - 1;
    if (!step || *step >= series.stepAt(newest))
        return newest;

    const auto before = lastUpTo(series, *this, *step);
    std::size_t after = current.front().first;
    if (before) {
        const auto [piece, position] = *before;
        after = position + 1 < current[piece].last ? position + 1 : current[piece + 1].first;
        if (stepDistance(series.stepAt(position), *step) < stepDistance(series.stepAt(after), *step))
            return position;
    }
    return lastUpTo(series, *this, series.stepAt(after))->second;
}

StepWalker::StepWalker(const Series& series, const Lineage& lineage)
    : m_series(series)
    , m_lineage(lineage)
{
    seek(std::numeric_limits<Step>::min());
}

void StepWalker::seek(Step step)
{
    const auto found = lastUpTo(m_series, m_lineage, step);
    m_before.reset();
    m_afterPiece = found ? found->first : 0;
    m_after = found ? found->second : m_lineage.current.front().first;
    m_afterStep = m_series.stepAt(*m_after);
    if (found)
        advance();
}

void StepWalker::advance()
{
    m_before = m_after;
    m_beforeStep = m_afterStep;
    if (++*m_after == m_lineage.current[m_afterPiece].last) {
        if (++m_afterPiece == m_lineage.current.size()) {
            m_after.reset();
            return;
        }
        m_after = m_lineage.current[m_afterPiece].first;
    }
    m_afterStep = m_series.stepAt(*m_after);
}

std::optional<StepWalker::Place> StepWalker::placeOf(Step step)
{
    const auto isBehind = [&] { return m_after && m_afterStep <= step; };
    if (isBehind())
        advance();
    if (isBehind() || (m_before && step < m_beforeStep))
        seek(step);

    if (m_before && m_beforeStep == step)
        return Place{*m_before, *m_before, 0};
    if (!m_before || !m_after)
        return std::nullopt;
    const double fraction =
        double(stepDistance(m_beforeStep, step)) / double(stepDistance(m_beforeStep, m_afterStep));
    return Place{*m_before, *m_after, fraction};
}

} // namespace tensorscope
