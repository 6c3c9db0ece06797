#include "views/plot/PanelGrid.h"

#include "views/plot/FigureFrame.h"
#include "views/plot/LayoutParts.h"
#include "views/plot/Wrapping.h"

namespace tensorscope {
namespace {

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
    PanelGrid(const Figure& figure, const QRectF& bounds, const GridPlan& plan)
        : m_figure(figure)
        , m_detail(plan.detail)
        , m_hasBarsBelow(plan.hasBarsBelow && m_detail > GridDetail::PanelsOnly)
        , m_hasUprightBars(!plan.hasBarsBelow && m_detail > GridDetail::PanelsOnly
                           && !figure.colorBars.empty())
    {
        std::vector<LegendEntry> legend = figure.legend;
        if (m_hasBarsBelow) {
            SpecialValues special;
            for (const ColorBar& bar : figure.colorBars)
                special.include(bar.special);
            std::ranges::copy(keysOf(special), std::back_inserter(legend));
        }
        m_frame.bounds = bounds;
        m_room = m_detail > GridDetail::PanelsOnly ? placeFrame(m_frame, figure, legend) : bounds;
        const int columns =
            figure.columns > 0 ? figure.columns : bestColumns(figure, m_room.size()) + plan.extraColumns;
        m_columns.resize(std::clamp(columns, 1, int(count())));
        m_rows.resize(rowOf(count() - 1) + 1);
    }

    FigureLayout layOut()
    {
        reserveMargins();
        FigureLayout layout;
        // Wider labels leave less room, which may change the ticks. Margins only grow, so this ends.
        do {
            layout = m_frame;
            m_hasGrown = false;
            placeAreas(layout);
            placeUprightText(layout);
            placeTitles(layout);
            placeLevelText(layout);
            placeBarsBelow(layout);
        } while (m_hasGrown);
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
    bool isForFile() const { return m_figure.style.has_value(); }
    QStringList* remarksOf(FigureLayout& layout) const { return isForFile() ? &layout.remarks : nullptr; }
    bool hasTicks() const { return m_detail >= GridDetail::WithoutAxisNames; }
    bool hasName(const Axis& axis) const { return m_detail == GridDetail::Full && !axis.label.isEmpty(); }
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

    static double marginFor(const Axis& axis, double tickWidth, double nameDepth)
    {
        return tickGap + std::max(tickWidth, axis.leastTickWidth) + (nameDepth > 0 ? nameDepth + 3 : 0);
    }

    static double tickRoomOf(const Axis& level)
    {
        return std::max(tickRowHeight, tickGap + level.turnedTickLength);
    }

    /// In a file, a title stands close to its panel, unless the panel draws in its headroom.
    double headroomOf(const Panel& panel) const
    {
        return isForFile() && hasTitle(panel) && panel.headroom <= Panel().headroom ? 3 : panel.headroom;
    }

    double columnGap() const
    {
        if (!hasTicks())
            return m_detail > GridDetail::PanelsOnly ? 2 : 0;
        const bool isTight = m_figure.sharesAxes || !m_figure.panels.back().y.isShown;
        return isForFile() && isTight && m_figure.panels.front().aspect ? 6 : 14;
    }

    void widen(double& margin, double needed)
    {
        m_hasGrown |= needed > margin;
        margin = std::max(margin, needed);
    }

    void reserveMargins()
    {
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            Track& row = m_rows[rowOf(index)];
            row.most = std::max(row.most, panel.mostHeight);
            if (hasTicks())
                widen(row.before, headroomOf(panel) + (hasTitle(panel) ? textLine - 2 : 0));
            if (showsX(index))
                widen(row.after, tickRoomOf(panel.x) + (hasName(panel.x) ? textLine : 0));
            if (showsY(index) || (panel.right && hasTicks()))
                widen(row.after, isForFile() ? 3 : tickGap);
            if (showsY(index))
                widen(columnAt(index).before, marginFor(panel.y, 0, hasName(panel.y) ? textLine : 0));
        }
        for (const ColorBar& bar : m_figure.colorBars) {
            if (m_hasUprightBars)
                columnOf(bar).bar = std::max(isForFile() ? 0 : colorBarWidth - 6.0, uprightBarWidth(bar));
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
        const double rowGap = m_detail > GridDetail::PanelsOnly ? 2 : 0;
        const double width = std::max(
            1.0, std::floor((m_room.width() - marginsOf(m_columns, columnGap())) / double(m_columns.size())));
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
            row.length = m_hasUprightBars && rows.size() == 1
                           ? std::clamp(std::floor(height), 1.0, isForFile() ? 90.0 : 170.0)
                           : 0;
            height -= row.room;
        }

        // Cells shrink to their panels, but keep the room that a colour bar or a title needs.
        const bool hasTitles = !isForFile() && m_rows.size() == 1 && hasTitle(m_figure.panels.front());
        for (Track& column : m_columns)
            column.length = hasTitles ? std::min(width, 170.0) : 0;
        for (std::size_t index = 0; index < count(); ++index) {
            Track& row = m_rows[rowOf(index)];
            const QSizeF room(width, row.room);
            const Panel& panel = m_figure.panels[index];
            const std::optional<double> aspect = panel.aspect;
            const QSizeF size =
                aspect ? QSizeF(*aspect, 1).scaled(room, Qt::KeepAspectRatio).toSize().expandedTo({1, 1})
                       : room;
            layout.panels.push_back({.area = {QPointF(), size}, .room = room});
            row.length = std::max(row.length, size.height());
            columnAt(index).length = std::max(columnAt(index).length, size.width());
            if (isForFile() && hasTitle(panel))
                columnAt(index).length = std::max(columnAt(index).length,
                                                  std::min(width, Caption::widthOf(panel.title, panel.note)));
        }
        // A sheet's panel stays under its mark.
        const bool isCentred = m_figure.panels.front().aspect && !(isForFile() && m_figure.style->mark);
        lineUp(m_columns, m_room.left(), m_room.width(), columnGap(), 0.5);
        const double spare = lineUp(m_rows, m_room.top(), m_room.height(), rowGap, isCentred ? 0.5 : 0);
        if (!layout.legends.empty() && layout.legends.front().rect.top() >= m_room.bottom()
            && (!isCentred || isForFile()))
            layout.legends.front().rect.translate(0,
                                                  -std::floor(std::max(0.0, isCentred ? spare / 2 : spare)));

        for (std::size_t index = 0; index < count(); ++index) {
            FigureLayout::PlacedPanel& placed = layout.panels[index];
            const Track& row = m_rows[rowOf(index)];
            placed.cell = {columnAt(index).start, row.start, columnAt(index).length, row.length};
            placed.area.moveTo(placed.cell.left(),
                               row.start + std::floor((row.length - placed.area.height()) / 2));
        }
    }

