#include "model/core/NameSet.h"

#include "model/core/Names.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace tensorscope {

/// How much of a word a shortened name shows.
enum class WordShown { Whole, Value, Nothing };

namespace {

constexpr QChar ellipsis = u'…';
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

/// What names a setting before its value: `seed` of `seed3`, or `optimizer=` of `optimizer=adam`.
QStringView stemOfWord(QStringView word)
{
    const auto* end = std::ranges::find_if(word, [](QChar each) { return each.isDigit() || each == u'='; });
    const qsizetype length = end - word.begin() + (end != word.end() && *end == u'=' ? 1 : 0);
    return word.first(length < word.size() ? length : 0);
}

QStringView valueOfWord(QStringView word)
{
    return word.sliced(stemOfWord(word).size());
}

/// As in a glob, `Nothing` stands for any number of words.
using WordPattern = std::vector<std::pair<WordShown, QStringView>>;

bool fitsWords(std::span<const QStringView> words, const WordPattern& pattern)
{
    std::size_t inWords = 0;
    std::size_t inPattern = 0;
    // On a mismatch, the latest elision takes one more word.
    std::optional<std::pair<std::size_t, std::size_t>> retry;
    while (inWords < words.size()) {
        const auto [kept, text] = inPattern < pattern.size() ? pattern[inPattern] : WordPattern::value_type();
        if (kept == WordShown::Nothing) {
            retry = {inWords, ++inPattern};
        } else if (text == (kept == WordShown::Whole ? words[inWords] : valueOfWord(words[inWords]))) {
            ++inWords;
            ++inPattern;
        } else if (retry) {
            inWords = ++retry->first;
            inPattern = retry->second;
        } else {
            return false;
        }
    }
    return std::ranges::all_of(std::span(pattern).subspan(inPattern),
                               [](const auto& part) { return part.first == WordShown::Nothing; });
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
    if (!fits(keeping(0)))
        return fits(suffix.trimmed()) ? suffix.trimmed() : QString();
    qsizetype fitting = 0;
    for (qsizetype tooMany = text.size(); tooMany - fitting > 1;) {
        const qsizetype count = (fitting + tooMany) / 2;
        (fits(keeping(count)) ? fitting : tooMany) = count;
    }
    return keeping(fitting);
}

} // namespace

/// One name, as it gives up one piece after another.
class NameSet::Shortening {
public:
    Shortening(const NameSet& set, std::size_t position, const Fits& fits)
        : m_set(set)
        , m_position(position)
        , m_fits(fits)
    {
    }

    void dropSharedWords()
    {
        const auto sharedBy = [this](std::size_t index) {
            return m_set.m_holders.constFind(m_words[index])->size();
        };
        for (const std::size_t index : highestFirst(sharedBy)) {
            if (sharedBy(index) > 1)
                tryChange(m_kept[index], WordShown::Nothing);
        }
    }

    void dropEndsAndStems()
    {
        tryChange(m_marksEnds, false);
        for (const std::size_t index :
             highestFirst([this](std::size_t each) { return stemOfWord(m_words[each]).size(); })) {
            if (m_kept[index] == WordShown::Whole && m_set.m_stemUses.value(stemOfWord(m_words[index])) > 1)
                tryChange(m_kept[index], WordShown::Value);
        }
    }

    /// The signs beside what is elided go with it.
    QString text() const
    {
        const QString& name = m_set.m_names[qsizetype(m_position)];
        QString text = m_words.empty() ? name : QString();
        for (std::size_t index = 0; index < m_words.size(); ++index) {
            const QStringView word = m_words[index];
            const bool followsElided = index > 0 && m_kept[index - 1] == WordShown::Nothing;
            if (m_kept[index] != WordShown::Whole && !followsElided)
                text += ellipsis;
            const QChar* from = m_kept[index] == WordShown::Value ? valueOfWord(word).begin()
                              : followsElided                     ? word.begin()
                              : index == 0                        ? name.begin()
                                                                  : m_words[index - 1].end();
            if (m_kept[index] != WordShown::Nothing)
                text += QStringView(from, index + 1 == m_words.size() ? name.end() : word.end());
        }
        if (!m_marksEnds && text.endsWith(ellipsis))
            text.chop(1);
        return !m_marksEnds && text.startsWith(ellipsis) ? text.sliced(1) : text;
    }

private:
    /// Of words that rank alike, the later come first.
    std::vector<std::size_t> highestFirst(const std::function<std::size_t(std::size_t)>& rankOf) const
    {
        std::vector<std::size_t> order(m_words.size());
        std::iota(order.rbegin(), order.rend(), 0);
        std::ranges::stable_sort(order, std::greater(), rankOf);
        return order;
    }

