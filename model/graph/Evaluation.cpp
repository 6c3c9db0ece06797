#include "model/graph/Evaluation.h"

#include <algorithm>

namespace tensorscope::inference {
namespace {

/// A node's outputs, of which a dead one is empty; a dead node has none. A failure is passed along like a
/// value, since it does not matter on a branch that is not taken.
using Outcome = Result<std::vector<std::optional<Array>>>;

std::vector<std::size_t> prerequisitesOf(const Node& node)
{
    std::vector<std::size_t> nodes = node.guards;
    for (const Port& input : node.inputs)
        nodes.push_back(input.node);
    return nodes;
}

Error failureAt(const Node& node, const Error& error)
{
    if (node.label().isEmpty())
        return error;
    const QString cause =
        Text::tr("\"%1\" (%2) cannot be run: %3").arg(node.label(), node.type, error.cause());
    return Error(cause, error.path(), error.kind());
}

/// Why the node cannot give a value, whatever its inputs are.
std::optional<Error> obstacleAt(const Node& node)
{
    if (node.kind == Node::Kind::Placeholder && node.inputs.empty()) {
        const QString shape = node.shape ? shapeText(*node.shape) : Text::tr("any shape");
        return Error(Text::tr("the input \"%1\" (%2, %3) needs a value: give it with --feed %1=VALUE")
                         .arg(node.label(), dtypeName(node.dtype.value_or(DType::Float32)), shape));
    }
    if (node.kind != Node::Kind::Computed || node.operation)
        return std::nullopt;
    const QString reason = node.refusal.isEmpty() ? Text::tr("this type is not supported") : node.refusal;
    return failureAt(node, Error(Text::tr("%1; what comes before it can be shown").arg(reason)));
}

class Evaluator {
public:
    Evaluator(const Graph& graph, std::span<const Port> targets, const FedValues& fed, const Task& task)
        : m_nodes(graph.nodes)
        , m_targets(targets)
        , m_kept(graph.serial, fed)
        , m_task(task)
    {
        for (const auto& [index, value] : fed)
            m_given[index] = {value};
        m_order = evaluationOrder(graph, targets, [this](std::size_t index) {
            if (std::optional<Arrays> kept = m_kept.find(index))
                m_given.emplace(index, *std::move(kept));
            return m_given.contains(index);
        });
    }

    /// Without branches every node is needed, so the user need not wait to hear that one cannot run.
    void refuseEarly() const
    {
        const auto isSwitch = [&](std::size_t index) { return m_nodes[index].kind == Node::Kind::Switch; };
        if (std::ranges::any_of(m_order, isSwitch))
            return;
        for (const std::size_t index : m_order) {
            const std::optional<Error> obstacle = obstacleAt(m_nodes[index]);
            if (obstacle && !m_given.contains(index))
                throw Error(*obstacle);
        }
    }

    void run(const ValueVisitor& visit)
    {
        std::vector<int> usesLeft(m_nodes.size());
        for (const std::size_t index : m_order) {
            for (const std::size_t needed : neededBy(index))
                ++usesLeft[needed];
        }
        std::multimap<std::size_t, std::size_t> targetsByNode;
        for (std::size_t target = 0; target < m_targets.size(); ++target)
            targetsByNode.emplace(m_targets[target].node, target);

        for (std::size_t done = 0; done < m_order.size(); ++done) {
            m_task.throwIfStopped();
            m_task.report(double(done), double(m_order.size()));
            const std::size_t index = m_order[done];
            m_outcomes.emplace(index, attempt([&] { return outputsOf(index); }));
            for (auto [target, end] = targetsByNode.equal_range(index); target != end; ++target)
                visit(target->second, resultAt(m_targets[target->second]));
            for (const std::size_t needed : neededBy(index)) {
                if (--usesLeft[needed] == 0)
                    m_outcomes.erase(needed);
            }
            if (usesLeft[index] == 0)
                m_outcomes.erase(index);
        }
    }

private:
    std::vector<std::size_t> neededBy(std::size_t index) const
    {
        return m_given.contains(index) ? std::vector<std::size_t>() : prerequisitesOf(m_nodes[index]);
    }

    Result<Array> resultAt(Port port) const
    {
        return attempt([&] {
            if (isDead(port))
                throw failureAt(m_nodes[port.node],
                                Error(Text::tr("it lies on a branch that these inputs do not take")));
            return valueAt(port);
        });
    }

    bool isDead(Port port) const
    {
        const Outcome& outcome = m_outcomes.at(port.node);
        return outcome && (outcome->empty() || (port.output < outcome->size() && !(*outcome)[port.output]));
    }

