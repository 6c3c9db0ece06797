#include "views/plot/Legends.h"

#include "views/common/Elision.h"
#include "views/plot/Wrapping.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr double iconRoom = legendIconWidth + 7;

/// A label that is wider than the legend goes on in entries that have no icon.
std::vector<LegendEntry> wrappedEntries(const std::vector<LegendEntry>& all, const QFont& font, double width)
{
    std::vector<LegendEntry> entries;
    QStringList neverCut;
    for (LegendEntry entry : all) {
        const QStringList lines = wrappedLines(entry.label, font, width - iconRoom - 1, -1, neverCut);
        for (const QString& line : lines.isEmpty() ? QStringList(QString()) : lines) {
            entry.label = line;
            entries.push_back(std::exchange(entry, {}));
        }
    }
    return entries;
}

double legendWidth(const std::vector<double>& labelWidths, int columns)
{
    std::vector<double> widths(columns);
    for (std::size_t index = 0; index < labelWidths.size(); ++index)
        widths[index % columns] = std::max(widths[index % columns], labelWidths[index] + iconRoom);
    return std::reduce(widths.begin(), widths.end()) + (columns - 1) * legendColumnGap;
}

} // namespace

FigureLayout::PlacedLegend elidedLegend(const QRectF& room, const std::vector<LegendEntry>& all)
{
    const int mostRows = std::max(2, int(room.height() * 0.35 / legendLineHeight));
    const int mostColumns = std::clamp(int(room.width() / 45), 1, int(all.size()));

    // Long names are shortened, within reason, before any entry is left out.
    constexpr double shortestLabel = 150;
    const int neededColumns = (int(all.size()) + mostRows - 1) / mostRows;
    const double share = (room.width() + legendColumnGap) / neededColumns - legendColumnGap - iconRoom - 1;
    const double labelRoom = std::min(std::max(share, shortestLabel), room.width() - iconRoom - 1);
    QStringList labels;
    for (const LegendEntry& entry : all)
        labels << entry.label.simplified();
    const NameSet names(labels);
    labels.resize(std::min<qsizetype>(labels.size(), mostColumns * mostRows));
    for (QString& label : labels)
        label = elidedAmong(names, label, figureFont(tickFontSize), labelRoom);
    for (int columns = mostColumns;; --columns) {
        const std::size_t count = std::min<std::size_t>(all.size(), columns * mostRows);
        std::vector<LegendEntry> entries(all.begin(), all.begin() + std::ptrdiff_t(count));
        for (std::size_t index = 0; index < count; ++index)
            entries[index].label = labels[qsizetype(index)];
        if (count < all.size())
            entries.back() = {elidedAmong({}, Text::tr("and %1 more").arg(all.size() - count + 1),
                                          figureFont(tickFontSize), labelRoom)};
        std::vector<double> widths(count);
        for (std::size_t index = 0; index < count; ++index)
            widths[index] = textWidth(entries[index].label, figureFont(tickFontSize));
        const double width = legendWidth(widths, columns);
        const int height = (int(count) + columns - 1) / columns * legendLineHeight;
        if (width <= room.width() || columns == 1)
            return {QRectF(room.left(), room.bottom() - height, width, height), columns, std::move(entries)};
    }
}

std::optional<FigureLayout::PlacedLegend> wholeLegend(QSizeF most, const std::vector<LegendEntry>& all,
                                                      bool isUpright)
{
    constexpr double narrowestColumn = iconRoom + 10;
    const int mostColumns = int(most.width() / narrowestColumn);
    for (const int fontSize : {tickFontSize, smallFontSize}) {
        const int mostRows = int(most.height() / legendPitch(fontSize));
        if (std::cmp_greater(all.size(), mostRows * mostColumns))
            continue;
        const QFont font = figureFont(fontSize);
        const std::vector<LegendEntry> entries = wrappedEntries(all, font, most.width());
        const int count = int(entries.size());
        std::vector<double> widths(count);
        for (int index = 0; index < count; ++index)
            widths[index] = textWidth(entries[index].label, font);

        std::optional<FigureLayout::PlacedLegend> best;
        for (int columns = 1; columns <= (entries.size() > all.size() ? 1 : std::min(mostColumns, count));
             ++columns) {
            const int rows = (count + columns - 1) / columns;
            const QSizeF size(legendWidth(widths, columns), rows * legendPitch(fontSize));
            const bool isBetter = !best || (!isUpright && size.height() < best->rect.height());
            if (isBetter && rows <= mostRows && size.width() <= most.width())
                best = {{QPointF(), size}, columns, entries, fontSize};
        }
        // Smaller type is better than a legend that is nearly as large as it may be.
        if (best
            && (isUpright || fontSize == smallFontSize
                || best->rect.height() <= std::max(most.height() / 2, 2.0 * legendLineHeight)))
            return best;
    }
    return std::nullopt;
}

} // namespace tensorscope
