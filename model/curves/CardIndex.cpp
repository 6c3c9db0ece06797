#include "model/curves/CardIndex.h"

#include "model/curves/RunTable.h"

#include <QSet>

#include <ranges>

namespace tensorscope {
namespace {

QString prefixOf(const Card& card)
{
    const QString& tag = card.tags.front();
    return tag.left(std::max<qsizetype>(tag.indexOf('/', 1), 0));
}

QStringList inNaturalOrder(const QSet<QString>& names)
{
    QStringList sorted = names.values();
    std::ranges::sort(sorted, NaturalOrder());
    return sorted;
}

} // namespace

CurveSpec::Tab tabOf(SeriesKind kind)
{
    using enum CurveSpec::Tab;
    static constexpr std::array tabs{Scalars, Histograms, Images, Text, Other, Other, Other, Other};
    return tabs[std::size_t(kind)];
}

CardIndex CardIndex::of(const ShownRuns& runs, const Task& task)
{
    std::map<SeriesKind, QSet<QString>> tags;
    QSet<QString>& scalars = tags[SeriesKind::Scalar];
    QSet<QString> hparams;
    for (const ShownRun& run : runs) {
        task.throwIfStopped();
        for (const auto& [tag, series] : run.run->scalars)
            scalars << tag;
        for (const auto& [tag, series] : run.run->logged)
            tags[series->kind] << tag;
        for (const auto& [name, value] : run.run->hparams)
            hparams << name;
    }
    CardIndex index{.hparams = inNaturalOrder(hparams)};
    for (const auto& [kind, ofKind] : tags) {
        for (const QString& tag : inNaturalOrder(ofKind))
            index.cards.push_back(Card::of(kind, tag));
    }
    return index;
}

std::vector<CardSection> CardIndex::sections(const CurveSpec& spec) const
{
    if (spec.tab == CurveSpec::Tab::Runs) {
        CardSection ofTable{"table", {}, {}};
        for (const QString& tag : tableTagsOf(spec, scalarTags()))
            ofTable.cards.push_back(Card::of(SeriesKind::Scalar, tag));
        return ofTable.cards.empty() ? std::vector<CardSection>() : std::vector{ofTable};
    }
    const auto isOnTab = [&](const Card& card) {
        return spec.tab == CurveSpec::Tab::All || spec.tab == tabOf(card.kind);
    };

    // The user's own cards stay while the filter looks for others to set beside them.
    CardSection own{CardSection::pinnedId, Text::tr("Pinned"), {}};
    std::ranges::copy_if(spec.combined, std::back_inserter(own.cards), isOnTab);
    for (const QString& id : spec.pinned) {
        const auto found = std::ranges::find(cards, id, &Card::id);
        if (found != cards.end() && isOnTab(*found))
            own.cards.push_back(*found);
    }

    std::map<QString, std::vector<Card>, NaturalOrder> byPrefix;
    for (const Card& card : cards) {
        if (isOnTab(card) && !spec.pinned.contains(card.id)
            && matchesFilter(card.tags.front(), spec.tagFilter))
            byPrefix[prefixOf(card)].push_back(card);
    }

    // A prefix with one tag would leave most of a row empty, so such tags stand with those that have none.
    std::vector<CardSection> found;
    CardSection loose{"/", {}, {}};
    for (auto& [prefix, members] : byPrefix) {
        if (prefix.isEmpty() || members.size() == 1)
            loose.cards.insert(loose.cards.end(), members.begin(), members.end());
        else
            found.push_back({prefix + '/', prefix, std::move(members)});
    }
    std::ranges::stable_sort(loose.cards, {}, &Card::kind);
    if (!loose.cards.empty())
        found.insert(found.begin(), std::move(loose));
    std::ranges::stable_partition(
        found, [](const CardSection& section) { return section.cards.front().kind == SeriesKind::Scalar; });
    if (!own.cards.empty())
        found.insert(found.begin(), std::move(own));
    // Without a heading, they would seem to belong to the section above.
    for (CardSection& section : found | std::views::drop(1)) {
        if (section.title.isEmpty())
            section.title = Text::tr("Other tags");
    }
    return found;
}

QStringList CardIndex::scalarTags() const
{
    QStringList tags;
    for (const Card& card : cards) {
        if (card.kind == SeriesKind::Scalar)
            tags << card.tags;
    }
    return tags;
}

const Card* CardIndex::findTag(const QString& tag) const
{
    const auto found = std::ranges::find(cards, tag, [](const Card& card) { return card.tags.front(); });
    return found == cards.end() ? nullptr : &*found;
}

} // namespace tensorscope
