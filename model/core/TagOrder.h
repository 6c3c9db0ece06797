#pragma once

#include <QString>

#include <vector>

// Which curves someone who opens a training wants to see first, going by the words of their tags.
namespace tensorscope {

struct LoggedTag {
    QString tag;
    /// In the run that has the most.
    std::size_t points = 0;
};

struct TagPlace {
    enum class Group {
        Leading, ///< The loss in training and in validation, and a few main scores.
        Usual,
        Trailing, ///< Counters such as `epoch`, timings, memory, and totals that are logged once.
    };

    Group group = Group::Usual;
    /// Lower comes first in its group. Among the usual ones, that is losses, then scores, then the rest.
    int order = 0;

    auto operator<=>(const TagPlace&) const = default;
};

/// One for each of the scalar tags that are shown together. Of tags that are alike, the earlier leads.
std::vector<TagPlace> placesOfTags(const std::vector<LoggedTag>& tags);

} // namespace tensorscope
