#include "views/plot/FigureLayout.h"
#include "views/plot/LayoutParts.h"

namespace tensorscope {
namespace {

enum class Detail { PanelsOnly, WithoutTicks, WithoutAxisNames, Full };

constexpr double narrowestWithText = 80;

int bestColumns(const Figure& figure, QSizeF room)
{
    const int count = int(figure.panels.size());
    const QSizeF axes(45, 35);
    const QSizeF around =
        QSizeF(14, 21) + (figure.sharesAxes || !figure.panels.front().y.isShown ? QSizeF(0, 0) : axes);
    room -=
        QSizeF(figure.colorBars.empty() ? 0 : colorBarWidth, 0) + (figure.sharesAxes ? axes : QSizeF(0, 0));
    const auto heightWith = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return std::min(room.height() / rows - around.height(),
                        (room.width() / columns - around.width())
                            / figure.panels.front().aspect.value_or(1.1));
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns)
        best = heightWith(columns) > heightWith(best) ? columns : best;
    return best;
}

/// Places the panels and their colour bars. All panels of a column, and of a row, have the same margins.
class PanelGrid {
public:
    PanelGrid(const Figure& figure, const QRectF& bounds, Detail detail, bool hasBarsBelow)
        : m_figure(figure)
        , m_detail(detail)
        , m_hasBarsBelow(hasBarsBelow && detail > Detail::PanelsOnly)
        , m_hasUprightBars(!hasBarsBelow && detail > Detail::PanelsOnly && !figure.colorBars.empty())
    {
        std::vector<LegendEntry> legend = figure.legend;
        if (m_hasBarsBelow) {
            SpecialValues special;
            for (const ColorBar& bar : figure.colorBars)
                special.include(bar.special);
            std::ranges::copy(keysOf(special), std::back_inserter(legend));
        }
        m_frame.bounds = bounds;
        m_room = detail > Detail::PanelsOnly ? placeFrame(m_frame, figure, legend) : bounds;
        m_columns.resize(figure.columns > 0 ? std::min<std::size_t>(figure.columns, count())
                                            : bestColumns(figure, m_room.size()));
        m_rows.resize(rowOf(count() - 1) + 1);
    }

    FigureLayout layOut()
    {
        reserveMargins();
        FigureLayout layout;
        // Wider labels leave less room, which may change the ticks. Margins only grow, so this ends.
        do {
            layout = m_frame;
            placeAreas(layout);
        } while (widenMargins(layout));
        placeLevelText(layout);
        return layout;
    }

private:
    /// A row or a column: its cells' length, and the margins before and after them.
    struct Track {
        double before = 0;
        double after = 0;
        /// For an upright colour bar, after that.
        double bar = 0;
        double most = 0;
        double room = 0;
        double length = 0;
        double start = 0;
    };

    std::size_t count() const { return m_figure.panels.size(); }
    std::size_t rowOf(std::size_t index) const { return index / m_columns.size(); }
    Track& columnAt(std::size_t index) { return m_columns[index % m_columns.size()]; }
    std::size_t lastOf(const ColorBar& bar) const { return std::min(bar.lastPanel, count() - 1); }
    Track& columnOf(const ColorBar& bar)
    {
        return rowOf(bar.firstPanel) == rowOf(lastOf(bar)) ? columnAt(lastOf(bar)) : m_columns.back();
    }
    bool hasTicks() const { return m_detail >= Detail::WithoutAxisNames; }
    bool hasName(const Axis& axis) const { return m_detail == Detail::Full && !axis.label.isEmpty(); }
    bool hasTitle(const Panel& panel) const { return hasTicks() && !(panel.title + panel.note).isEmpty(); }

    bool showsX(std::size_t index) const
    {
        return hasTicks() && m_figure.panels[index].x.isShown
            && (!m_figure.sharesAxes || index + m_columns.size() >= count());
    }

    bool showsY(std::size_t index) const
    {
        return hasTicks() && m_figure.panels[index].y.isShown
            && (!m_figure.sharesAxes || index % m_columns.size() == 0);
    }

    double marginFor(const Axis& axis, double tickWidth) const
    {
        return tickGap + std::max(tickWidth, axis.leastTickWidth) + (hasName(axis) ? textLine + 3 : 0);
    }

    void reserveMargins()
    {
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            Track& row = m_rows[rowOf(index)];
            row.most = std::max(row.most, panel.mostHeight);
            if (hasTicks())
                row.before = std::max(row.before, panel.headroom + (hasTitle(panel) ? textLine - 2 : 0));
            const double tickRoom = std::max(tickRowHeight, tickGap + panel.x.turnedTickLength);
            if (showsX(index))
                row.after = std::max(row.after, tickRoom + (hasName(panel.x) ? textLine : 0));
            if (showsY(index) || (panel.right && hasTicks()))
                row.after = std::max(row.after, tickGap);
            if (showsY(index))
                columnAt(index).before = std::max(columnAt(index).before, marginFor(panel.y, 0));
        }
        for (const ColorBar& bar : m_figure.colorBars) {
            if (m_hasUprightBars)
                columnOf(bar).bar = std::max(colorBarWidth - 6.0, uprightBarWidth(bar));
            else if (m_hasBarsBelow)
                m_rows.back().bar =
                    std::max(m_rows.back().bar, 14 + tickRowHeight + (bar.label.isEmpty() ? 0 : textLine));
        }
    }

