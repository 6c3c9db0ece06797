#pragma once

#include "model/core/NameSet.h"
#include "model/core/TagOrder.h"
#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

struct CardSection {
    static constexpr auto pinnedId = "pinned";

    /// Unique; what the spec calls it by.
    QString id;
    /// Empty for the leading tags and those that share no prefix, if they come first.
    QString title;
    std::vector<Card> cards;

    bool operator==(const CardSection&) const = default;
};

/// Every tag of some runs, as the cards of the Curves page.
struct CardIndex {
    /// Scalars first, then by kind; each kind in natural order.
    std::vector<Card> cards;
    /// One for each of the scalars.
    std::vector<TagPlace> places;
    NameSet runLabels;

    static CardIndex of(const ShownRuns& runs, const QStringList& derived = {}, const Task& task = {});

    /// Those that the spec's tab and filter let through: the user's own, the loss and main scores with the
    /// tags that share no prefix, each prefix, and last the timings and totals.
    std::vector<CardSection> sections(const CurveSpec& spec) const;
    QStringList scalarTags() const;
    const Card* findTag(const QString& tag) const;

    bool operator==(const CardIndex&) const = default;
};

CurveSpec::Tab tabOf(SeriesKind kind);

} // namespace tensorscope
