#include "views/pages/layers/LayersRecipe.h"

#include "views/common/Elision.h"
#include "views/export/Writing.h"
#include "views/pages/layers/LayerText.h"
#include "views/plot/Titles.h"

#include <numeric>

namespace tensorscope {
namespace {

/// The figure's columns: name, type, output shape, weights and parameters.
constexpr std::array figureColumns{0, 1, 2, 3, 5};
constexpr double figureMargin = 12;

std::vector<double> figureColumnWidths(const QFontMetricsF& metrics, const Table& table, std::size_t rows,
                                       double room)
{
    std::vector<double> widths;
    for (const int column : figureColumns) {
        double width = 0;
        for (std::size_t row = 0; row < rows; ++row)
            width = std::max(width, metrics.horizontalAdvance(table.rows[row][column]));
        widths.push_back(width > 0 ? std::max(width, metrics.horizontalAdvance(table.header[column])) + 16
                                   : 0);
    }
    const double total = std::accumulate(widths.begin(), widths.end(), 1.0);
    for (double& width : widths)
        width *= room / total;
    return widths;
}

void paintLayerTable(const Canvas& canvas, const Table& table, const QString& totals)
{
    const Theme& theme = Theme::light();
    QPainter painter;
    canvas.begin(painter);
    QRectF area = canvas.rect().adjusted(figureMargin, figureMargin / 2, -figureMargin, -figureMargin);
    const QString title = canvas.style().titleOr(Text::tr("Layers"));
    paintTitle(painter, {area.topLeft(), QSizeF(area.width(), titleHeight)}, title, totals, theme);
    area.setTop(area.top() + titleHeight);

    const double rowHeight = std::clamp(area.height() / double(table.rows.size() + 1), 11.0, 24.0);
    const auto lines = std::size_t(area.height() / rowHeight + 1e-6);
    const std::size_t shown =
        table.rows.size() < lines ? table.rows.size() : std::max<std::size_t>(lines, 2) - 2;
    painter.setFont(figureFont(std::min(12, int(rowHeight) - 3)));
    const std::vector<double> widths =
        figureColumnWidths(QFontMetricsF(painter.font()), table, shown, area.width());

    QStringList layerNames;
    for (std::size_t row = 0; row < shown; ++row)
        layerNames << table.rows[row].front();
    const NameSet names(layerNames);

    for (std::size_t line = 0; line <= shown; ++line) {
        const QStringList& cells = line == 0 ? table.header : table.rows[line - 1];
        QRectF cell(area.left(), area.top() + double(line) * rowHeight, 0, rowHeight);
        painter.fillRect(QRectF(area.left(), cell.bottom(), area.width(), 0.75),
                         line == 0 ? theme.mutedText : theme.grid);
        painter.setPen(line == 0 ? theme.mutedText : theme.text);
        for (std::size_t column = 0; column < figureColumns.size(); ++column) {
            cell = QRectF(cell.right(), cell.top(), widths[column], rowHeight);
            const int side = column + 1 == figureColumns.size() ? Qt::AlignRight : Qt::AlignLeft;
            const QString text =
                elidedAmong(names, cells[figureColumns[column]], painter.font(), cell.width() - 4);
            if (widths[column] > 0)
                painter.drawText(cell, side | Qt::AlignVCenter | Qt::TextSingleLine, text);
        }
    }
    if (shown < table.rows.size()) {
        painter.setPen(theme.warning);
        painter.drawText(
            area, Qt::AlignBottom,
            Text::tr("%1 more layers do not fit; make the figure taller").arg(table.rows.size() - shown));
    }
}

} // namespace

FigureRecipe layersRecipe(const std::function<CatalogPointer(const Task&)>& load, const LayersSpec& spec)
{
    const auto dataFile = [&](const QString& description, const QString& suffix,
                              QString (Table::*format)() const) {
        const auto write = [=](QIODevice& file, const Task& task) {
            const CatalogPointer catalog = load(task);
            const LayerTable table = layerTable(*catalog, spec.filter);
            const bool isForPeople = suffix != "csv";
            QString text = (layersAsTable(*catalog, table.rows, isForPeople).*format)();
            if (isForPeople)
                text += '\n' + layerSummary(*catalog, table).join("\n\n") + '\n';
            writeBytes(file, text.toUtf8());
        };
        return DataFile{description, suffix, write, suffix != "csv"};
    };
    const auto prepare = [load, spec](const FigureStyle&, const Task& task) -> Painting {
        const CatalogPointer catalog = load(task);
        const LayerTable table = layerTable(*catalog, spec.filter);
        return [text = layersAsTable(*catalog, table.rows, true),
                totals = layerSummary(*catalog, table).front()](const Canvas& canvas) {
            paintLayerTable(canvas, text, totals);
        };
    };
    return {.name = Text::tr("layers"),
            .prepare = prepare,
            .data = {dataFile(Text::tr("Table"), "csv", &Table::toCsv),
                     dataFile(Text::tr("Markdown table"), "md", &Table::toMarkdown),
                     dataFile(Text::tr("Text table"), "txt", &Table::toText)}};
}

} // namespace tensorscope