    void placeUprightText(FigureLayout& layout)
    {
        const double widestName = std::max(70.0, m_room.width() * (isForFile() ? 0.36 : 0.3));
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            FigureLayout::PlacedPanel& placed = layout.panels[index];
            const double length = placed.area.height();
            const auto place = [&](const Axis& axis, bool isShown, double& margin) {
                PlacedAxis result = ticksAlong(axis, length, Qt::Vertical, isShown);
                if (!isShown)
                    return result;
                const double width =
                    fitUpright(result, length, axis.ticks ? widestName : 1000, remarksOf(layout));
                const QString name = hasName(axis) ? axis.label : QString();
                widen(margin,
                      marginFor(axis, width,
                                fitName(result, name, length + (isForFile() ? 4 : 8), remarksOf(layout))));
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
            widen(column.bar,
                  placeUprightBar(layout, bar, room.adjusted(0, inset, 0, -inset), remarksOf(layout)));
        }
    }

    /// A title may run on into its neighbour's margin.
    void placeTitles(FigureLayout& layout)
    {
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            if (!hasTitle(panel))
                continue;
            const QRectF& cell = layout.panels[index].cell;
            const Track& column = columnAt(index);
            const double right = column.bar > 0 && (m_rows.size() > 1 || isForFile())
                                   ? cell.right() + column.after
                               : &column == &m_columns.back() ? m_room.right()
                                                              : columnAt(index + 1).start - 5;
            const double foot = cell.top() - headroomOf(panel);
            if (!isForFile()) {
                layout.titles.push_back({{cell.left(), foot - textLine + 2, right - cell.left(), textLine},
                                         panel.title,
                                         panel.note});
                continue;
            }
            Track& row = m_rows[rowOf(index)];
            const Caption caption(panel.title, panel.note, right - cell.left(), true);
            widen(row.before, headroomOf(panel) + caption.height);
            caption.placeAt({cell.left(), cell.top() - row.before}, layout);
        }
    }

