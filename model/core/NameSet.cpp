#include "model/core/NameSet.h"

#include "model/core/Names.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace tensorscope {
namespace {

constexpr QChar ellipsis = u'…';
/// In a pattern of words, it stands for any number of them.
constexpr int elidedWord = -1;
/// The rest of a longer name is its last word, which bounds the time taken.
constexpr std::size_t mostWords = 64;

/// Numbers such as `0.01`, `1e-3` and `=-1` hold signs that otherwise part words.
bool partsWords(QStringView name, qsizetype at)
{
    const auto near = [&](qsizetype offset) {
        return at + offset >= 0 && at + offset < name.size() ? name[at + offset] : QChar();
    };
    if (name[at] == u'.')
        return !near(-1).isDigit() || !near(1).isDigit();
    if (name[at] == u'-')
        return !near(1).isDigit() || !(near(-1) == u'=' || (near(-1) == u'e' && near(-2).isDigit()));
    return QStringView(u"_/,· ").contains(name[at]);
}

/// A word also ends where letters follow its number: `lr0.1seed2`.
std::vector<QStringView> wordsOfName(QStringView name)
{
    std::vector<QStringView> words;
    qsizetype start = 0;
    for (qsizetype at = 0; at < name.size() && words.size() + 1 < mostWords; ++at) {
        const bool isBetween = partsWords(name, at);
        const bool followsNumber = at > start && at + 1 < name.size() && name[at - 1].isDigit()
                                && name[at].isLetter() && name[at + 1].isLetter();
        if ((isBetween || followsNumber) && at > start)
            words.push_back(name.sliced(start, at - start));
        if (isBetween || followsNumber)
            start = isBetween ? at + 1 : at;
    }
    if (start < name.size())
        words.push_back(name.sliced(start));
    return words;
}

bool fitsWords(std::span<const int> words, std::span<const int> pattern)
{
    // As for a glob: on a mismatch, the latest elision takes one more word.
    std::size_t inWords = 0;
    std::size_t inPattern = 0;
    std::optional<std::pair<std::size_t, std::size_t>> retry;
    while (inWords < words.size()) {
        if (inPattern < pattern.size() && pattern[inPattern] == elidedWord) {
            retry = {inWords, ++inPattern};
        } else if (inPattern < pattern.size() && pattern[inPattern] == words[inWords]) {
            ++inWords;
            ++inPattern;
        } else if (retry) {
            inWords = ++retry->first;
            inPattern = retry->second;
        } else {
            return false;
        }
    }
    return std::ranges::all_of(pattern.subspan(inPattern), [](int word) { return word == elidedWord; });
}

/// The signs beside an elided word go with it.
QString spelledOut(QStringView name, const std::vector<QStringView>& words, const std::vector<int>& pattern)
{
    QString text;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const bool followsElided = index > 0 && pattern[index - 1] == elidedWord;
        if (pattern[index] == elidedWord) {
            text += followsElided ? QString() : QString(ellipsis);
            continue;
        }
        const QChar* from = index == 0    ? name.begin()
                          : followsElided ? words[index].begin()
                                          : words[index - 1].end();
        text += QStringView(from, index + 1 == words.size() ? name.end() : words[index].end());
    }
    return text;
}

QString withoutMiddle(const QString& text, const QString& suffix, const NameSet::Fits& fits)
{
    const auto keeping = [&](qsizetype count) {
        QString head = text.first((count + 1) / 2);
        QString tail = text.last(count / 2);
        if (head.endsWith(ellipsis) || (!head.isEmpty() && head.back().isHighSurrogate()))
            head.chop(1);
        if (tail.startsWith(ellipsis) || (!tail.isEmpty() && tail.front().isLowSurrogate()))
            tail.remove(0, 1);
        return QString(head + ellipsis + tail + suffix);
    };
    qsizetype fitting = 0;
    for (qsizetype tooMany = text.size(); tooMany - fitting > 1;) {
        const qsizetype count = (fitting + tooMany) / 2;
        (fits(keeping(count)) ? fitting : tooMany) = count;
    }
    return keeping(fitting);
}

} // namespace

NameSet::NameSet(QStringList names)
    : m_names(std::move(names))
{
    m_names.removeDuplicates();
    QHash<QStringView, int> numbers;
    for (const QString& name : std::as_const(m_names)) {
        const std::size_t position = m_words.size();
        m_positions.insert(name, position);
        std::vector<int>& own = m_words.emplace_back();
        for (const QStringView word : wordsOfName(name)) {
            own.push_back(numbers.value(word, int(m_holders.size())));
            if (std::cmp_equal(own.back(), m_holders.size())) {
                numbers.insert(word, own.back());
                m_holders.emplace_back();
            }
            std::vector<std::size_t>& holders = m_holders[own.back()];
            if (holders.empty() || holders.back() != position)
                holders.push_back(position);
        }
    }
}

bool NameSet::fitsAnother(const std::vector<int>& pattern, std::size_t position) const
{
    // Only the names that have its rarest word need be tried.
    const std::vector<std::size_t>* candidates = nullptr;
    for (const int word : pattern) {
        if (word != elidedWord && (!candidates || m_holders[word].size() < candidates->size()))
            candidates = &m_holders[word];
    }
    return !candidates || std::ranges::any_of(*candidates, [&](std::size_t other) {
        return other != position && fitsWords(m_words[other], pattern);
    });
}

QString NameSet::withoutSharedWords(std::size_t position, const Fits& fits) const
{
    const QString& name = m_names[qsizetype(position)];
    const std::vector<QStringView> words = wordsOfName(name);
    std::vector<int> pattern = m_words[position];
    const auto sharedBy = [&](std::size_t index) { return m_holders[m_words[position][index]].size(); };

    // Of words that are shared alike, the later go first.
    std::vector<std::size_t> order(words.size());
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::stable_sort(order, std::greater(), sharedBy);
    QString text = name;
    for (const std::size_t index : order) {
        if (sharedBy(index) < 2 || fits(text))
            break;
        const int word = std::exchange(pattern[index], elidedWord);
        if (fitsAnother(pattern, position))
            pattern[index] = word;
        else
            text = spelledOut(name, words, pattern);
    }
    return text;
}

QString NameSet::shortened(const QString& name, const Fits& fits) const
{
    if (name.isEmpty() || fits(name))
        return name;
    if (!contains(name))
        return withoutMiddle(name, {}, fits);
    const std::size_t position = m_positions[name];
    QString text = withoutSharedWords(position, fits);
    if (fits(text))
        return text;

    const QString cut = withoutMiddle(text, {}, fits);
    const auto looksAlike = [&, glob = QString(cut).replace(ellipsis, u'*')](const QString& other) {
        return matchesPattern(other, glob) && other != name;
    };
    return std::ranges::any_of(m_names, looksAlike)
             ? withoutMiddle(text, " #" + QString::number(position + 1), fits)
             : cut;
}

} // namespace tensorscope