    static double marginsOf(const std::vector<Track>& tracks, double gap)
    {
        double margins = -gap;
        for (const Track& track : tracks)
            margins += track.before + track.after + track.bar + gap;
        return margins;
    }

    /// Lines the tracks up from `start`, moved by that share of what they leave of `length`, which it gives.
    static double lineUp(std::vector<Track>& tracks, double start, double length, double gap, double share)
    {
        double spare = length - marginsOf(tracks, gap);
        for (const Track& track : tracks)
            spare -= track.length;
        start += std::floor(spare * share);
        for (Track& track : tracks) {
            track.start = start + track.before;
            start = track.start + track.length + track.after + track.bar + gap;
        }
        return spare;
    }

    void placeAreas(FigureLayout& layout)
    {
        const double rowGap = m_detail > Detail::PanelsOnly ? 2 : 0;
        const double columnGap = hasTicks() ? 14 : rowGap;
        const double width = std::max(
            1.0, std::floor((m_room.width() - marginsOf(m_columns, columnGap)) / double(m_columns.size())));
        // What a low row cannot use goes to the others.
        std::vector<Track*> rows;
        rows.reserve(m_rows.size());
        for (Track& row : m_rows)
            rows.push_back(&row);
        std::ranges::stable_sort(rows, {}, &Track::most);
        double height = m_room.height() - marginsOf(m_rows, rowGap);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            Track& row = *rows[index];
            row.room = std::max(1.0, std::floor(std::min(row.most, height / double(rows.size() - index))));
            row.length =
                m_hasUprightBars && rows.size() == 1 ? std::clamp(std::floor(height), 1.0, 170.0) : 0;
            height -= row.room;
        }

        // Cells shrink to their panels, but keep the room that a colour bar or a title needs.
        const bool hasTitles = m_rows.size() == 1 && hasTitle(m_figure.panels.front());
        for (Track& column : m_columns)
            column.length = hasTitles ? std::min(width, 170.0) : 0;
        for (std::size_t index = 0; index < count(); ++index) {
            Track& row = m_rows[rowOf(index)];
            const QSizeF room(width, row.room);
            const std::optional<double> aspect = m_figure.panels[index].aspect;
            const QSizeF size =
                aspect ? QSizeF(*aspect, 1).scaled(room, Qt::KeepAspectRatio).toSize().expandedTo({1, 1})
                       : room;
            layout.panels.push_back({.area = {QPointF(), size}, .room = room});
            row.length = std::max(row.length, size.height());
            columnAt(index).length = std::max(columnAt(index).length, size.width());
        }
        const bool isCentred = m_figure.panels.front().aspect.has_value();
        lineUp(m_columns, m_room.left(), m_room.width(), columnGap, 0.5);
        const double spare = lineUp(m_rows, m_room.top(), m_room.height(), rowGap, isCentred ? 0.5 : 0);
        if (!isCentred && !layout.legends.empty())
            layout.legends.front().rect.translate(0, -std::max(0.0, spare));

