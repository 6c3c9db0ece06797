#include "readers/formats/exported/Storages.h"

#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Places.h"

#include <ranges>

namespace tensorscope::exported {

using inference::Arrays;
using inference::Operands;

Storages::Storages(Graph& graph)
    : m_graph(graph)
{
}

Storages::Value Storages::addFresh(Port port)
{
    m_storages.push_back({.whole = port});
    m_views.push_back({.port = port, .storage = m_storages.size() - 1});
    return addReading(port, m_views.size() - 1);
}

Storages::Value Storages::addSame(Port port, Value original)
{
    return addReading(port, m_values[original].view);
}

Storages::Value Storages::addView(Port port, Value viewed)
{
    const std::size_t parent = m_values[viewed].view;
    m_views.push_back({.port = port, .storage = m_views[parent].storage, .viewed = parent});
    return addReading(port, m_views.size() - 1);
}

Storages::Value Storages::addWritten(Port port, Value target)
{
    const std::size_t view = m_values[target].view;
    Storage& storage = m_storages[m_views[view].storage];
    ++storage.writeCount;
    if (m_views[view].viewed) {
        storage.pending.push_back({view, port});
    } else {
        storage.whole = port;
        storage.pending.clear();
    }
    return addReading(port, view);
}

Port Storages::current(Value value)
{
    Reading& reading = m_values[value];
    Storage& storage = m_storages[m_views[reading.view].storage];
    if (reading.writesSeen == storage.writeCount)
        return reading.port;

    for (const Write& write : std::exchange(storage.pending, {})) {
        const auto store = [](const Operands& in) { return Arrays{withValuesAt(in[0], in[1], in[2])}; };
        storage.whole =
            m_graph.add({.inputs = {storage.whole, placesOf(write.view), write.values}, .operation = store});
    }
    reading.port = storage.whole;
    if (m_views[reading.view].viewed) {
        const auto load = [](const Operands& in) { return Arrays{valuesAt(in[0], in[1])}; };
        reading.port = m_graph.add({.inputs = {storage.whole, placesOf(reading.view)}, .operation = load});
    }
    reading.writesSeen = storage.writeCount;
    return reading.port;
}

Storages::Value Storages::addReading(Port port, std::size_t view)
{
    m_values.push_back({port, view, m_storages[m_views[view].storage].writeCount});
    return m_values.size() - 1;
}

Port Storages::placesOf(std::size_t view)
{
    // A chain of views can be deeper than the call stack.
    std::vector<std::size_t> chain;
    for (std::optional<std::size_t> link = view; link && !m_views[*link].places; link = m_views[*link].viewed)
        chain.push_back(*link);

    for (const std::size_t link : chain | std::views::reverse) {
        View& next = m_views[link];
        if (!next.viewed) {
            const auto count = [](const Operands& in) { return Arrays{placesIn(in[0])}; };
            next.places = m_graph.add({.inputs = {next.port}, .operation = count});
            continue;
        }
        const Node& maker = m_graph.nodes[next.port.node];
        Node again{.inputs = maker.inputs, .operation = maker.operation};
        again.inputs.front() = *m_views[*next.viewed].places;
        if (!again.operation) {
            again.refusal = Text::tr("it may depend on a write through \"%1\" (%2), which is not supported")
                                .arg(maker.name, maker.type);
        }
        next.places = Port{m_graph.add(std::move(again)).node, next.port.output};
    }
    return *m_views[view].places;
}

} // namespace tensorscope::exported
