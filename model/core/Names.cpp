#include "model/core/Names.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tensorscope {
namespace {

bool isAsciiDigit(QChar character)
{
    return character >= u'0' && character <= u'9';
}

/// The digits at `position` without their leading zeros; moves `position` past them.
QStringView takeDigits(QStringView text, qsizetype& position)
{
    while (position < text.size() && text[position] == u'0')
        ++position;
    const qsizetype start = position;
    while (position < text.size() && isAsciiDigit(text[position]))
        ++position;
    return text.sliced(start, position - start);
}

bool fitsGlob(QStringView name, QStringView glob)
{
    qsizetype inName = 0;
    qsizetype inGlob = 0;
    qsizetype lastStar = -1;
    qsizetype nameAtStar = 0;
    while (inName < name.size()) {
        if (inGlob < glob.size() && glob[inGlob] == u'*') {
            lastStar = inGlob++;
            nameAtStar = inName;
        } else if (inGlob < glob.size() && (glob[inGlob] == u'?' || glob[inGlob] == name[inName])) {
            ++inGlob;
            ++inName;
        } else if (lastStar >= 0) {
            inGlob = lastStar + 1;
            inName = ++nameAtStar;
        } else {
            return false;
        }
    }
    return std::ranges::all_of(glob.sliced(inGlob), [](QChar character) { return character == u'*'; });
}

qsizetype editDistance(QStringView from, QStringView to)
{
    std::vector<qsizetype> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar character : from) {
        qsizetype diagonal = row[0]++;
        for (qsizetype column = 1; column <= to.size(); ++column) {
            const qsizetype replaced = diagonal + (character == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

QStringList nearestNames(const QString& name, QStringList known)
{
    constexpr qsizetype comparedLength = 200;
    constexpr std::size_t suggestions = 4;

    known.removeDuplicates();
    const QString wanted = name.toLower().left(comparedLength);
    std::vector<std::pair<qsizetype, QString>> ranked;
    for (const QString& candidate : known) {
        const QString lower = candidate.toLower().left(comparedLength);
        const qsizetype penalty = lower.contains(wanted) ? 0 : comparedLength;
        ranked.emplace_back(penalty + editDistance(wanted, lower), candidate);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), suggestions));

    QStringList nearest;
    for (const auto& [distance, candidate] : ranked)
        nearest << '"' + candidate + '"';
    return nearest;
}

} // namespace

bool NaturalOrder::operator()(const QString& left, const QString& right) const
{
    qsizetype inLeft = 0;
    qsizetype inRight = 0;
    while (inLeft < left.size() && inRight < right.size()) {
        if (isAsciiDigit(left[inLeft]) && isAsciiDigit(right[inRight])) {
            const QStringView leftDigits = takeDigits(left, inLeft);
            const QStringView rightDigits = takeDigits(right, inRight);
            if (leftDigits.size() != rightDigits.size())
                return leftDigits.size() < rightDigits.size();
            if (leftDigits != rightDigits)
                return leftDigits < rightDigits;
        } else if (left[inLeft] != right[inRight]) {
            return left[inLeft] < right[inRight];
        } else {
            ++inLeft;
            ++inRight;
        }
    }
    const bool leftEnded = inLeft == left.size();
    const bool rightEnded = inRight == right.size();
    // Names that differ only in leading zeros must still be distinct keys.
    return leftEnded && rightEnded ? left < right : leftEnded;
}

bool matchesPattern(const QString& name, const QString& pattern)
{
    return name == pattern || fitsGlob(name, pattern);
}

bool matchesAnyPattern(const QString& name, const QStringList& patterns)
{
    const auto matches = [&](const QString& pattern) { return matchesPattern(name, pattern); };
    return patterns.isEmpty() || std::ranges::any_of(patterns, matches);
}

bool matchesFilter(const QString& name, const QString& filter)
{
    for (const QStringView word : QStringView(filter).tokenize(u' ', Qt::SkipEmptyParts)) {
        if (name.contains(word, Qt::CaseInsensitive))
            continue;
        const bool isGlob = word.contains(u'*') || word.contains(u'?');
        if (!isGlob || !fitsGlob(name.toLower(), word.toString().toLower()))
            return false;
    }
    return true;
}

Error unknownName(const QString& what, const QString& name, const QStringList& known)
{
    if (known.isEmpty())
        return Error(Text::tr("there is no %1 \"%2\", nor any other").arg(what, name));
    const QString nearest = nearestNames(name, known).join(", ");
    return Error(Text::tr("there is no %1 \"%2\"; the nearest: %3").arg(what, name, nearest));
}

void requireMatches(const QString& what, const QStringList& patterns, const QStringList& known)
{
    for (const QString& pattern : patterns) {
        const auto matches = [&](const QString& name) { return matchesPattern(name, pattern); };
        if (std::ranges::none_of(known, matches))
            throw unknownName(what, pattern, known);
    }
}

} // namespace tensorscope
