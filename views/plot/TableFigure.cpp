#include "views/plot/TableFigure.h"

#include "model/core/Numbers.h"
#include "views/plot/Wrapping.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr double cellGap = 10;
constexpr double blockGap = 20;

/// A table as it fills a room, from the origin.
struct SetTable {
    std::vector<FigureLayout::PlacedText> texts;
    /// Under each row, and whether that is a header.
    std::vector<std::pair<QRectF, bool>> rules;
    std::size_t rows = 0;
    bool isWrapped = false;
    /// A column is too narrow to read.
    bool isCramped = false;
};

/// The widest columns give way. An empty one takes no room.
std::vector<double> columnWidths(const Table& table, std::size_t rows, const QFont& font, double room,
                                 SetTable& set)
{
    constexpr double narrowestWrapped = 9;
    std::vector<double> widths(table.header.size());
    for (qsizetype column = 0; column < table.header.size(); ++column) {
        for (const QStringList& row : std::span(table.rows).first(rows))
            widths[column] = std::max(widths[column], textWidth(row.value(column).left(400), font));
        if (widths[column] > 0)
            widths[column] = std::max(widths[column], textWidth(table.header[column], font)) + cellGap;
    }
    const auto totalWithin = [&](double most) {
        return std::accumulate(widths.begin(), widths.end(), -cellGap,
                               [&](double sum, double width) { return sum + std::min(width, most); });
    };
    double most = std::min(std::ranges::max(widths), room + cellGap);
    while (totalWithin(most) > room && most > 2 * cellGap)
        --most;
    set.isWrapped = most < std::ranges::max(widths);
    set.isCramped = set.isWrapped && most < narrowestWrapped * font.pixelSize();
    const double spare = std::max(0.0, room - totalWithin(most));
    const auto filled = double(std::ranges::count_if(widths, [](double width) { return width > 0; }));
    for (double& width : widths)
        width = width > 0 ? std::min(width, most) + spare / filled : 0;
    return widths;
}

SetTable setTable(const Table& table, QSizeF room, int fontSize, int blocks)
{
    const QFont font = figureFont(fontSize);
    const double line = fontSize + 2;
    const std::size_t mostRows = std::min(table.rows.size(), std::size_t(room.height() / line * blocks));
    const double blockWidth = (room.width() + blockGap) / blocks - blockGap;
    const double padding = std::clamp(room.height() * blocks / double(mostRows + blocks) - line, 1.0, 9.0);
    SetTable set;
    const std::vector<double> widths = columnWidths(table, mostRows, font, blockWidth, set);

    const auto add = [&](const QStringList& cells, QPointF& corner, bool isHeader) {
        const double above = set.isWrapped ? 1 : padding / 2;
        std::vector<FigureLayout::PlacedText> texts;
        QStringList neverCut;
        double left = corner.x();
        double foot = corner.y();
        for (std::size_t column = 0; column < widths.size(); left += widths[column++]) {
            double top = corner.y() + above;
            const QString cell = widths[column] > 0 ? cells.value(qsizetype(column)) : QString();
            for (const QString& part : wrappedLines(cell, font, widths[column] - cellGap, -1, neverCut)) {
                const double width = textWidth(part, font);
                const double start = column + 1 == widths.size() ? corner.x() + blockWidth - width : left;
                texts.push_back({{start, top, width, line}, part, font, isHeader});
                top += line;
            }
            foot = std::max(foot, top + above);
        }
        if (foot > room.height() + 0.5)
            return false;
        set.texts.insert(set.texts.end(), texts.begin(), texts.end());
        set.rules.emplace_back(QRectF(corner.x(), foot - 0.3, blockWidth, 0.6), isHeader);
        corner.setY(foot);
        return true;
    };
    for (int block = 0; block < blocks && (block == 0 || set.rows < mostRows); ++block) {
        QPointF corner(block * (blockWidth + blockGap), 0);
        add(table.header, corner, true);
        while (set.rows < mostRows && add(table.rows[set.rows], corner, false))
            ++set.rows;
    }
    return set;
}

/// The plainest way that shows the most rows.
SetTable bestSetting(const Table& table, QSizeF room)
{
    constexpr double narrowestBlock = 200;
    std::optional<SetTable> best;
    const auto worthOf = [](const SetTable& set) {
        return std::tuple(!set.isCramped, set.rows, !set.isWrapped);
    };
    for (const int fontSize : {tickFontSize, 10, smallFontSize}) {
        for (int blocks = 1; blocks == 1 || blocks * narrowestBlock < room.width(); ++blocks) {
            SetTable set = setTable(table, room, fontSize, blocks);
            const bool isDone = set.isWrapped || set.rows == table.rows.size();
            if (!best || worthOf(set) > worthOf(*best))
                best = std::move(set);
            if (isDone)
                break;
        }
    }
    return *best;
}

/// Says whether it held anything.
bool clearColumn(Table& table, const QString& name)
{
    const qsizetype column = table.header.indexOf(name);
    bool wasFilled = false;
    for (QStringList& row : table.rows)
        wasFilled |= column < row.size() && !std::exchange(row[column], {}).isEmpty();
    return wasFilled;
}

} // namespace

Figure tableFigure(Figure figure, QSizeF size, Table table, const QStringList& dispensable)
{
    figure.panels = {Panel::bare()};
    const auto setNow = [&] {
        return bestSetting(table, layOut(figure, {QPointF(), size}).panels.front().area.size());
    };
    SetTable set = setNow();
    for (const QString& column : dispensable) {
        const bool isShort = set.isWrapped && set.rows < table.rows.size();
        if ((set.isCramped || isShort) && clearColumn(table, column)) {
            figure.remarks << Text::tr("there is no room for the column \"%1\"").arg(column);
            set = setNow();
        }
    }
    if (set.rows < table.rows.size()) {
        const QString total = groupedText(std::ssize(table.rows));
        const QString note = Text::tr("The first %1 of %2 rows");
        figure.footnotes << note.arg(total, total);
        set = setNow();
        figure.footnotes.back() = note.arg(groupedText(std::int64_t(set.rows)), total);
        figure.remarks
            << Text::tr("only %1 of the %2 rows fit; make the figure larger").arg(set.rows).arg(total);
    }
    figure.panels.front().paint = [set](QPainter& painter, const QRectF& area, const Theme& theme) {
        painter.translate(area.topLeft());
        for (const auto& [rule, isHeader] : set.rules)
            painter.fillRect(rule, isHeader ? theme.mutedText : theme.grid);
        paintTexts(painter, set.texts, theme);
    };
    return figure;
}

} // namespace tensorscope
