#include "readers/formats/exported/Modules.h"

#include "model/catalog/LayerGuess.h"

namespace tensorscope::exported {

Modules::Modules(const Catalog& catalog)
    : m_catalog(catalog)
{
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        m_byName.insert(entry.name, index);
        m_byOwner.insert({entry.storage, entry.name.section('.', 0, -2)}, index);
    }
}

std::optional<std::size_t> Modules::weightNamed(const QString& name, const QString& module) const
{
    const auto named = m_byName.constFind(name);
    if (named == m_byName.cend())
        return std::nullopt;
    return module.isEmpty() ? *named : m_byOwner.value({m_catalog.tensors[*named].storage, module}, *named);
}

void Modules::noteTensor(const Statement& statement, Port value)
{
    for (const ModuleCall& module : statement.modules) {
        if (module.path.isEmpty())
            continue;
        m_types.insert(module.path, module.type);
        m_values[module.path] = value;
    }
}

void Modules::describe(Graph& graph) const
{
    for (const auto& [path, value] : m_values) {
        // Only the main graph's values have names, so one inside a subgraph is handed out to it.
        const Node& node = graph.nodes[value.node];
        const auto handOut = [](const inference::Operands& in) { return in.arrays; };
        graph.aliases.insert(path, node.function.isEmpty() ? value
                                                           : graph.add({.inputs = {value},
                                                                        .operation = handOut,
                                                                        .shape = node.shape,
                                                                        .dtype = node.dtype}));
    }

    std::vector<std::size_t> parameters;
    for (std::size_t index = 0; index < m_catalog.tensors.size(); ++index) {
        if (m_catalog.tensors[index].isParameter())
            parameters.push_back(index);
    }
    graph.layers = guessLayers(m_catalog, parameters);
    for (Layer& row : graph.layers) {
        const auto value = m_values.find(row.name);
        if (value == m_values.end())
            continue;
        row.type = m_types.value(row.name);
        if (const std::optional<Shape>& shape = graph.nodes[value->second.node].shape)
            row.outputShapes = {*shape};
    }
}

} // namespace tensorscope::exported
