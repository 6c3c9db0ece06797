#include "model/diagram/Flow.h"

#include "model/core/Sorting.h"
#include "model/diagram/FlowSubject.h"
#include "model/graph/GraphSearch.h"

#include <QSet>

#include <ranges>

namespace tensorscope {
namespace {

/// What a node's value depends on; each includes those before it.
enum class Dependence { Nothing, Weights, Sizes, Data };

class FlowBuilder {
public:
    FlowBuilder(const ModelGraph& model, FlowSubject subject, bool showsAuxiliary)
        : m_catalog(*model.catalog)
        , m_nodes(model.graph->nodes)
        , m_subject(std::move(subject))
        , m_showsAuxiliary(showsAuxiliary)
        , m_states(m_nodes.size())
    {
    }

    Flow build(const Task& task)
    {
        orderNodes();
        for (const std::size_t index : m_order)
            m_states[index].dependence = dependenceOf(index);
        for (const std::size_t index : m_order | std::views::reverse)
            decide(index);
        for (const std::size_t index : m_order)
            carry(index);

        Flow flow{.function = m_subject.function, .functions = m_subject.functions};
        flow.hosts.resize(m_nodes.size());
        for (const std::size_t index : m_order) {
            if (m_states[index].isDrawn) {
                flow.hosts[index] = flow.ops.size();
                flow.ops.push_back({index, *m_subject.scopes[index]});
            }
        }
        for (Flow::Op& op : flow.ops) {
            task.throwIfStopped();
            for (const Port& source : sourcesOf(op.node))
                op.inputs.push_back({*flow.hosts[source.node], source.output});
            adoptHidden(op, flow.hosts);
        }
        return flow;
    }

private:
    struct State {
        std::vector<Port> inputs;
        /// Until it is known, as along a loop's way back, the safe guess is data.
        Dependence dependence = Dependence::Data;
        bool isDrawn = false;
        bool isReadAsVariable = false;
        /// By nodes that are drawn, or lead to one.
        int uses = 0;
        /// Of a hidden node: the drawn ones whose values pass through it.
        std::vector<Port> sources;
    };

    void orderNodes()
    {
        std::vector<bool> isConsumed(m_nodes.size());
        for (const Node& node : m_nodes) {
            for (const Port& input : node.inputs)
                isConsumed[input.node] = true;
        }
        std::vector<std::vector<std::size_t>> producers(m_nodes.size());
        for (std::size_t index = 0; index < m_nodes.size(); ++index) {
            const Node& node = m_nodes[index];
            std::vector<Port>& inputs = m_states[index].inputs;
            // How an input's default is made is no part of the model.
            if (!isInput(node) || node.inputs.empty() || isNamed(m_nodes[node.inputs.front().node]))
                inputs = node.inputs;
            for (const std::size_t control : node.controls) {
                const bool isBody = m_nodes[control].function != node.function;
                if (isBody ? !isConsumed[control] : m_showsAuxiliary)
                    inputs.push_back({control});
            }
            std::erase_if(inputs, [&](const Port& input) { return !m_subject.scopes[input.node]; });
            for (const Port& input : inputs)
                producers[index].push_back(input.node);
        }
        m_order = producersFirst(producers);
        std::erase_if(m_order, [&](std::size_t index) { return !m_subject.scopes[index]; });
    }

    std::vector<std::size_t> parametersOf(const Node& node) const
    {
        std::vector<std::size_t> weights = node.weights;
        std::erase_if(weights, [&](std::size_t weight) { return !m_catalog.tensors[weight].isParameter(); });
        return weights;
    }