    /// Unless it fits already, or could then be another name.
    template <class T>
    void tryChange(T& part, T shorter)
    {
        if (m_fits(text()))
            return;
        const T before = std::exchange(part, shorter);
        if (couldBeAnother())
            part = before;
    }

    bool couldBeAnother() const
    {
        const WordPattern::value_type any(WordShown::Nothing, QStringView());
        WordPattern pattern(m_marksEnds ? 0 : 1, any);
        const std::vector<std::size_t>* rarest = nullptr;
        for (std::size_t index = 0; index < m_words.size(); ++index) {
            const std::vector<std::size_t>& holders = *m_set.m_holders.constFind(m_words[index]);
            if (m_kept[index] == WordShown::Whole && (!rarest || holders.size() < rarest->size()))
                rarest = &holders;
            if (m_kept[index] == WordShown::Value)
                pattern.push_back(any);
            pattern.emplace_back(m_kept[index], m_kept[index] == WordShown::Value
                                                    ? valueOfWord(m_words[index])
                                                    : m_words[index]);
        }
        pattern.insert(pattern.end(), m_marksEnds ? 0 : 1, any);

        // Only the names that have the rarest of its whole words need be tried.
        for (std::size_t each = 0; each < (rarest ? rarest->size() : m_set.m_words.size()); ++each) {
            const std::size_t other = rarest ? (*rarest)[each] : each;
            if (other != m_position && fitsWords(m_set.m_words[other], pattern))
                return true;
        }
        return false;
    }

    const NameSet& m_set;
    std::size_t m_position;
    const Fits& m_fits;
    const std::vector<QStringView>& m_words = m_set.m_words[m_position];
    std::vector<WordShown> m_kept = std::vector(m_words.size(), WordShown::Whole);
    bool m_marksEnds = true;
};

NameSet::NameSet(QStringList names)
    : m_names(std::move(names))
{
    m_names.removeDuplicates();
    for (const QString& name : std::as_const(m_names)) {
        const std::size_t position = m_words.size();
        m_positions.insert(name, position);
        for (const QStringView word : m_words.emplace_back(wordsOfName(name))) {
            std::vector<std::size_t>& holders = m_holders[word];
            if (holders.empty() && !stemOfWord(word).isEmpty())
                ++m_stemUses[stemOfWord(word)];
            if (holders.empty() || holders.back() != position)
                holders.push_back(position);
        }
    }
}

QString NameSet::shortened(const QString& name, const Fits& fits) const
{
    if (name.isEmpty() || fits(name))
        return name;
    if (!contains(name))
        return withoutMiddle(name, {}, fits);
    Shortening shortening(*this, m_positions[name], fits);
    shortening.dropSharedWords();
    const QString inWords = shortening.text();
    shortening.dropEndsAndStems();
    if (fits(shortening.text()))
        return shortening.text();

    const QString cut = withoutMiddle(inWords, {}, fits);
    const QString glob = '*' + QString(cut).replace(ellipsis, u'*') + '*';
    const auto looksAlike = [&](const QString& other) {
        return matchesPattern(other, glob) && other != name;
    };
    return std::ranges::any_of(m_names, looksAlike)
             ? withoutMiddle(inWords, " #" + QString::number(m_positions[name] + 1), fits)
             : cut;
}

} // namespace tensorscope
