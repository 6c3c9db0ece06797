#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "model/compare/CompareSpec.h"
#include "model/compare/SideFlags.h"
#include "model/graph/Graph.h"
#include "model/graph/GraphSearch.h"
#include "model/run/RunState.h"
#include "views/export/FigureFile.h"
#include "views/pages/layers/graph/GraphRecipe.h"

#include <cmath>

namespace tensorscope {
namespace {

void writeNodeMembers(JsonWriter& json, const Graph& graph, std::size_t index)
{
    const Node& node = graph.nodes[index];
    json.member("name", node.name);
    json.member("op", node.type);
    json.member("inputs", inputNamesOf(graph, index));
    json.member("fetch", node.fetchName());
    json.member("shape", node.shape);
    if (!node.function.isEmpty())
        json.member("function", node.function);
}

class GraphCommand : public Command {
public:
    Info info() const override
    {
        return {"graph", "PATH",
                Text::tr("List the graph's nodes with the names that fetch them, or draw it"),
                "tensorscope graph model.ckpt --op Softmax"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            field("find", m_filter.text, "P",
                  Text::tr("Only nodes whose name, scope, op or shape has these words or fits this glob")),
            field("op", m_filter.op, "TYPE", Text::tr("Only nodes of this op type")),
            flag("hide-auxiliary", m_hidesAuxiliary,
                 Text::tr("Leave out gradients, initializers and savers")),
            flag(
                "functions", m_showsFunctions,
                Text::tr("Also list the nodes inside functions and subgraphs, which a search always covers")),
        };
        const Fields output{
            outputField(m_output, "FILE", Text::tr("Draw the graph, or write its boxes' numbers as .csv")),
            flag("draw-auxiliary", m_drawsAuxiliary,
                 Text::tr("Also draw constants, gradients, initializers and savers")),
        };
        const Fields against{
            field("against", m_againstPath, "PATH",
                  Text::tr("The checkpoint that --color difference is from")),
            field("against-run", m_against.run, "R", Text::tr("Its run")),
            field("against-step", m_against.step, "N", Text::tr("Its step; the latest by default")),
            field("against-part", m_against.part, "NAME", Text::tr("Its part")),
        };
        Fields figure = m_figure.fields();
        *std::ranges::find(figure, "size", &Field::name) =
            field("size", m_size, "WxH",
                  Text::tr("The figure's size in pixels, mm or in; the drawing's own by default"));
        return own + m_choice.fields() + output + m_spec.fields() + against + pairingFields(m_pairing)
             + figure + console.jsonOption();
    }

    Needs needs() const override { return m_output.isEmpty() ? Needs::Nothing : Needs::Painter; }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        checkFlags(console);
        if (!m_output.isEmpty() || m_spec != GraphSpec() || !m_againstPath.isEmpty())
            return draw(arguments[0], console);
        const Snapshot snapshot = console.openAt(arguments, m_choice.step);
        const std::shared_ptr<const Graph> graph = findGraph(snapshot, console);
        m_filter.showsAuxiliary = !m_hidesAuxiliary;
        std::vector<std::size_t> found = findNodes(*graph, m_filter);

        const bool isSearch = !m_filter.text.isEmpty() || !m_filter.op.isEmpty();
        if (isSearch && found.empty())
            throw Error(nothingFound(*graph).cause(), arguments[0]);
        if (!isSearch && !m_showsFunctions) {
            const auto hidden = std::erase_if(
                found, [&](std::size_t node) { return !graph->nodes[node].function.isEmpty(); });
            if (hidden > 0)
                console.warn(
                    Text::tr("%1 more nodes are inside functions; --functions lists them").arg(hidden));
        }
        print(console, *graph, found);
        return Done;
    }

private:
    void checkFlags(Console& console) const
    {
        if (m_againstPath.isEmpty())
            console.refuseFlags({"against-run", "against-step", "against-part", "rename", "transpose"},
                                Text::tr("without --against"));
        if (m_output.isEmpty())
            return console.requireFigureFor({"draw-auxiliary", "color"}, m_output);
        console.refuseFlags({"functions", "json"}, Text::tr("on a drawing"));
        if (m_drawsAuxiliary)
            console.refuseFlags({"hide-auxiliary"}, Text::tr("with --draw-auxiliary"));
        console.requireFigureFor(namesOf(FigureOptions().fields()), m_output);
    }

