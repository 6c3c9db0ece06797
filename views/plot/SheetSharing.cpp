#include "views/plot/SheetSharing.h"

#include "views/plot/FigureEdits.h"

namespace tensorscope {
namespace {

bool isShared(Qt::Orientation direction, SheetSpec::Sharing sharing)
{
    return sharing == SheetSpec::Sharing::Both
        || sharing == (direction == Qt::Horizontal ? SheetSpec::Sharing::X : SheetSpec::Sharing::Y);
}

/// Steps and epochs are never shared. Two y axes may be, whatever they are called, as that must be asked for.
bool areAlike(const Axis& one, const Axis& other, Qt::Orientation direction)
{
    return one.format == other.format && one.scale.kind() == other.scale.kind()
        && one.isReversed == other.isReversed && (direction == Qt::Vertical || one.label == other.label);
}

QString lookOf(const LegendEntry& entry)
{
    return QString("%1 %2 %3 %4")
        .arg(entry.pen.color().rgba())
        .arg(int(entry.pen.style()))
        .arg(entry.fill.isValid() ? entry.fill.rgba() : 0)
        .arg(entry.mark ? int(*entry.mark) : -1);
}

/// Leaves out what the neighbour's axis says already.
void hideRepeated(Axis& axis, const Axis& neighbour, Qt::Orientation direction)
{
    if (axis.scale != neighbour.scale || !areAlike(axis, neighbour, direction))
        return;
    if (axis.label == neighbour.label || axis.label.isEmpty()) {
        axis.isShown = false;
        return;
    }
    axis.ticks = [axis, direction](double length) {
        Ticks ticks = axisTicks(axis.scale, axis.format, length, direction);
        for (auto& [value, label] : ticks)
            label.clear();
        return ticks;
    };
}

} // namespace

bool isChart(const Figure& figure)
{
    if (figure.panels.size() != 1 || !figure.colorBars.empty())
        return false;
    const Panel& panel = figure.panels.front();
    return !panel.aspect && isNumeric(panel.x) && isNumeric(panel.y) && std::isinf(panel.mostHeight);
}

std::optional<std::vector<LegendEntry>> commonLegend(const std::vector<Figure>& figures)
{
    std::vector<LegendEntry> common;
    QSet<QString> labels;
    QSet<QString> looks;
    QSet<std::pair<QString, QString>> entries;
    for (const Figure& figure : figures) {
        const std::size_t known = common.size();
        for (const LegendEntry& entry : figure.legend) {
            if (entries.contains({entry.label, lookOf(entry)}))
                continue;
            if (labels.contains(entry.label) || looks.contains(lookOf(entry)))
                return std::nullopt;
            common.push_back(entry);
        }
        for (const LegendEntry& entry : std::span(common).subspan(known)) {
            labels.insert(entry.label);
            looks.insert(lookOf(entry));
            entries.insert({entry.label, lookOf(entry)});
        }
    }
    return common;
}

std::optional<Interval> sharedRange(const std::vector<Figure>& figures,
                                    const std::vector<FigureStyle>& styles, std::size_t index,
                                    Qt::Orientation direction, SheetSpec::Sharing sharing)
{
    const bool isLevel = direction == Qt::Horizontal;
    const auto freeAxis = [&](std::size_t which) -> const Axis* {
        if (!isChart(figures[which]) || (isLevel ? styles[which].edits.xLimits : styles[which].edits.yLimits))
            return nullptr;
        const Panel& panel = figures[which].panels.front();
        return isLevel ? &panel.x : &panel.y;
    };
    const Axis* own = freeAxis(index);
    if (!own || !isShared(direction, sharing) || own->scale.kind() == ScaleKind::SymmetricLog)
        return std::nullopt;
    Interval range;
    for (std::size_t other = 0; other < figures.size(); ++other) {
        if (const Axis* axis = freeAxis(other); axis && areAlike(*own, *axis, direction))
            range.include(axis->scale.range());
    }
    return range == own->scale.range() ? std::nullopt : std::optional(range);
}

void mergeCharts(Figure& sheet, const std::vector<Figure>& charts, int columns, SheetSpec::Sharing sharing)
{
    const bool haveOneNote =
        std::ranges::count(charts, charts.front().note, &Figure::note) == std::ssize(charts);
    sheet.panels.clear();
    sheet.columns = columns;
    if (haveOneNote && !charts.front().note.isEmpty())
        sheet.footnotes << charts.front().note;
    for (std::size_t index = 0; index < charts.size(); ++index) {
        const Figure& chart = charts[index];
        Panel& panel = sheet.panels.emplace_back(chart.panels.front());
        QStringList notes{panel.title, panel.note, haveOneNote ? QString() : chart.note};
        notes.removeAll({});
        panel.title = chart.title;
        panel.note = notes.join(", ");
        if (index + columns < charts.size() && isShared(Qt::Horizontal, sharing))
            hideRepeated(panel.x, charts[index + columns].panels.front().x, Qt::Horizontal);
        if (index % columns > 0 && isShared(Qt::Vertical, sharing))
            hideRepeated(panel.y, charts[index - 1].panels.front().y, Qt::Vertical);

        for (const QString& note : chart.footnotes) {
            const auto hasNote = [&](const Figure& other) { return other.footnotes.contains(note); };
            const bool isForAll = chart.title.isEmpty() || std::ranges::all_of(charts, hasNote);
            sheet.footnotes << (isForAll ? note : chart.title + ": " + note);
        }
        sheet.remarks << chart.remarks;
    }
    sheet.footnotes.removeDuplicates();
}

} // namespace tensorscope
