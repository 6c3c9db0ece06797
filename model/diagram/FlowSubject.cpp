#include "model/diagram/FlowSubject.h"

#include <QSet>

namespace tensorscope {
namespace {

bool isFunctionCall(const Node& node)
{
    return node.type.endsWith(u"PartitionedCall");
}

/// For each function, how many of its nodes compute something.
QHash<QString, int> workByFunction(const Graph& graph)
{
    QHash<QString, int> work;
    for (const Node& node : graph.nodes) {
        const bool onlyPasses =
            isInput(node) || holdsValue(node) || isFunctionCall(node) || node.type == u"Identity";
        work[node.function] += int(!node.name.isEmpty() && !node.isAuxiliary && !onlyPasses);
    }
    return work;
}

/// The bodies of a node's branches and loops are drawn beside it, each as a scope.
void addBodies(const Graph& graph, FlowSubject& subject)
{
    // A body comes before its owner, and an outer owner after an inner one.
    for (std::size_t index = graph.nodes.size(); index-- > 0;) {
        const Node& owner = graph.nodes[index];
        for (const std::size_t inner : subject.scopes[index] ? owner.controls : std::vector<std::size_t>()) {
            const Node& node = graph.nodes[inner];
            if (node.function == owner.function)
                continue;
            const QString body = node.function.section('/', -2).replace('/', ' ');
            const QString within =
                node.scope.startsWith(owner.scope) ? node.scope.sliced(owner.scope.size()) : node.scope;
            subject.scopes[inner] = *subject.scopes[index] + '/' + body + '/' + within;
        }
    }
}

} // namespace

bool isInput(const Node& node)
{
    return node.kind == Node::Kind::Placeholder || node.type.startsWith(u"Placeholder");
}

bool holdsValue(const Node& node)
{
    static const QSet<QString> types{"Const",       "Constant",       "Variable",       "VariableV2",
                                     "VarHandleOp", "ReadVariableOp", "prim::Constant", "prim::GetAttr"};
    return types.contains(node.type) || (node.type == u"prim::ListConstruct" && node.inputNames.isEmpty());
}

FlowSubject subjectOf(const Graph& graph, const QString& function)
{
    FlowSubject subject;
    const QHash<QString, int> work = workByFunction(graph);
    subject.functions = work.keys();
    subject.functions.removeAll({});
    std::ranges::sort(subject.functions, {},
                      [&](const QString& name) { return std::pair(-work[name], name); });

    const auto isMainCall = [](const Node& node) { return node.function.isEmpty() && isFunctionCall(node); };
    const auto isKerasLayer = [&](const Node& node) {
        return node.name.isEmpty() && graph.aliases.contains(node.label());
    };
    const bool onlyCalls = std::ranges::any_of(graph.nodes, isMainCall) && !subject.functions.isEmpty()
                        && work.value({}) < work[subject.functions.front()];
    if (subject.functions.contains(function)) {
        subject.function = function;
    } else if (onlyCalls && std::ranges::any_of(graph.nodes, isKerasLayer)) {
        subject.goesByLabels = true;
    } else if (onlyCalls) {
        // Keras traces the whole model once under this name, with no calls inside.
        subject.function = subject.functions.filter("_wrapped_model").value(0, subject.functions.front());
    }

    for (const Node& node : graph.nodes) {
        const bool belongs = subject.goesByLabels ? node.name.isEmpty() : node.function == subject.function;
        subject.scopes.push_back(belongs ? std::optional(node.scope) : std::nullopt);
    }
    addBodies(graph, subject);
    return subject;
}

} // namespace tensorscope
