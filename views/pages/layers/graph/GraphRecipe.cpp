#include "views/pages/layers/graph/GraphRecipe.h"

#include "model/core/Numbers.h"
#include "views/export/FigureOptions.h"
#include "views/export/Table.h"
#include "views/export/Writing.h"
#include "views/pages/layers/graph/DrawingPainter.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {
namespace {

struct MeasuredDrawing {
    DrawingPointer drawing;
    std::optional<WeightChanges> changes;
};

MeasuredDrawing drawInFull(const GraphChoice& choice, const Task& task)
{
    const ModelGraph model = choice.load(task);
    std::optional<WeightChanges> changes;
    if (choice.spec.showsChanges())
        changes = measureChanges(choice, task);
    const auto drawing = std::make_shared<Drawing>(
        Drafter().draw(model, choice.spec, choice.search, changes ? &*changes : nullptr, task));

    const Outline& outline = *drawing->outline;
    if (!choice.spec.function.isEmpty() && choice.spec.function != outline.flow().function)
        throw unknownName(Text::tr("function"), choice.spec.function, outline.flow().functions);
    if (!drawing->diagram.unknown.isEmpty()) {
        QStringList paths;
        for (int item = 0; item < outline.root(); ++item)
            paths << outline.items()[item].path;
        throw unknownName(Text::tr("scope or node"), drawing->diagram.unknown.front(), paths);
    }
    return {drawing, changes};
}

QString graphTitle(const GraphChoice& choice)
{
    const RunEntry entry = choice.snapshot.entry(choice.shown.address.runAddress());
    QStringList words{entry.label, entry.run->parts.size() > 1 ? choice.shown.address.part : QString(),
                      stepText(choice.checkpoint().step, choice.checkpoint().unit)};
    words.removeAll({});
    return words.join(", ");
}

double scaleToFit(const Drawing& drawing, const QSizeF& room)
{
    constexpr double largest = 1.5;
    return std::min(
        {room.width() / drawing.bounds.width(), room.height() / drawing.bounds.height(), largest});
}

Figure graphFigure(const GraphChoice& choice, const FigureStyle& style, const Task& task)
{
    const auto [drawing, changes] = drawInFull(choice, task);
    QStringList notes{drawing->outline->flow().function};
    if (changes)
        notes << Text::tr("against %1").arg(changes->baselineTitle);
    notes.removeAll({});

    Figure figure = titledFigure(style, graphTitle(choice), notes.join(", "));
    figure.panels = {
        Panel::bare([drawing = drawing](QPainter& painter, const QRectF& area, const Theme& theme) {
            const double scale = scaleToFit(*drawing, area.size());
            painter.save();
            painter.translate(area.center());
            painter.scale(scale, scale);
            painter.translate(-drawing->bounds.center());
            paintDrawing(painter, *drawing, theme, drawing->bounds);
            painter.restore();
        })};
    if (drawing->colorBar)
        figure.colorBars = {*drawing->colorBar};
    if (changes && changes->unmeasured > 0)
        figure.footnotes << unmeasuredText(*changes);

    constexpr double smallestLegible = 0.5;
    const QSizeF room = layOut(figure, {QPointF(), style.size}).panels.front().area.size();
    if (scaleToFit(*drawing, room) < smallestLegible) {
        const QSize whole = (drawing->bounds.size() + style.size - room).toSize();
        figure.remarks << Text::tr("the graph is scaled down too far to read: close some scopes, or give it "
                                   "its own size, %1x%2")
                              .arg(whole.width())
                              .arg(whole.height());
    }
    return figure;
}

Table boxTable(const Drawing& drawing)
{
    Table table{{"name", "type", "nodes", "parameters"}};
    const bool hasOwnColumn = drawing.color != GraphColor::Type && drawing.color != GraphColor::Parameters;
    if (hasOwnColumn)
        table.header << (drawing.color == GraphColor::Activations ? "output_values" : "rel_l2");
    for (const Drawing::Box& box : drawing.boxes) {
        const OutlineItem& item = drawing.outline->items()[box.item];
        if (box.isOpen)
            continue;
        table.rows.push_back({item.path, item.isGroup() ? QString() : drawing.outline->nodeOf(box.item).type,
                              QString::number(item.ops.size()),
                              QString::number(parameterCount(*drawing.outline, box.item))});
        if (hasOwnColumn)
            table.rows.back() << (box.value ? exactText(*box.value) : QString());
    }
    return table;
}

} // namespace

FigureRecipe graphRecipe(const GraphChoice& choice)
{
    const auto prepare = [choice](const FigureStyle& style, const Task& task) {
        return paintingOf(graphFigure(choice, style, task));
    };
    const auto write = [choice](QIODevice& file, const Task& task) {
        writeBytes(file, boxTable(*drawInFull(choice, task).drawing).toCsv().toUtf8());
    };
    return {.name = Text::tr("graph"),
            .command = choice.command(),
            .prepare = prepare,
            .data = {{Text::tr("The boxes' numbers"), "csv", write}}};
}

FigureRecipe graphRecipe(const Snapshot& snapshot, const Workspace& workspace, const TensorAddress& part)
{
    FigureRecipe recipe = graphRecipe(chosenGraph(snapshot, workspace, part));
    if (!settingsOf(workspace.spec<FigureOptions>()).contains("size"))
        recipe.command << "--size=" + Spelling<FigureSize>::write({});
    return recipe;
}

QSizeF graphFigureSize(const GraphChoice& choice, const Task& task)
{
    const QSizeF margins(20 + (choice.spec.color == GraphColor::Type ? 0 : colorBarWidth), 48);
    const Drawing drawing = Drafter().draw(choice.load(task), choice.spec, choice.search, nullptr, task);
    return (drawing.bounds.size() + margins).expandedTo({420, 280});
}

} // namespace tensorscope
