#include "model/diagram/Folding.h"

#include "model/core/Sorting.h"

#include <QRegularExpression>

#include <numeric>
#include <span>

namespace tensorscope {
namespace {

using Members = std::vector<int>;
using MemberRange = std::span<const int>;
using ItemKind = OutlineItem::Kind;

/// A level with more members than the first is searched for blocks, and one with more than the second is cut.
constexpr std::size_t crowdedLevel = 32;
constexpr std::size_t largestLevel = 40;
constexpr std::size_t longestPeriod = 256;
/// Blocks within blocks, which bounds the recursion.
constexpr int deepestBlock = 6;

constexpr QStringView rangeMark = u" … ";

/// The same for `dense`, `dense_1` and `dense.2`.
QString lettersOf(QString title)
{
    return title.removeIf([](QChar character) { return !character.isLetter(); });
}

/// `conv2_block1` for `conv2_block1_add`, `conv2_block1_out` and so on. Without a number it would not tell
/// one block from the next.
QString sharedStem(const QStringList& titles)
{
    static const QRegularExpression stem(R"(^.*\d[^\W_]*(?=[_./-]))");
    QString common = titles.front();
    for (const QString& title : titles)
        common.truncate(std::ranges::mismatch(std::as_const(common), title).in1 - common.cbegin());
    return stem.match(common).captured();
}

class Folder {
public:
    Folder(std::vector<OutlineItem>& items, const Flow& flow, const std::vector<std::size_t>& signatures)
        : m_items(items)
        , m_flow(flow)
        , m_signatures(signatures)
    {
    }

    Members fold(Members members, int depth)
    {
        members = withRepeats(members, depth, false);
        if (members.size() > crowdedLevel && depth < deepestBlock) {
            members = withBlocks(members, depth);
            members = withRepeats(members, depth, true);
        }
        return inParts(members, false);
    }

private:
    int addGroup(ItemKind kind, MemberRange range, Members children)
    {
        OutlineItem group{.kind = kind, .children = std::move(children)};
        QStringList titles;
        for (const int member : range) {
            std::ranges::copy(m_items[member].ops, std::back_inserter(group.ops));
            group.repeats += kind == ItemKind::Repeat ? 1 : 0;
            titles << m_items[member].title;
        }
        std::ranges::sort(group.ops);
        const QString last = titles.back().section(rangeMark.toString(), -1);
        group.title = kind == ItemKind::Block ? sharedStem(titles) : QString();
        if (group.title.isEmpty())
            group.title = titles.front().section(rangeMark.toString(), 0, 0) + rangeMark.toString() + last;
        group.path = m_items[range.front()].path.section("..", 0, 0) + ".." + last;
        m_items.push_back(std::move(group));
        return int(m_items.size()) - 1;
    }

    int addBlock(MemberRange range, int depth)
    {
        return range.size() == 1
                 ? range.front()
                 : addGroup(ItemKind::Block, range, fold({range.begin(), range.end()}, depth + 1));
    }

    /// For the gap before each member, how many values cross it. One that many members take, such as an
    /// attention mask, does not count: it would hide every seam.
    std::vector<int> crossings(const Members& members) const
    {
        constexpr std::size_t mostBranches = 5;
        QHash<std::size_t, std::size_t> positions;
        std::vector<std::vector<std::size_t>> consumers(members.size());
        for (std::size_t position = 0; position < members.size(); ++position) {
            for (const std::size_t op : m_items[members[position]].ops) {
                positions.insert(op, position);
                for (const Port& input : m_flow.ops[op].inputs) {
                    if (const std::size_t producer = positions.value(input.node, position);
                        producer < position)
                        consumers[producer].push_back(position);
                }
            }
        }
        std::vector<int> widths(members.size() + 1);
        for (std::size_t position = 0; position < members.size(); ++position) {
            sortDistinct(consumers[position]);
            if (!consumers[position].empty() && consumers[position].size() <= mostBranches) {
                ++widths[position + 1];
                --widths[consumers[position].back() + 1];
            }
        }
        std::partial_sum(widths.begin(), widths.end(), widths.begin());
        return widths;
    }

    Members withBlocks(const Members& members, int depth)
    {
        const std::vector<int> widths = crossings(members);
        Members result;
        for (std::size_t start = 0, end = 0; start < members.size(); start = end) {
            end = start + 1;
            if (m_items[members[start]].family != OpFamily::Input) {
                while (widths[end] > 1)
                    ++end;
            }
            const bool isBlock = end - start > 2;
            // A residual block ends in its activation.
            if (isBlock && end < members.size() && m_items[members[end]].family == OpFamily::Activation)
                ++end;
            const MemberRange range = MemberRange(members).subspan(start, end - start);
            if (isBlock && 2 * range.size() <= members.size())
                result.push_back(addBlock(range, depth));
            else
                result.insert(result.end(), range.begin(), range.end());
        }
        return result;
    }