        for (std::size_t index = 0; index < count(); ++index) {
            FigureLayout::PlacedPanel& placed = layout.panels[index];
            const Track& row = m_rows[rowOf(index)];
            placed.cell = {columnAt(index).start, row.start, columnAt(index).length, row.length};
            placed.area.moveTo(placed.cell.left(),
                               row.start + std::floor((row.length - placed.area.height()) / 2));
        }
    }

    /// Places the upright axes and bars. Says whether they need more room than they had.
    bool widenMargins(FigureLayout& layout)
    {
        bool hasGrown = false;
        const auto widen = [&](double& margin, double needed) {
            hasGrown |= needed > margin;
            margin = std::max(margin, needed);
        };
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            FigureLayout::PlacedPanel& placed = layout.panels[index];
            const double length = placed.area.height();
            const auto place = [&](const Axis& axis, bool isShown, double& margin) {
                PlacedAxis result = ticksAlong(axis, length, Qt::Vertical, isShown);
                if (!isShown)
                    return result;
                widen(margin,
                      marginFor(axis, fitUpright(result, length,
                                                 axis.ticks ? std::max(70.0, m_room.width() * 0.3) : 1000)));
                if (hasName(axis))
                    result.label = elided(axis.label, 12, length + 8);
                return result;
            };
            placed.y = place(panel.y, showsY(index), columnAt(index).before);
            if (panel.right)
                placed.right = place(*panel.right, hasTicks(), columnAt(index).after);
        }
        for (const ColorBar& bar : m_hasUprightBars ? m_figure.colorBars : std::vector<ColorBar>()) {
            Track& column = columnOf(bar);
            const double top = layout.panels[bar.firstPanel].cell.top();
            const QRectF room(column.start + column.length + column.after, top, column.bar,
                              layout.panels[lastOf(bar)].cell.bottom() - top);
            // Without the panels' margins, the labels at its ends have none to reach into.
            const double inset = hasTicks() ? 0 : 5;
            widen(column.bar, placeUprightBar(layout, bar, room.adjusted(0, inset, 0, -inset)));
        }
        return hasGrown;
    }

    /// Titles, x axes and the bars below, whose text may run on into a neighbour's margin.
    void placeLevelText(FigureLayout& layout)
    {
        const QRectF& bounds = layout.bounds;
        Interval free;
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            FigureLayout::PlacedPanel& placed = layout.panels[index];
            const Track& column = columnAt(index);
            const bool isLast = &column == &m_columns.back();
            if (index % m_columns.size() == 0)
                free.low = bounds.left();
            const bool isAtFoot = placed.area.bottom() >= m_rows.back().start + m_rows.back().length;
            const bool isBesideBar = column.bar > 0 && !isAtFoot;
            free.high = isBesideBar ? placed.cell.right() + column.after + barGap - 3
                      : isLast      ? bounds.right()
                                    : columnAt(index + 1).start - columnAt(index + 1).before - 2;
            if (hasTitle(panel)) {
                const QPointF corner(placed.cell.left(), placed.cell.top() - panel.headroom - textLine + 2);
                const double right = column.bar > 0 && m_rows.size() > 1 ? placed.cell.right() + column.after
                                   : isLast                              ? m_room.right()
                                                                         : columnAt(index + 1).start - 5;
                layout.titles.push_back(
                    {{corner, QSizeF(right - corner.x(), textLine)}, panel.title, panel.note});
            }
            placed.x = ticksAlong(panel.x, placed.area.width(), Qt::Horizontal, showsX(index));
            placed.x.hasTurnedTicks = panel.x.turnedTickLength > 0;
            if (placed.x.hasTurnedTicks)
                fitUpright(placed.x, placed.area.width(), panel.x.turnedTickLength);
            else
                fitLevel(placed.x, placed.area, free);
            free.low =
                std::max(free.low, isBesideBar ? free.high + column.bar - barGap + 3 : placed.area.right());
            if (showsX(index) && hasName(panel.x))
                placed.x.label = elided(panel.x.label, 12, placed.area.width() + 10);
        }

        free = {bounds.left(), bounds.right()};
        const Track& row = m_rows.back();
        for (const ColorBar& bar : m_hasBarsBelow ? m_figure.colorBars : std::vector<ColorBar>()) {
            if (bar.special.areAll)
                continue;
            const double left = layout.panels[bar.firstPanel].area.left();
            const QRectF rect(left, row.start + row.length + row.after + 6,
                              layout.panels[lastOf(bar)].area.right() - left, 8);
            PlacedAxis axis = ticksAlong({bar.colors.scale()}, rect.width(), Qt::Horizontal, true);
            fitLevel(axis, rect, free);
            axis.label = elided(bar.label, 12, rect.width());
            layout.bars.push_back({rect, Qt::Horizontal, bar.colors, axis});
        }
    }

    const Figure& m_figure;
    Detail m_detail;
    bool m_hasBarsBelow;
    bool m_hasUprightBars;
    FigureLayout m_frame;
    QRectF m_room;
    std::vector<Track> m_columns;
    std::vector<Track> m_rows;
};

} // namespace

FigureLayout layOut(const Figure& figure, const QRectF& bounds)
{
    FigureLayout layout{bounds};
    if (figure.panels.empty()) {
        const QRectF room = placeFrame(layout, figure, figure.legend);
        for (const ColorBar& bar : figure.colorBars)
            placeUprightBar(layout, bar, room);
        return layout;
    }
    const auto hasRoom = [&](double width, double height) {
        return std::ranges::all_of(layout.panels, [&](const FigureLayout::PlacedPanel& panel) {
            return panel.room.width() >= width && panel.room.height() >= height;
        });
    };
    for (const Detail detail :
         {Detail::Full, Detail::WithoutAxisNames, Detail::WithoutTicks, Detail::PanelsOnly}) {
        if (detail > Detail::PanelsOnly && bounds.width() < narrowestWithText)
            continue;
        layout = PanelGrid(figure, bounds, detail, false).layOut();
        const bool isOneRow = std::cmp_greater_equal(figure.columns, figure.panels.size());
        if (isOneRow && figure.colorBars.size() > 1 && !hasRoom(2 * colorBarWidth, 0))
            layout = PanelGrid(figure, bounds, detail, true).layOut();
        if (detail == Detail::WithoutTicks ? hasRoom(6, 6) : hasRoom(20, 20))
            break;
    }
    return layout;
}

} // namespace tensorscope