    /// Where the labels of a panel's x axis may end.
    double labelsEnd(const FigureLayout& layout, std::size_t index, bool isBesideBar)
    {
        const Track& column = columnAt(index);
        if (isBesideBar)
            return layout.panels[index].cell.right() + column.after + barGap - 3;
        if (&column == &m_columns.back())
            return isForFile() && m_room.right() < layout.bounds.right() - 10 ? m_room.right() + 6
                                                                              : layout.bounds.right();
        // In a file, neighbours share the gap, so that like axes get like ticks.
        return columnAt(index + 1).start - columnAt(index + 1).before - (isForFile() ? columnGap() / 2 : 2);
    }

    void placeLevelText(FigureLayout& layout)
    {
        Interval free;
        for (std::size_t index = 0; index < count(); ++index) {
            const Panel& panel = m_figure.panels[index];
            FigureLayout::PlacedPanel& placed = layout.panels[index];
            const Track& column = columnAt(index);
            if (index % m_columns.size() == 0)
                free.low = layout.bounds.left();
            const bool isAtFoot = placed.area.bottom() >= m_rows.back().start + m_rows.back().length;
            const bool isBesideBar = column.bar > 0 && !isAtFoot;
            free.high = labelsEnd(layout, index, isBesideBar);
            if (showsX(index) && panel.x.turnedTickLength == 0) {
                placed.x = levelTicks(panel.x, placed.area, free);
            } else {
                placed.x = ticksAlong(panel.x, placed.area.width(), Qt::Horizontal, showsX(index));
                placed.x.hasTurnedTicks = panel.x.turnedTickLength > 0;
                if (placed.x.hasTurnedTicks)
                    fitUpright(placed.x, placed.area.width(), panel.x.turnedTickLength, remarksOf(layout));
            }
            free.low = std::max(free.low, isBesideBar   ? free.high + column.bar - barGap + 3
                                          : isForFile() ? placed.cell.right() + columnGap() / 2
                                                        : placed.area.right());
            if (showsX(index) && hasName(panel.x)) {
                const double length = std::min(placed.area.width() + std::min(10.0, columnGap() - 2),
                                               2 * (layout.bounds.right() - placed.area.center().x()) - 1);
                widen(m_rows[rowOf(index)].after,
                      tickRoomOf(panel.x) + fitName(placed.x, panel.x.label, length, remarksOf(layout)));
            }
        }
    }

    void placeBarsBelow(FigureLayout& layout)
    {
        constexpr double longest = 420;
        Interval free{layout.bounds.left(), layout.bounds.right()};
        Track& row = m_rows.back();
        for (const ColorBar& bar : m_hasBarsBelow ? m_figure.colorBars : std::vector<ColorBar>()) {
            if (bar.special.areAll)
                continue;
            QRectF rect;
            for (std::size_t index = bar.firstPanel; index <= lastOf(bar); ++index)
                rect |= layout.panels[index].cell;
            const double spare = std::floor(std::max(0.0, rect.width() - longest) / 2);
            rect = {rect.left() + spare, row.start + row.length + row.after + 6, rect.width() - 2 * spare, 8};
            free.high = lastOf(bar) + 1 < count() ? rect.right() + columnGap() / 2 : layout.bounds.right();
            PlacedAxis axis = levelTicks({bar.colors.scale()}, rect, free);
            widen(row.bar, 14 + tickRowHeight + fitName(axis, bar.label, rect.width(), remarksOf(layout)));
            // Where no number fits, the name takes their row.
            free.low = std::max(free.low, rect.right());
            layout.bars.push_back({rect, Qt::Horizontal, bar.colors, axis});
        }
    }

    const Figure& m_figure;
    GridDetail m_detail;
    bool m_hasBarsBelow;
    bool m_hasUprightBars;
    /// Some text needs more room than its margin had.
    bool m_hasGrown = false;
    FigureLayout m_frame;
    QRectF m_room;
    std::vector<Track> m_columns;
    std::vector<Track> m_rows;
};

} // namespace

FigureLayout layOutGrid(const Figure& figure, const QRectF& bounds, const GridPlan& plan)
{
    return PanelGrid(figure, bounds, plan).layOut();
}

} // namespace tensorscope