    Array valueAt(Port port) const
    {
        const Outcome& outcome = m_outcomes.at(port.node);
        if (!outcome)
            throw Error(outcome.error());
        if (port.output >= outcome->size())
            throw Error(Text::tr("\"%1\" has no output %2 in inference; its last is %3")
                            .arg(m_nodes[port.node].label(), QString::number(port.output),
                                 QString::number(outcome->size() - 1)));
        return *(*outcome)[port.output];
    }

    Outcome::value_type merged(const Node& node) const
    {
        for (std::size_t input = 0; input < node.inputs.size(); ++input) {
            if (!isDead(node.inputs[input]))
                return {valueAt(node.inputs[input]), Array::scalar(input, DType::Int32)};
        }
        return {};
    }

    Outcome::value_type outputsOf(std::size_t index) const
    {
        if (const auto given = m_given.find(index); given != m_given.end())
            return {given->second.begin(), given->second.end()};
        const Node& node = m_nodes[index];
        if (node.kind == Node::Kind::Merge)
            return merged(node);
        if (std::ranges::any_of(node.inputs, [this](Port input) { return isDead(input); })
            || std::ranges::any_of(node.guards, [this](std::size_t guard) { return isDeadNode(guard); }))
            return {};

        Operands operands{{}, m_task.quiet()};
        for (const Port& input : node.inputs)
            operands.arrays.push_back(valueAt(input));
        if (const std::optional<Error> obstacle = obstacleAt(node))
            throw Error(*obstacle);
        const Outcome outcome = attempt([&] { return compute(index, operands); });
        if (!outcome)
            throw failureAt(node, outcome.error());
        return *outcome;
    }

    bool isDeadNode(std::size_t index) const
    {
        const Outcome& outcome = m_outcomes.at(index);
        return outcome && outcome->empty();
    }

    Outcome::value_type compute(std::size_t index, const Operands& operands) const
    {
        const Node& node = m_nodes[index];
        if (node.kind == Node::Kind::Placeholder)
            return {operands[0]};
        if (node.kind == Node::Kind::Switch) {
            Outcome::value_type branches(2);
            branches[operands[1].number() != 0 ? 1 : 0] = operands[0];
            return branches;
        }
        const Arrays outputs = node.operation(operands);
        if (outputs.empty())
            throw Error(Text::tr("it has no value"));
        m_kept.keep(index, outputs);
        return {outputs.begin(), outputs.end()};
    }

    const std::vector<Node>& m_nodes;
    std::span<const Port> m_targets;
    KeptResults m_kept;
    const Task& m_task;
    /// What was fed, or is kept from an earlier pass.
    std::map<std::size_t, Arrays> m_given;
    std::vector<std::size_t> m_order;
    std::map<std::size_t, Outcome> m_outcomes;
};

} // namespace

std::vector<std::size_t> evaluationOrder(const Graph& graph, std::span<const Port> targets,
                                         const std::function<bool(std::size_t)>& isGiven)
{
    enum class Mark : std::uint8_t { Unseen, Open, Placed };
    struct Visit {
        std::size_t node;
        bool isReturn;
    };

    // A graph can be deeper than the call stack.
    std::vector<Mark> marks(graph.nodes.size(), Mark::Unseen);
    std::vector<Visit> visits;
    for (std::size_t left = targets.size(); left > 0; --left)
        visits.push_back({targets[left - 1].node, false});
    std::vector<std::size_t> order;
    while (!visits.empty()) {
        const auto [index, isReturn] = visits.back();
        visits.pop_back();
        if (index >= marks.size())
            throw Error(Text::tr("the graph is damaged: a node's input is missing"));
        if (isReturn) {
            marks[index] = Mark::Placed;
            order.push_back(index);
        } else if (marks[index] == Mark::Open) {
            throw failureAt(graph.nodes[index], Error(Text::tr("it is part of a loop")));
        } else if (marks[index] == Mark::Unseen) {
            marks[index] = Mark::Open;
            visits.push_back({index, true});
            if (isGiven(index))
                continue;
            const std::vector<std::size_t> needed = prerequisitesOf(graph.nodes[index]);
            for (std::size_t left = needed.size(); left > 0; --left)
                visits.push_back({needed[left - 1], false});
        }
    }
    return order;
}

Array evaluate(const Graph& graph, Port target, const FedValues& fed, const Task& task)
{
    Evaluator evaluator(graph, {&target, 1}, fed, task);
    evaluator.refuseEarly();
    Result<Array> found;
    evaluator.run([&](std::size_t, const Result<Array>& value) { found = value; });
    if (!found)
        throw Error(found.error());
    return *found;
}

void evaluateEach(const Graph& graph, std::span<const Port> targets, const FedValues& fed, const Task& task,
                  const ValueVisitor& visit)
{
    Evaluator(graph, targets, fed, task).run(visit);
}

} // namespace tensorscope::inference
