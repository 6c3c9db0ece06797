#include "model/layers/LayerTree.h"

#include "model/core/Limits.h"

namespace tensorscope {
namespace {

using NodeKind = LayerTree::Node::Kind;

bool layerFitsWords(const Catalog& catalog, const Layer& layer, const QString& words)
{
    if (words.isEmpty() || matchesFilter(layer.name, words))
        return true;
    QStringList facts{layer.name, layer.type};
    for (const Shape& shape : layer.outputShapes)
        facts << shapeText(shape);
    for (const std::size_t weight : layer.weights) {
        const TensorEntry& entry = catalog.tensors[weight];
        facts << entry.name << entry.label << entry.tensor.storedType() << shapeText(entry.tensor.shape());
    }
    const auto fits = [&](const Layer& inner) { return layerFitsWords(catalog, inner, words); };
    return matchesFilter(facts.join(' '), words) || std::ranges::any_of(layer.inner, fits);
}

} // namespace

LayerTree::LayerTree(CatalogPointer catalog, const LayersSpec& spec, const Task& task)
    : m_catalog(std::move(catalog))
    , m_graph(m_catalog->graph(task))
    , m_table(layerTable(*m_catalog, spec.filter, task))
    , m_whyNoModel(tensorscope::whyNoModel(*m_catalog))
    , m_nodes(1)
{
    m_hasConnections =
        std::ranges::any_of(m_table.rows, [](const Layer& row) { return !row.inputs.isEmpty(); });
    for (const Layer& layer : m_table.rows) {
        task.throwIfStopped();
        m_hasTypes |= !layer.type.isEmpty();
        m_hasOutputShapes |= !layer.outputShapes.empty();
        if (!layerFitsWords(*m_catalog, layer, spec.find))
            continue;
        // Connected layers keep the order in which they run, which scopes would break up.
        qsizetype used = 0;
        const int scope = m_hasConnections ? 0 : scopeFor(layer.name, used);
        addLayer(scope, layer, layer.name.sliced(used), {});
    }
    addApart(Text::tr("Optimizer state"), m_table.optimizerState, spec.find);
    addApart(Text::tr("Other tensors"), m_table.others, spec.find);
    finish(0, spec, task);

    QStringList texts;
    std::ranges::transform(m_nodes, std::back_inserter(texts), &Node::text);
    m_texts = NameSet(texts);
}

int LayerTree::add(int parent, Node node)
{
    const int index = size();
    m_byName.insert({int(node.kind), node.name}, index);
    node.parent = parent;
    m_nodes.push_back(std::move(node));
    m_nodes[parent].children.push_back(index);
    return index;
}

int LayerTree::find(NodeKind kind, const QString& name) const
{
    return m_byName.value({int(kind), name}, -1);
}

/// The innermost scope of a name, made if need be. `used` becomes the length of its part of the name.
int LayerTree::scopeFor(const QString& name, qsizetype& used)
{
    int scope = 0;
    int depth = 0;
    for (qsizetype end = 1; end + 1 < name.size() && depth < limits::nesting; ++end) {
        if (name[end] != '/' && name[end] != '.')
            continue;
        const QString path = name.left(end);
        const int known = find(NodeKind::Scope, path);
        scope = known >= 0 ? known : add(scope, {NodeKind::Scope, path.sliced(used), path});
        used = end + 1;
        ++depth;
    }
    return scope;
}

void LayerTree::addLayer(int parent, const Layer& layer, const QString& text, const QString& prefix)
{
    Node node{NodeKind::Layer,
              text,
              prefix + layer.name,
              {layer.name, layer.type, layer.outputShapes, layer.inputs, layer.weights}};
    const auto sizeOf = [this](std::size_t weight) { return m_catalog->tensors[weight].tensor.size(); };
    if (!layer.weights.empty())
        node.tensor = std::ranges::max(layer.weights, {}, sizeOf);
    const int index = add(parent, std::move(node));

    for (const Layer& inner : layer.inner)
        addLayer(index, inner, inner.name, prefix + layer.name + '/');
    const auto isNamedAfterLayer = [&](const QString& name) { return name == layer.name || name.isEmpty(); };
    const bool isItsOwnWeight =
        layer.weights.size() == 1 && isNamedAfterLayer(m_catalog->tensors[layer.weights.front()].name);
    if (layer.inner.empty() && !isItsOwnWeight) {
        for (const std::size_t weight : layer.weights)
            addWeight(index, weight, layer.name);
    }
}

void LayerTree::addWeight(int parent, std::size_t weight, const QString& owner)
{
    const TensorEntry& entry = m_catalog->tensors[weight];
    QString text = entry.label.isEmpty() ? entry.name : entry.label;
    const qsizetype start = std::max(text.lastIndexOf(owner + '/'), text.lastIndexOf(owner + '.'));
    if (!owner.isEmpty() && start >= 0)
        text = text.sliced(start + owner.size() + 1);
    add(parent, {.kind = NodeKind::Weight,
                 .text = text,
                 .name = entry.name,
                 .layer = {.weights = {weight}},
                 .tensor = weight});
}

void LayerTree::addApart(const QString& title, const std::vector<std::size_t>& tensors, const QString& filter)
{
    int group = -1;
    for (const std::size_t weight : tensors) {
        const TensorEntry& entry = m_catalog->tensors[weight];
        if (!matchesFilter(entry.name + ' ' + entry.label, filter))
            continue;
        if (group < 0)
            group = add(0, {NodeKind::Apart, title, title});
        addWeight(group, weight, {});
    }
}

void LayerTree::finish(int index, const LayersSpec& spec, const Task& task)
{
    task.throwIfStopped();
    Node& self = m_nodes[index];
    for (int& child : self.children) {
        // A scope with one child says nothing that the child's name cannot.
        const qsizetype start = m_nodes[child].name.size() - m_nodes[child].text.size();
        while (m_nodes[child].kind == NodeKind::Scope && m_nodes[child].children.size() == 1) {
            m_byName.remove({int(NodeKind::Scope), m_nodes[child].name});
            child = m_nodes[child].children.front();
            m_nodes[child].text = m_nodes[child].name.sliced(start);
            m_nodes[child].parent = index;
        }
        finish(child, spec, task);
    }
    self.count = subtotal({index});
    sortChildren(self, spec);
    for (int row = 0; row < std::ssize(self.children); ++row)
        m_nodes[self.children[row]].row = row;
}

void LayerTree::sortChildren(Node& parent, const LayersSpec& spec)
{
    const auto isLess = [&](const Node& left, const Node& right) {
        const auto shapeOf = [this](const Node& node) {
            return node.tensor ? m_catalog->tensors[*node.tensor].tensor.shape() : Shape();
        };
        const auto typeOf = [this](const Node& node) {
            return node.tensor ? m_catalog->tensors[*node.tensor].tensor.storedType() : QString();
        };
        switch (spec.order) {
        case LayerOrder::Name:
            return NaturalOrder()(left.text, right.text);
        case LayerOrder::Type:
            return left.layer.type < right.layer.type;
        case LayerOrder::OutputShape:
            return left.layer.outputShapes < right.layer.outputShapes;
        case LayerOrder::WeightShape:
            return shapeOf(left) < shapeOf(right);
        case LayerOrder::Dtype:
            return typeOf(left) < typeOf(right);
        case LayerOrder::Parameters:
            return left.count.total() + left.count.uncounted < right.count.total() + right.count.uncounted;
        case LayerOrder::Size:
            return left.count.bytes < right.count.bytes;
        case LayerOrder::File:
            break;
        }
        return false;
    };
    std::ranges::stable_sort(parent.children, [&](int left, int right) {
        const bool isLeftApart = m_nodes[left].kind == NodeKind::Apart;
        if (isLeftApart != (m_nodes[right].kind == NodeKind::Apart))
            return !isLeftApart;
        return spec.isDescending ? isLess(m_nodes[right], m_nodes[left])
                                 : isLess(m_nodes[left], m_nodes[right]);
    });
}

void LayerTree::collectWeights(int index, std::vector<std::size_t>& weights) const
{
    const Node& self = m_nodes[index];
    if (self.kind == NodeKind::Layer || self.kind == NodeKind::Weight) {
        weights.insert(weights.end(), self.layer.weights.begin(), self.layer.weights.end());
        return;
    }
    for (const int child : self.children)
        collectWeights(child, weights);
}

ParameterCount LayerTree::subtotal(const std::vector<int>& nodes) const
{
    std::vector<std::size_t> weights;
    for (const int index : nodes)
        collectWeights(index, weights);
    return countParameters(*m_catalog, weights);
}

std::vector<Layer> LayerTree::layersOf(const std::vector<int>& nodes) const
{
    std::vector<bool> isChosen(m_nodes.size());
    for (const int index : nodes)
        isChosen[index] = true;

    std::vector<Layer> layers;
    const std::function<void(int, bool)> visit = [&](int index, bool isInsideChosen) {
        const Node& self = m_nodes[index];
        const bool isTaken = isInsideChosen || isChosen[index];
        if (isTaken && (self.kind == NodeKind::Layer || self.kind == NodeKind::Weight)) {
            layers.push_back(self.layer);
            layers.back().name = self.name;
            return;
        }
        for (const int child : self.children)
            visit(child, isTaken);
    };
    visit(0, false);
    return layers;
}

} // namespace tensorscope
