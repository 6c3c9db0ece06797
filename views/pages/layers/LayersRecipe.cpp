#include "views/pages/layers/LayersRecipe.h"

#include "views/export/Writing.h"
#include "views/pages/layers/LayerText.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/TableFigure.h"

namespace tensorscope {
namespace {

/// Name, type, output shape, weights and parameters.
Table figureColumns(Table table)
{
    const auto keep = [](QStringList& cells) { cells = cells.first(4) << cells[5]; };
    keep(table.header);
    std::ranges::for_each(table.rows, keep);
    return table;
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
    const auto prepare = [load, spec](const FigureStyle& style, const Task& task) -> Painting {
        const CatalogPointer catalog = load(task);
        const LayerTable table = layerTable(*catalog, spec.filter);
        const Figure titled = titledFigure(style, Text::tr("Layers"), layerSummary(*catalog, table).front());
        return paintingOf(tableFigure(titled, style.size,
                                      figureColumns(layersAsTable(*catalog, table.rows, true)),
                                      {"weights", "type"}));
    };
    return {.name = Text::tr("layers"),
            .prepare = prepare,
            .data = {dataFile(Text::tr("Table"), "csv", &Table::toCsv),
                     dataFile(Text::tr("Markdown table"), "md", &Table::toMarkdown),
                     dataFile(Text::tr("Text table"), "txt", &Table::toText)}};
}

} // namespace tensorscope
