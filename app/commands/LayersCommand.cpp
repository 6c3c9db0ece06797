#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "model/graph/Graph.h"
#include "views/pages/layers/LayerText.h"
#include "views/pages/layers/LayersRecipe.h"

namespace tensorscope {
namespace {

void writeLayerMembers(JsonWriter& json, const Catalog& catalog, const Layer& layer)
{
    json.member("name", layer.name);
    json.member("type", layer.type.isEmpty() ? std::nullopt : std::optional(layer.type));
    json.key("output_shape");
    if (layer.outputShapes.empty()) {
        json.null();
    } else if (layer.outputShapes.size() == 1) {
        json.value(layer.outputShapes.front());
    } else {
        json.array([&] {
            for (const Shape& shape : layer.outputShapes)
                json.value(shape);
        });
    }
    json.member("params", countParameters(catalog, layer.weights).total());
    json.member("inputs", layer.inputs);
    json.array("weights", [&] {
        for (const std::size_t weight : layer.weights)
            json.value(catalog.tensors[weight].name);
    });
}

void printLayersJson(Console& console, const Catalog& catalog, const LayerTable& table)
{
    JsonWriter json;
    json.member("total", table.count.total());
    json.member("trainable", table.count.trainable);
    json.member("non_trainable", table.count.nonTrainable);
    json.member("optimizer", countParameters(catalog, table.optimizerState).uncounted);
    json.array("rows", [&] {
        for (const Layer& layer : table.rows)
            json.object([&] { writeLayerMembers(json, catalog, layer); });
    });
    json.finish(console.out());
}

class LayersCommand : public Command {
public:
    Info info() const override
    {
        return {"layers", "PATH", Text::tr("Print the layer table, with parameter counts"),
                "tensorscope layers nerf.h5 --up-to dense_9"};
    }

    Fields options(Console& console) override
    {
        const Fields output{
            outputField(m_output, "FILE", Text::tr("Write the table as .csv, .md or .txt, or as a figure"))};
        return m_spec.fields() + m_choice.fields() + output + m_figure.fields() + console.jsonOption();
    }

    Needs needs() const override { return needsFor(m_output); }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.openAt(arguments, m_choice.step);
        CatalogPointer catalog = m_choice.catalog(snapshot, console);
        if (const std::optional<Error> reason = whyNoModel(*catalog)) {
            const QString wayOut = !catalog->graph()->nodes.empty()
                                     ? Text::tr("the command graph lists its nodes")
                                     : Text::tr("the command ls lists what it holds");
            throw Error(reason->cause() + "; " + wayOut, arguments[0]);
        }
        const LayerTable table =
            withErrorPath(arguments[0], [&] { return layerTable(*catalog, m_spec.filter); });
        if (!m_output.isEmpty()) {
            console.write(layersRecipe([&](const Task&) { return catalog; }, m_spec), m_figure, m_output,
                          snapshot);
        }
        if (console.wantsJson()) {
            printLayersJson(console, *catalog, table);
        } else if (m_output.isEmpty()) {
            const Table text = layersAsTable(*catalog, table.rows, true);
            printTable(console, text.header, text.rows);
            console.print('\n' + layerSummary(*catalog, table).join('\n'));
        }
        return Done;
    }

private:
    LayersSpec m_spec;
    CheckpointChoice m_choice;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeLayersCommand()
{
    return std::make_unique<LayersCommand>();
}

} // namespace tensorscope
