#pragma once

#include <QHash>
#include <QStringList>

#include <functional>
#include <vector>

namespace tensorscope {

/// Names that are shown together, such as a sweep's runs. It shortens them where they agree and not where
/// they differ, so that no two look the same. Making one loops over them; it is then immutable.
class NameSet {
public:
    using Fits = std::function<bool(const QString&)>;

    NameSet() = default;
    explicit NameSet(QStringList names);

    /// The name itself if that fits. Otherwise its words give way to `…`, the most widely shared first, as
    /// long as the rest is true of no other name. If that is still too long it loses its middle, and where it
    /// could then be another, it ends in its number: `#7`. A text from outside the set just loses its middle.
    QString shortened(const QString& name, const Fits& fits) const;

    bool contains(const QString& name) const { return m_positions.contains(name); }
    bool operator==(const NameSet& other) const { return m_names == other.m_names; }

private:
    QString withoutSharedWords(std::size_t position, const Fits& fits) const;
    bool fitsAnother(const std::vector<int>& pattern, std::size_t position) const;

    QStringList m_names;
    QHash<QString, std::size_t> m_positions;
    /// Each name's words, as numbers, and for each word the names that have it.
    std::vector<std::vector<int>> m_words;
    std::vector<std::vector<std::size_t>> m_holders;
};

} // namespace tensorscope
