#pragma once

#include "model/core/NameSet.h"
#include "model/layers/LayersSpec.h"

namespace tensorscope {

/// The layer table as a tree of scopes, layers and weights, filtered and sorted. Immutable.
class LayerTree {
public:
    struct Node {
        enum class Kind { Scope, Layer, Weight, Apart };

        Kind kind = Kind::Scope;
        /// Below its parent.
        QString text;
        /// The whole name: of a scope, of a layer as activations know it, or of a tensor.
        QString name;
        /// Of a layer; its `inner` is left empty, as those are its children.
        Layer layer;
        /// What its row opens and charts: a weight itself, or a layer's largest.
        std::optional<std::size_t> tensor;
        ParameterCount count;
        int parent = -1;
        int row = 0;
        std::vector<int> children;
    };

    /// Throws if the spec's filter names nothing in the catalog.
    LayerTree(CatalogPointer catalog, const LayersSpec& spec, const Task& task = {});

    const Catalog& catalog() const { return *m_catalog; }
    const CatalogPointer& catalogPointer() const { return m_catalog; }
    const std::shared_ptr<const Graph>& graph() const { return m_graph; }
    const LayerTable& table() const { return m_table; }
    /// Present if the file has no parameters.
    const std::optional<Error>& whyNoModel() const { return m_whyNoModel; }
    /// Node 0 is the root.
    const Node& node(int index) const { return m_nodes[index]; }
    int size() const { return int(m_nodes.size()); }
    /// Of that kind and name; -1 if there is none.
    int find(Node::Kind kind, const QString& name) const;
    /// The nodes' texts.
    const NameSet& texts() const { return m_texts; }

    bool hasTypes() const { return m_hasTypes; }
    bool hasOutputShapes() const { return m_hasOutputShapes; }
    bool hasConnections() const { return m_hasConnections; }

    /// Of these nodes and all below them.
    ParameterCount subtotal(const std::vector<int>& nodes) const;
    /// The layers among these nodes and below them, in the tree's order.
    std::vector<Layer> layersOf(const std::vector<int>& nodes) const;

private:
    int add(int parent, Node node);
    int scopeFor(const QString& name, qsizetype& used);
    void addLayer(int parent, const Layer& layer, const QString& text, const QString& prefix);
    void addWeight(int parent, std::size_t weight, const QString& owner);
    void addApart(const QString& title, const std::vector<std::size_t>& tensors, const QString& filter);
    void finish(int index, const LayersSpec& spec, const Task& task);
    void sortChildren(Node& parent, const LayersSpec& spec);
    void collectWeights(int index, std::vector<std::size_t>& weights) const;

    CatalogPointer m_catalog;
    std::shared_ptr<const Graph> m_graph;
    LayerTable m_table;
    std::optional<Error> m_whyNoModel;
    std::vector<Node> m_nodes;
    QHash<std::pair<int, QString>, int> m_byName;
    NameSet m_texts;
    bool m_hasTypes = false;
    bool m_hasOutputShapes = false;
    bool m_hasConnections = false;
};

} // namespace tensorscope
