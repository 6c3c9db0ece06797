#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Graph.h"
#include "readers/formats/exported/Program.h"

namespace tensorscope::exported {

/// The modules of the model that was exported, as far as its statements tell of them.
class Modules {
public:
    explicit Modules(const Catalog& catalog);

    /// The tensor so named. Of tied weights a program names only one, so this gives the module's own.
    std::optional<std::size_t> weightNamed(const QString& name, const QString& module = {}) const;
    /// A module's value is the last tensor that is put out inside it.
    void noteTensor(const Statement& statement, Port value);

    /// Gives the graph its rows, and each module's path as a name for its value.
    void describe(Graph& graph) const;

private:
    const Catalog& m_catalog;
    QHash<QString, std::size_t> m_byName;
    /// By storage and module.
    QHash<std::pair<QString, QString>, std::size_t> m_byOwner;
    QHash<QString, QString> m_types;
    std::map<QString, Port> m_values;
};

} // namespace tensorscope::exported
