#include "model/curves/CurveSpec.h"

#include "model/curves/DerivedCurves.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace tensorscope {
namespace {

constexpr QLatin1String combinedPrefix("combined:");

QString recordText(const QJsonArray& record)
{
    return QString::fromUtf8(QJsonDocument(record).toJson(QJsonDocument::Compact));
}

QJsonArray readRecord(const QString& text, qsizetype length)
{
    QJsonArray record = QJsonDocument::fromJson(text.toUtf8()).array();
    if (record.size() != length)
        throw Error(Text::tr("\"%1\" is no JSON list of %2 items").arg(text).arg(length));
    return record;
}

/// Each item is `[id, [tags], [tags on the right]]`.
Field combinedField(std::vector<Card>& cards)
{
    const auto get = [&cards] {
        QStringList items;
        for (const Card& card : cards)
            items << recordText(
                {card.id, QJsonArray::fromStringList(card.tags), QJsonArray::fromStringList(card.rightTags)});
        return items;
    };
    const auto set = [&cards](const QStringList& items) {
        cards.clear();
        for (const QString& item : items) {
            const QJsonArray record = readRecord(item, 3);
            cards.push_back({record[0].toString(), SeriesKind::Scalar, record[1].toVariant().toStringList(),
                             record[2].toVariant().toStringList()});
        }
    };
    return {"combined", {}, {}, Field::Arity::Many, get, set};
}

/// Each item is `[id, x, y, right]`, with `LO,HI` or an empty text for each range.
Field zoomField(std::map<QString, Zoom>& zooms)
{
    const auto get = [&zooms] {
        const auto write = [](const std::optional<Interval>& range) {
            return range ? Spelling<Interval>::write(*range) : QString();
        };
        QStringList items;
        for (const auto& [id, zoom] : zooms)
            items << recordText({id, write(zoom.x), write(zoom.y), write(zoom.right)});
        return items;
    };
    const auto set = [&zooms](const QStringList& items) {
        const auto read = [](const QJsonValue& value) {
            const QString text = value.toString();
            return text.isEmpty() ? std::nullopt : std::optional(Spelling<Interval>::read(text));
        };
        zooms.clear();
        for (const QString& item : items) {
            const QJsonArray record = readRecord(item, 4);
            zooms[record[0].toString()] = {read(record[1]), read(record[2]), read(record[3])};
        }
    };
    return {"zoom", {}, {}, Field::Arity::Many, get, set};
}

/// Each item is `[axis, "LO,HI"]`.
Field brushField(std::map<QString, Interval>& brushes)
{
    const auto get = [&brushes] {
        QStringList items;
        for (const auto& [axis, range] : brushes)
            items << recordText({axis, Spelling<Interval>::write(range)});
        return items;
    };
    const auto set = [&brushes](const QStringList& items) {
        brushes.clear();
        for (const QString& item : items) {
            const QJsonArray record = readRecord(item, 2);
            brushes[record[0].toString()] = Spelling<Interval>::read(record[1].toString());
        }
    };
    return {"brush", {}, {}, Field::Arity::Many, get, set};
}

/// Forgets a range that a logarithmic axis cannot show.
void dropUnlessPositive(std::optional<Interval>& range)
{
    if (range && range->low <= 0)
        range.reset();
}

} // namespace

Card Card::of(SeriesKind kind, const QString& tag)
{
    return {kindName(kind) + ':' + tag, kind, {tag}, {}};
}

bool Card::isCombined() const
{
    return id.startsWith(combinedPrefix);
}

QString Card::title() const
{
    return (tags + rightTags).join(", ");
}

Fields SweepOptions::fields()
{
    return {
        windowOnly(choice("runs-view", view, {"table", "parallel", "scatter"}, {})),
        field("against", against, "HPARAM", Text::tr("Draw each run's result against this hyperparameter")),
        field("hparam", hparams, "P",
              Text::tr("The hyperparameters of the table or the parallel coordinates")),
        choice("values", values, {"both", "best", "last"},
               Text::tr("Which values of each tag are the results")),
        field("sort", sort, "KEY",
              Text::tr("Sort the table by a hyperparameter, a tag's best, last:TAG, or runs")),
        flag("descending", isDescending, Text::tr("Reverse the order of the table")),
        within({0, 15}, field("decimals", decimals, "N",
                              Text::tr("Round the results in .md and .tex to so many decimals"))),
    };
}

CurveSpec CurveSpec::forSweep() const
{
    return {.options = {.groups = options.groups},
            .where = where,
            .derived = derived,
            .reversedTags = reversedTags,
            .tableTags = tableTags,
            .showsOnlyDiffering = showsOnlyDiffering,
            .sweep = sweep};
}

bool CurveSpec::sharesX(const Card& card) const
{
    return !isUnlinked && drawsCurves(card.kind, options) && card.kind != SeriesKind::PrCurve;
}

