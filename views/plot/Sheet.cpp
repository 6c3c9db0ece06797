#include "views/plot/Sheet.h"

#include "views/plot/FigureEdits.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/SheetSharing.h"

namespace tensorscope {
namespace {

int columnsFor(const SheetSpec& spec, int count, QSizeF size)
{
    if (spec.grid && spec.grid->rows * spec.grid->columns < count)
        throw Error(Text::tr("a grid of %1 has no room for %2 panels")
                        .arg(Spelling<GridSize>::write(*spec.grid))
                        .arg(count));
    if (spec.grid)
        return std::min(spec.grid->columns, count);
    const auto sideWith = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return std::min(size.width() / columns / 1.2, size.height() / rows);
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns)
        best = sideWith(columns) > sideWith(best) ? columns : best;
    return best;
}

/// For a painting that is no Figure.
Figure imageFigure(const QImage& image, const FigureStyle& style, FigureReport& report)
{
    Figure figure = titledFigure(style, {});
    figure.panels = {Panel::bare(
        [image](QPainter& painter, const QRectF& area, const Theme&) { painter.drawImage(area, image); })};
    figure.panels.front().aspect = double(image.width()) / image.height();
    return edited(std::move(figure), &report);
}

class Sheet {
public:
    Sheet(const std::vector<SheetPanel>& panels, const SheetSpec& spec, const FigureStyle& style,
          const Task& task)
        : m_columns(columnsFor(spec, int(panels.size()), style.size))
        , m_sharing(spec.sharing)
        , m_frame(titledFigure(style, {}))
        , m_styles(panels.size(), style)
        , m_paintings(panels.size())
    {
        m_frame.style = style;
        m_frame.style->edits = {.legend = style.edits.legend, .legendTexts = style.edits.legendTexts};
        m_frame.panels = {Panel::bare()};
        m_frame.panels.front().headroom = 0;
        for (std::size_t index = 0; index < panels.size(); ++index) {
            const FigureOptions& own = panels[index].labels;
            FigureStyle& each = m_styles[index];
            each.isForFile = true;
            each.title = own.title;
            each.hidesTitle = own.hidesTitle || (style.hidesTitle && own.title.isEmpty());
            each.edits = own.edits;
            each.mark = spec.hidesMarks ? QString() : panelMark(index);
        }

        // What the panels share is known only from their figures, and changes the room that they are made
        // for.
        std::vector<FigureStyle> prepared(panels.size());
        const auto prepare = [&] {
            const std::vector<QRectF> places = cells();
            for (std::size_t index = 0; index < panels.size(); ++index) {
                m_styles[index].size = places[index].size();
                if (std::exchange(prepared[index], m_styles[index]) != m_styles[index])
                    m_paintings[index] = panels[index].recipe.prepare(m_styles[index], task);
            }
        };
        prepare();
        QImage unused;
        Collected first;
        collect(Canvas(unused, style), first, [&] { share(first, style.edits); });
        prepare();
    }

    void paint(const Canvas& canvas) const
    {
        FigureReport report{.editable = m_editable};
        Figure sheet = edited(m_frame, &report);
        Collected all;
        collect(canvas, all, [&] {
            std::vector<std::pair<Figure, QRectF>> figures{{sheet, canvas.rect()}};
            if (m_isMerged) {
                mergeCharts(figures.front().first, all.figures, m_columns, m_sharing);
            } else {
                const std::vector<QRectF> places = cells();
                for (std::size_t index = 0; index < places.size(); ++index)
                    figures.emplace_back(all.figures[index], places[index]);
            }
            report.panels = all.reports;
            if (canvas.report)
                *canvas.report = report;
            FigurePainter().paint(canvas, figures);
        });
    }

private:
    struct Collected {
        std::vector<Figure> figures;
        std::vector<FigureReport> reports;
    };

    std::vector<QRectF> cells() const
    {
        const QRectF room = layOut(m_frame, {QPointF(), m_frame.style->size}).panels.front().area;
        const int rows = (int(m_styles.size()) + m_columns - 1) / m_columns;
        const QSizeF size(std::floor(room.width() / m_columns), std::floor(room.height() / rows));
        if (size.width() < 24 || size.height() < 24)
            throw Error(Text::tr("the figure is too small for %1 panels").arg(m_styles.size()));
        std::vector<QRectF> places;
        for (int index = 0; index < std::ssize(m_styles); ++index) {
            const auto [row, column] = std::div(index, m_columns);
            places.emplace_back(room.topLeft() + QPointF(column * size.width(), row * size.height()), size);
        }
        return places;
    }

