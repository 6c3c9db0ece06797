#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "model/graph/Graph.h"
#include "model/graph/GraphSearch.h"
#include "model/run/RunState.h"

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
        return {"graph", "PATH", Text::tr("List the graph's nodes, each with the name that fetches it"),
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
        return own + m_choice.fields() + console.jsonOption();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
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
};

} // namespace

std::unique_ptr<Command> makeGraphCommand()
{
    return std::make_unique<GraphCommand>();
}

} // namespace tensorscope
