#include "model/curves/CardIndex.h"

#include "model/curves/DerivedCurves.h"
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

CardIndex CardIndex::of(const ShownRuns& runs, const QStringList& derived, const Task& task)
{
    std::map<SeriesKind, QSet<QString>> tags;
    QHash<QString, std::size_t> mostPoints;
    QStringList labels;
    for (const ShownRun& run : runs) {
        task.throwIfStopped();
        labels << run.label;
        for (const auto& [tag, series] : run.run->scalars) {
            std::size_t& points = mostPoints[tag];
            points = std::max(points, series.size());
        }
        for (const auto& [tag, series] : run.run->logged)
            tags[series->kind] << tag;
    }
    const DerivedCurves curves(derived);
    for (const QString& name : curves.namesIn(runs))
        mostPoints.insert(name, mostPoints.value(curves.loggedTagOf(name)));
    tags[SeriesKind::Scalar] = {mostPoints.keyBegin(), mostPoints.keyEnd()};

    CardIndex index{.runLabels = NameSet(labels)};
    for (const auto& [kind, ofKind] : tags) {
        for (const QString& tag : inNaturalOrder(ofKind))
            index.cards.push_back(Card::of(kind, tag));
    }
    std::vector<LoggedTag> scalars;
    for (const QString& tag : index.scalarTags())
        scalars.push_back({tag, mostPoints[tag]});
    index.places = placesOfTags(scalars);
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

    using Members = std::vector<std::size_t>;
    const auto placeOf = [this](std::size_t card) {
        return std::pair(cards[card].kind, card < places.size() ? places[card] : TagPlace());
    };
    Members loose;
    Members trailing;
    std::map<QString, Members, NaturalOrder> byPrefix;
    for (std::size_t index = 0; index < cards.size(); ++index) {
        const Card& card = cards[index];
        if (!isOnTab(card) || spec.pinned.contains(card.id)
            || !matchesFilter(card.tags.front(), spec.tagFilter))
            continue;
        const TagPlace::Group group = placeOf(index).second.group;
        (group == TagPlace::Group::Usual     ? byPrefix[prefixOf(card)]
         : group == TagPlace::Group::Leading ? loose
                                             : trailing)
            .push_back(index);
    }

    // A prefix with one tag would leave most of a row empty, so such tags stand with those that have none.
    std::vector<std::pair<QString, Members>> prefixed;
    for (auto& [prefix, members] : byPrefix) {
        if (prefix.isEmpty() || members.size() == 1)
            loose.insert(loose.end(), members.begin(), members.end());
        else
            prefixed.emplace_back(prefix, std::move(members));
    }
    // With no other heading on the page, they need none either.
    if (prefixed.empty())
        std::ranges::copy(std::exchange(trailing, {}), std::back_inserter(loose));

    std::vector<CardSection> found;
    std::map<QString, std::pair<SeriesKind, TagPlace>> firstPlaces;
    const auto addSection = [&](const QString& id, const QString& title, Members members) {
        if (members.empty())
            return;
        std::ranges::stable_sort(members, {}, placeOf);
        firstPlaces[id] = placeOf(members.front());
        found.push_back({id, title, {}});
        for (const std::size_t member : members)
            found.back().cards.push_back(cards[member]);
    };
    addSection("/", {}, loose);
    for (auto& [prefix, members] : prefixed)
        addSection(prefix + '/', prefix, std::move(members));
    std::ranges::stable_sort(found, {}, [&](const CardSection& section) {
        const auto& [kind, place] = firstPlaces[section.id];
        const bool isLoose = section.id == "/";
        return std::tuple(kind != SeriesKind::Scalar, !isLoose, place);
    });
    addSection("totals", Text::tr("Timings and totals"), trailing);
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
