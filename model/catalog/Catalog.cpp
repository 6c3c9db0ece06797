#include "model/catalog/Catalog.h"

#include "model/graph/Graph.h"

#include <algorithm>

namespace tensorscope {

struct GraphSource::State {
    Maker make;
    std::mutex making;
    std::atomic<std::shared_ptr<const Graph>> graph;
};

GraphSource::GraphSource(Graph graph)
    : m_state(std::make_shared<State>())
{
    m_state->graph = std::make_shared<const Graph>(std::move(graph));
}

GraphSource::GraphSource(Maker make)
    : m_state(std::make_shared<State>())
{
    m_state->make = std::move(make);
}

std::shared_ptr<const Graph> GraphSource::get(const Catalog& catalog, const Task& task) const
{
    static const auto none = std::make_shared<const Graph>();
    if (!m_state)
        return none;
    const std::scoped_lock lock(m_state->making);
    if (!peek())
        m_state->graph = std::make_shared<const Graph>(m_state->make(catalog, task));
    return peek();
}

std::shared_ptr<const Graph> GraphSource::peek() const
{
    return m_state ? m_state->graph.load() : nullptr;
}

const TensorEntry* Catalog::find(const QString& name) const
{
    const auto found = std::ranges::find(tensors, name, &TensorEntry::name);
    return found == tensors.end() ? nullptr : &*found;
}

} // namespace tensorscope
