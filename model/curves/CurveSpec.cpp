#include "model/curves/CurveSpec.h"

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

bool CurveSpec::sharesX(const Card& card) const
{
    return !isUnlinked && drawsCurves(card.kind, options) && card.kind != SeriesKind::PrCurve;
}

ChartSpec CurveSpec::chartFor(const Card& card) const
{
    ChartSpec chart{.tags = card.tags, .rightTags = card.rightTags};
    if (card.kind == SeriesKind::Scalar) {
        chart.options = options;
        chart.options.histograms = CurveOptions().histograms;
        chart.options.isLogY = options.isLogY != otherScale.contains(card.id);
    } else if (card.kind == SeriesKind::Histogram) {
        chart.options.histograms = options.histograms;
        if (options.histograms == HistogramStyle::Bands) {
            chart.options.x = options.x;
            chart.options.isLogX = options.isLogX;
        }
    }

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

Fields CurveSpec::fields()
{
    const QStringList tabs{"all", "scalars", "histograms", "images", "text", "other", "runs"};
    Fields page{
        choice("tab", tab, tabs, {}),
        choice("card-size", cardSize, {"small", "medium", "large"}, {}),
        field("tag-filter", tagFilter, {}, {}),
        field("run-filter", runFilter, {}, {}),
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
    };
    std::ranges::transform(page, page.begin(), windowOnly);
    return options.fields() + page;
}

void toggleItem(QStringList& items, const QString& item)
{
    if (items.removeAll(item) == 0)
        items << item;
}

} // namespace tensorscope
