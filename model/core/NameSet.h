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

    /// The name itself if that fits. Otherwise its words give way to `…`, the most widely shared first, and
    /// then the stems of settings, as `seed` in `seed3`, as long as the rest is true of no other name. Where
    /// that is not enough it loses its middle, and if it could then be another, it ends in its number: `#7`.
    /// A text from outside the set just loses its middle.
    QString shortened(const QString& name, const Fits& fits) const;

    bool contains(const QString& name) const { return m_positions.contains(name); }
    bool operator==(const NameSet& other) const { return m_names == other.m_names; }

private:
    class Shortening;

    QStringList m_names;
    QHash<QString, std::size_t> m_positions;
    /// These all point into the names: each one's words, the names that have a word, and how many different
    /// words have a stem.
    std::vector<std::vector<QStringView>> m_words;
    QHash<QStringView, std::vector<std::size_t>> m_holders;
    QHash<QStringView, int> m_stemUses;
};

} // namespace tensorscope