    ExitCode draw(const QString& path, Console& console) const
    {
        if (m_againstPath.isEmpty() == (m_spec.color == GraphColor::Difference))
            throw Error(Text::tr("--color difference and --against go together"));
        std::vector<SourceSpec> sources{sourceSpecFor(path)};
        if (!m_againstPath.isEmpty() && sourceSpecFor(m_againstPath).path != sources.front().path)
            sources.push_back(sourceSpecFor(m_againstPath, sources));
        const Snapshot snapshot =
            sources.size() == 1 ? console.openAt({path}, m_choice.step) : console.open(sources);

        const Snapshot own{{snapshot.sources.front()}};
        // This warns of damage, and the catalog is not scanned again while it is held.
        const CatalogPointer scanned = m_choice.catalog(own, console);
        const RunEntry entry = checkpointRun(own, m_choice.run);
        const Part& part = partAt(*entry.run, m_choice.part, m_choice.step);
        GraphChoice choice{.snapshot = snapshot,
                           .shown = {{entry.address.source, entry.address.run, part.name},
                                     checkpointAt(part, m_choice.step).step},
                           .spec = m_spec,
                           .search = {m_filter.text, m_filter.op, m_drawsAuxiliary},
                           .pairing = m_pairing};
        if (!m_againstPath.isEmpty())
            choice.against = m_against.sideIn(snapshot.sources.back(), console.task());
        const FigureOptions figure =
            figureFormatOf(m_output) ? figureOptionsFor(choice, console.task()) : m_figure;
        console.write(graphRecipe(choice), figure, m_output, snapshot);
        return Done;
    }

    FigureOptions figureOptionsFor(const GraphChoice& choice, const Task& task) const
    {
        FigureOptions options = m_figure;
        if (m_size) {
            options.size = *m_size;
            return options;
        }
        // Well inside the limits on a picture's sides and pixels.
        const QSizeF own = graphFigureSize(choice, task) * options.resolvedDpi() / 96;
        const double scale = std::min({1.0, 30'000 / std::max(own.width(), own.height()),
                                       std::sqrt(1e8 / (own.width() * own.height()))});
        options.size = {std::ceil(std::max(own.width() * scale, std::min(own.width(), 420.0))),
                        std::ceil(std::max(own.height() * scale, std::min(own.height(), 280.0)))};
        return options;
    }

    /// The chosen checkpoint's own, else one that lies beside it or was logged with it.
    std::shared_ptr<const Graph> findGraph(const Snapshot& snapshot, Console& console) const
    {
        if (auto own = m_choice.catalog(snapshot, console)->graph(console.task()); !own->nodes.empty())
            return own;
        for (const RunEntry& entry :
             snapshot.runsMatching(m_choice.run.isEmpty() ? QStringList() : QStringList{m_choice.run})) {
            for (const Part& part : entry.run->parts) {
                if (part.kind == Part::Kind::Graph && part.nearest({}).catalog()->model)
                    return part.nearest({}).catalog()->graph(console.task());
            }
        }
        throw Error(Text::tr("there is no graph; try the command layers"), snapshot.paths().front());
    }

    Error nothingFound(const Graph& graph) const
    {
        const bool isOpUnknown = !m_filter.op.isEmpty() && findNodes(graph, {.op = m_filter.op}).empty();
        QStringList known;
        for (const Node& node : graph.nodes)
            known << (isOpUnknown ? node.type : node.name);
        return isOpUnknown ? unknownName(Text::tr("op type"), m_filter.op, known)
                           : unknownName(Text::tr("node like"), m_filter.text, known);
    }

    static void print(Console& console, const Graph& graph, const std::vector<std::size_t>& found)
    {
        if (console.wantsJson()) {
            JsonWriter json;
            json.array("nodes", [&] {
                for (const std::size_t node : found)
                    json.object([&] { writeNodeMembers(json, graph, node); });
            });
            return json.finish(console.out());
        }
        std::vector<QStringList> rows;
        for (const std::size_t index : found) {
            const Node& node = graph.nodes[index];
            rows.push_back({node.fetchName(), node.type, node.shape ? shapeText(*node.shape) : QString(),
                            node.function, inputNamesOf(graph, index).join(", ")});
        }
        printTable(console, {"fetch", "op", "shape", "function", "inputs"}, rows);
    }

    NodeFilter m_filter;
    bool m_hidesAuxiliary = false;
    bool m_showsFunctions = false;
    CheckpointChoice m_choice;
    GraphSpec m_spec;
    bool m_drawsAuxiliary = false;
    QString m_againstPath;
    SideFlags m_against;
    PairingRules m_pairing;
    FigureOptions m_figure;
    std::optional<FigureSize> m_size;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeGraphCommand()
{
    return std::make_unique<GraphCommand>();
}

} // namespace tensorscope