    /// A figure is valid only while its painting runs, so each painting runs inside the one before, and `use`
    /// inside the last.
    void collect(const Canvas& sheet, Collected& all, const std::function<void()>& use) const
    {
        const std::size_t index = all.figures.size();
        if (index == m_paintings.size())
            return use();
        const FigureStyle& style = m_styles[index];
        QImage image(style.pixelSize().expandedTo({1, 1}), QImage::Format_RGB32);
        FigureReport report;
        Canvas canvas = sheet.forPanel(image, style);
        canvas.report = &report;
        canvas.takeFigure = [&](const Figure& figure) {
            all.figures.push_back(figure);
            all.reports.push_back(report);
            collect(sheet, all, use);
        };
        m_paintings[index](canvas);
        if (all.figures.size() == index)
            canvas.takeFigure(imageFigure(image, style, report));
    }

    void share(const Collected& all, const FigureEdits& edits)
    {
        inherit(all, "x-label", &FigureEdits::xLabel, edits);
        inherit(all, "y-label", &FigureEdits::yLabel, edits);
        inherit(all, "right-label", &FigureEdits::rightLabel, edits);
        inherit(all, "bar-label", &FigureEdits::barLabel, edits);
        inherit(all, "x-limits", &FigureEdits::xLimits, edits);
        inherit(all, "y-limits", &FigureEdits::yLimits, edits);
        const std::vector<FigureStyle> typed = m_styles;
        for (std::size_t index = 0; index < m_styles.size(); ++index) {
            if (const auto range = sharedRange(all.figures, typed, index, Qt::Horizontal, m_sharing))
                m_styles[index].edits.xLimits = range;
            if (const auto range = sharedRange(all.figures, typed, index, Qt::Vertical, m_sharing))
                m_styles[index].edits.yLimits = range;
        }
        shareLegend(all.figures, edits);
    }

    /// Gives one of the sheet's edits to the panels that can take it, and have none of their own.
    template <class Value>
    void inherit(const Collected& all, const QString& flag, Value FigureEdits::*member,
                 const FigureEdits& edits)
    {
        for (std::size_t index = 0; index < m_styles.size(); ++index) {
            if (!all.reports[index].editable.contains(flag))
                continue;
            m_editable[flag] = Text::tr("each panel's own");
            if (Value& own = m_styles[index].edits.*member; own == Value())
                own = edits.*member;
        }
        if (!m_editable.contains(flag) && edits.*member != Value())
            m_frame.remarks << Text::tr("no panel takes --%1").arg(flag);
    }

    void shareLegend(std::vector<Figure> figures, const FigureEdits& edits)
    {
        bool hasOwnLegends = false;
        for (std::size_t index = 0; index < figures.size(); ++index) {
            const LegendPlace place = m_styles[index].edits.legend;
            hasOwnLegends |= place != LegendPlace::Below && place != LegendPlace::None;
            if (place != LegendPlace::Below)
                figures[index].legend.clear();
        }
        const std::optional<std::vector<LegendEntry>> common = commonLegend(figures);
        m_isMerged = !hasOwnLegends && (common || edits.legend == LegendPlace::None)
                  && std::ranges::all_of(figures, isChart);
        // Only charts have corners in common.
        const bool isOneLegend = common && (m_isMerged || edits.legend <= LegendPlace::Right);
        if (isOneLegend)
            m_frame.legend = *common;
        else
            m_frame.style->edits.legend = LegendPlace::None;
        for (std::size_t index = 0; index < figures.size(); ++index) {
            FigureEdits& own = m_styles[index].edits;
            if (!figures[index].legend.empty())
                own.legend = isOneLegend ? LegendPlace::None : edits.legend;
            for (const LegendEntry& entry :
                 isOneLegend ? std::vector<LegendEntry>() : figures[index].legend) {
                m_frame.legend.push_back(entry);
                std::ranges::copy_if(
                    edits.legendTexts, std::back_inserter(own.legendTexts),
                    [&](const QString& text) { return entryNamedBy(text, {entry.label}).has_value(); });
            }
        }
    }

    int m_columns;
    SheetSpec::Sharing m_sharing;
    /// The title and the legend, around one bare panel that is the room for the grid.
    Figure m_frame;
    std::vector<FigureStyle> m_styles;
    std::vector<Painting> m_paintings;
    std::map<QString, QString> m_editable;
    /// All are charts, and are laid out as one figure.
    bool m_isMerged = false;
};

} // namespace

void requirePanelCount(std::size_t count)
{
    constexpr std::size_t mostPanels = 64;
    if (count > mostPanels)
        throw Error(Text::tr("%1 panels are past the limit of %2 on a sheet").arg(count).arg(mostPanels));
}

Painting sheetPainting(const std::vector<SheetPanel>& panels, const SheetSpec& spec, const FigureStyle& style,
                       const Task& task)
{
    requirePanelCount(panels.size());
    const auto sheet = std::make_shared<const Sheet>(panels, spec, style, task);
    return [sheet](const Canvas& canvas) { sheet->paint(canvas); };
}

} // namespace tensorscope