    Dependence dependenceOf(std::size_t index) const
    {
        static const QSet<QString> measurers{"Shape", "Size",       "Rank",
                                             "SHAPE", "aten::size", "aten.sym_size.int"};
        const Node& node = m_nodes[index];
        const bool hasWeights = !parametersOf(node).empty();
        if (isInput(node))
            return Dependence::Data;
        if (measurers.contains(node.type))
            return Dependence::Sizes;
        // A function's arguments are no nodes.
        const qsizetype namedInputs = node.inputNames.size() - node.inputNames.count(QString());
        if (!holdsValue(node) && namedInputs > std::ssize(node.producers()))
            return Dependence::Data;
        if (node.inputs.empty() && node.controls.empty() && !holdsValue(node) && !hasWeights && isNamed(node))
            return Dependence::Data;
        if (hasWeights && !node.inputs.empty() && isNamed(node))
            return Dependence::Data;

        auto most = hasWeights ? Dependence::Weights : Dependence::Nothing;
        bool readsWeights = hasWeights;
        for (const Port& input : m_states[index].inputs) {
            most = std::max(most, m_states[input.node].dependence);
            readsWeights |= m_states[input.node].dependence == Dependence::Weights;
        }
        if (holdsValue(node))
            return std::min(most, Dependence::Weights);
        // Such as a position embedding, which is a layer though it reads only its input's length.
        return most == Dependence::Sizes && readsWeights ? Dependence::Data : most;
    }

    bool isNamed(const Node& node) const
    {
        return !(m_subject.goesByLabels || isInput(node) ? node.label() : node.name).isEmpty();
    }

    /// Consumers come first. What is computed from constants alone is drawn only if nothing drawn uses it.
    void decide(std::size_t index)
    {
        const Node& node = m_nodes[index];
        State& state = m_states[index];
        const bool isDeadEnd = state.uses == 0 && !holdsValue(node) && node.type != u"Identity";
        const bool isTelling = !node.isAuxiliary && (state.dependence == Dependence::Data || isDeadEnd);
        // A traced function gets its variables as arguments.
        const bool isVariable = node.type == u"_Arg" && state.isReadAsVariable;
        state.isDrawn = isNamed(node) && ((isTelling && !isVariable) || m_showsAuxiliary);
        for (const Port& input : state.inputs) {
            m_states[input.node].uses += int(state.isDrawn || state.uses > 0);
            m_states[input.node].isReadAsVariable |= holdsValue(node);
        }
    }

    /// A hidden node that would multiply the edges is drawn after all, as a junction.
    void carry(std::size_t index)
    {
        constexpr std::size_t mostCarried = 16;
        State& state = m_states[index];
        if (state.isDrawn || state.uses == 0 || (state.dependence != Dependence::Data && !m_showsAuxiliary))
            return;
        state.sources = sourcesOf(index);
        state.isDrawn = state.sources.size() > (state.uses > 1 ? 1 : mostCarried);
    }

    std::vector<Port> sourcesOf(std::size_t index) const
    {
        std::vector<Port> sources;
        for (const Port& input : m_states[index].inputs) {
            const State& producer = m_states[input.node];
            if (producer.isDrawn)
                sources.push_back(input);
            else
                sources.insert(sources.end(), producer.sources.begin(), producer.sources.end());
        }
        sortDistinct(sources);
        return sources;
    }

    /// A weight may serve several ops. Where it is mixed with others first, as by a regulariser, only the
    /// first op gets it.
    void adoptHidden(Flow::Op& op, std::vector<std::optional<std::size_t>>& hosts) const
    {
        constexpr int mostSharedSteps = 4;
        op.weights = parametersOf(m_nodes[op.node]);
        std::vector<std::pair<std::size_t, int>> waiting{{op.node, mostSharedSteps}};
        while (!waiting.empty()) {
            const auto [index, sharedSteps] = waiting.back();
            waiting.pop_back();
            const std::vector<Port>& inputs = m_states[index].inputs;
            const int left = index == op.node || inputs.size() == 1 ? sharedSteps - 1 : 0;
            for (const Port& input : inputs) {
                if (m_states[input.node].isDrawn || (hosts[input.node] && left <= 0))
                    continue;
                hosts[input.node] = hosts[input.node].value_or(*hosts[op.node]);
                std::ranges::copy(parametersOf(m_nodes[input.node]), std::back_inserter(op.weights));
                waiting.emplace_back(input.node, left);
            }
        }
        sortDistinct(op.weights);
    }

    const Catalog& m_catalog;
    const std::vector<Node>& m_nodes;
    FlowSubject m_subject;
    bool m_showsAuxiliary;
    std::vector<State> m_states;
    std::vector<std::size_t> m_order;
};

} // namespace

Flow flowOf(const ModelGraph& model, const QString& function, bool showsAuxiliary, const Task& task)
{
    return FlowBuilder(model, subjectOf(*model.graph, function), showsAuxiliary).build(task);
}

} // namespace tensorscope