ChartSpec CurveSpec::chartFor(const Card& card) const
{
    ChartSpec chart{.tags = card.tags, .rightTags = card.rightTags, .where = where};
    if (card.kind == SeriesKind::Scalar) {
        chart.options = options;
        chart.options.histograms = CurveOptions().histograms;
        chart.options.isLogY = options.isLogY != otherScale.contains(card.id);
        if (options.groups.isEmpty())
            chart.options.band = CurveOptions().band;
    } else if (card.kind == SeriesKind::Histogram) {
        chart.options.histograms = options.histograms;
        if (options.histograms == HistogramStyle::Bands) {
            chart.options.x = options.x;
            chart.options.isLogX = options.isLogX;
        }
    }

    QStringList tags = card.kind == SeriesKind::Scalar ? card.tags + card.rightTags : QStringList();
    if (chart.options.xKind() == XKind::Tag)
        tags << chart.options.xTag();
    chart.derived = DerivedCurves(derived).definitionsFor(tags);

    if (const auto found = zooms.find(card.id); found != zooms.end())
        chart.zoom = found->second;
    if (sharesX(card))
        chart.zoom.x = linkedRange;
    if (chart.options.isLogX)
        dropUnlessPositive(chart.zoom.x);
    if (chart.options.isLogY) {
        dropUnlessPositive(chart.zoom.y);
        dropUnlessPositive(chart.zoom.right);
    }
    return chart;
}

void CurveSpec::setZoom(const Card& card, Zoom zoom)
{
    if (sharesX(card))
        linkedRange = std::exchange(zoom.x, std::nullopt);
    if (zoom == Zoom())
        zooms.erase(card.id);
    else
        zooms[card.id] = zoom;
}

void CurveSpec::resetZooms()
{
    zooms.clear();
    linkedRange.reset();
}

QString CurveSpec::combine(const Card& card, const QString& tag, bool isOnRight)
{
    auto target = std::ranges::find(combined, card.id, &Card::id);
    if (target == combined.end()) {
        int number = 1;
        for (const Card& other : combined)
            number = std::max(number, other.id.mid(combinedPrefix.size()).toShort() + 1);
        const QString id = combinedPrefix + QString::number(number);
        target = combined.insert(target, {id, SeriesKind::Scalar, card.tags, {}});
    }
    target->tags.removeAll(tag);
    target->rightTags.removeAll(tag);
    (isOnRight && !target->tags.isEmpty() ? target->rightTags : target->tags) << tag;
    zooms.erase(target->id);
    return target->id;
}

void CurveSpec::separate(const QString& id, const QString& tag)
{
    const auto target = std::ranges::find(combined, id, &Card::id);
    if (target == combined.end())
        return;
    target->tags.removeAll(tag);
    target->rightTags.removeAll(tag);
    zooms.erase(id);
    if (target->tags.isEmpty())
        std::swap(target->tags, target->rightTags);
    if (!target->tags.isEmpty())
        return;
    otherScale.removeAll(id);
    if (maximised == id)
        maximised.clear();
    combined.erase(target);
}

void CurveSpec::derive(const QString& definition, const QString& oldName)
{
    const auto old =
        std::ranges::find(derived, oldName, [](const QString& item) { return Derivation(item).name; });
    if (old == derived.end())
        derived << definition;
    else
        *old = definition;
    derived.removeAll(QString());
    if (oldName.isEmpty() || (!definition.isEmpty() && Derivation(definition).name == oldName))
        return;

    tableTags.removeAll(oldName);
    for (const Card& card : std::vector(combined)) {
        if ((card.tags + card.rightTags).contains(oldName))
            separate(card.id, oldName);
    }
    if (options.xKind() == XKind::Tag && options.xTag() == oldName) {
        options.x = CurveOptions().x;
        resetZooms();
    }
    if (maximised == Card::of(SeriesKind::Scalar, oldName).id)
        maximised.clear();
}

Fields CurveSpec::fields()
{
    const QStringList tabs{"all", "scalars", "histograms", "images", "text", "other", "runs"};
    Fields page{
        choice("tab", tab, tabs, {}),
        choice("card-size", cardSize, {"small", "medium", "large"}, {}),
        field("tag-filter", tagFilter, {}, {}),
        field("run-filter", runFilter, {}, {}),
        whereField(where),
        deriveField(derived),
        combinedField(combined),
        field("pinned", pinned, {}, {}),
        field("maximised", maximised, {}, {}),
        field("other-scale", otherScale, {}, {}),
        zoomField(zooms),
        field("collapsed", collapsed, {}, {}),
        flag("unlinked", isUnlinked, {}),
        field("linked-range", linkedRange, {}, {}),
        field("reversed-tags", reversedTags, {}, {}),
        field("table-tags", tableTags, {}, {}),
        flag("only-differing", showsOnlyDiffering, {}),
        brushField(brushes),
    };
    std::ranges::transform(page, page.begin(), windowOnly);
    return options.fields() + sweep.fields() + page;
}

void toggleItem(QStringList& items, const QString& item)
{
    if (items.removeAll(item) == 0)
        items << item;
}

} // namespace tensorscope