    /// Without `isLoose`, only groups whose names differ just in their numbers are alike.
    std::vector<std::size_t> signaturesOf(const Members& members, bool isLoose) const
    {
        std::vector<std::size_t> hashes;
        for (const int member : members) {
            const OutlineItem& item = m_items[member];
            const bool standsAlone = item.family == OpFamily::Input || (!isLoose && !item.isGroup());
            std::size_t hash = standsAlone ? qHash(member) : isLoose ? 0 : qHash(lettersOf(item.title));
            for (const std::size_t op : item.ops)
                hash = qHashMulti(0, hash, m_signatures[op]);
            hashes.push_back(hash);
        }
        return hashes;
    }

    struct Run {
        std::size_t period = 1;
        /// Of members; the last period may be unfinished.
        std::size_t length = 1;

        std::size_t wholeLength() const { return length - length % period; }
    };

    static Run longestRun(std::span<const std::size_t> hashes, std::size_t mostPeriod)
    {
        Run best;
        for (std::size_t period = 1; period <= std::min(mostPeriod, hashes.size() / 2); ++period) {
            const auto end = std::ranges::mismatch(hashes.subspan(period), hashes).in1;
            const Run run{period, std::size_t(end - hashes.begin())};
            if (run.length >= 2 * period && run.wholeLength() > best.wholeLength())
                best = run;
        }
        return best;
    }

    Members withRepeats(const Members& members, int depth, bool isLoose)
    {
        constexpr std::size_t fewestLooseOps = 8;
        const std::vector<std::size_t> hashes = signaturesOf(members, isLoose);
        const std::vector<int> widths = isLoose ? crossings(members) : std::vector<int>(members.size() + 1);
        Members result;
        for (std::size_t start = 0; start < members.size();) {
            const Run run = longestRun(std::span(hashes).subspan(start), isLoose ? longestPeriod : 1);
            // What is left over may go before the repeat or after it.
            const auto first = widths.begin() + std::ptrdiff_t(start);
            const auto shift = std::size_t(
                std::min_element(first, first + std::ptrdiff_t(run.length % run.period) + 1) - first);
            const MemberRange range = MemberRange(members).subspan(start + shift, run.wholeLength());
            if (range.size() < 2 || (isLoose && opCount(range) < fewestLooseOps)) {
                result.push_back(members[start++]);
                continue;
            }
            std::ranges::copy(MemberRange(members).subspan(start, shift), std::back_inserter(result));
            Members blocks;
            for (std::size_t offset = 0; offset < range.size(); offset += run.period)
                blocks.push_back(addBlock(range.subspan(offset, run.period), depth));
            result.push_back(addGroup(ItemKind::Repeat, blocks, inParts(blocks, true)));
            start += shift + range.size();
        }
        return result;
    }

    std::size_t opCount(MemberRange range) const
    {
        std::size_t count = 0;
        for (const int member : range)
            count += m_items[member].ops.size();
        return count;
    }

    Members inParts(const Members& members, bool areAlike)
    {
        constexpr std::size_t mostParts = 10;
        constexpr std::size_t usualPart = 24;
        if (members.size() <= largestLevel)
            return members;
        const std::vector<int> widths = crossings(members);
        const std::size_t parts = std::min(mostParts, members.size() / usualPart + 1);
        const std::size_t slack = members.size() / parts / 4;
        Members result;
        std::size_t start = 0;
        while (start < std::min(slack, mostParts) && m_items[members[start]].family == OpFamily::Input)
            result.push_back(members[start++]);
        for (std::size_t part = 1; part <= parts; ++part) {
            const std::size_t even = members.size() * part / parts;
            std::size_t end = even;
            for (std::size_t gap = even - slack; part < parts && gap <= even + slack; ++gap)
                end = widths[gap] < widths[end] ? gap : end;
            const MemberRange range = MemberRange(members).subspan(start, end - start);
            result.push_back(addGroup(areAlike ? ItemKind::Repeat : ItemKind::Block, range,
                                      inParts({range.begin(), range.end()}, areAlike)));
            start = end;
        }
        return result;
    }

    std::vector<OutlineItem>& m_items;
    const Flow& m_flow;
    const std::vector<std::size_t>& m_signatures;
};

} // namespace

std::vector<int> folded(const std::vector<int>& members, std::vector<OutlineItem>& items, const Flow& flow,
                        const std::vector<std::size_t>& signatures)
{
    return Folder(items, flow, signatures).fold(members, 0);
}

} // namespace tensorscope
