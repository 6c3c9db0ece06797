#include "readers/formats/huggingface/ModuleGraph.h"

#include "model/catalog/Adapter.h"

#include <QSet>

namespace tensorscope::huggingface {
namespace {

/// The modules around a value or a weight, innermost first: `a.b` and `a` for `a.b.c` and for `a.b:word`.
QStringList modulesAround(const QString& name)
{
    constexpr qsizetype longestPath = 1000;
    QStringList modules;
    for (qsizetype end = std::min(name.size(), longestPath); end-- > 0;) {
        if (name[end] == '.' || name[end] == ':')
            modules << name.first(end);
    }
    return modules;
}

/// The name of a part that lies beside the model, and that none of its values depends on. Else empty.
QString sidePartOf(const QString& weight)
{
    static const QRegularExpression part(
        R"(^((model\.)?(vision_tower|multi_modal_projector)|v_head|multiple_choice_head|decoder|.*\.mask_token)\b)");
    return part.match(weight).captured();
}

} // namespace

ModuleGraph::ModuleGraph(const Family& family, Weights& weights, const Adapter* adapter)
    : m_family(family)
    , m_weights(weights)
    , m_adapter(adapter)
{
}

Port ModuleGraph::addInput(const QString& name, Shape shape, DType dtype, std::optional<Port> otherwise)
{
    Node node{.name = name,
              .type = "Input",
              .kind = Node::Kind::Placeholder,
              .shape = std::move(shape),
              .dtype = dtype};
    if (otherwise)
        node.inputs = {*otherwise};
    if (m_transformer.input.isEmpty())
        m_transformer.input = name;
    return m_graph.add(std::move(node));
}

Port ModuleGraph::add(Step step, Compute compute)
{
    Node node{.name = step.name,
              .type = step.type,
              .inputs = step.inputs,
              .refusal = step.refusal,
              .shape = step.shape ? *step.shape : shapeOf(step.inputs.front()),
              .dtype = step.dtype,
              .attributes = std::move(step.attributes)};
    std::vector<Tensor> tensors;
    for (const Weight& weight : step.weights) {
        tensors.push_back(weight.tensor);
        if (weight.index)
            node.weights.push_back(*weight.index);
        if (node.refusal.isEmpty())
            node.refusal = weight.problem;
    }
    if (node.refusal.isEmpty()) {
        node.operation = [tensors, compute = std::move(compute)](inference::Operands operands) {
            for (const Tensor& tensor : tensors)
                operands.arrays.push_back(
                    cast(inference::Array::stored(tensor, operands.task), DType::Float32));
            return inference::Arrays{compute(operands)};
        };
    }
    return m_graph.add(std::move(node));
}

Port ModuleGraph::alias(Port value, const QStringList& names)
{
    for (const QString& name : names)
        m_aliases.emplace_back(name, value);
    return value;
}

void ModuleGraph::markBlock(const QString& module, const QString& attentionModule)
{
    m_transformer.blocks.push_back({module, attentionModule + ":attention_probs"});
}

void ModuleGraph::markLogits(Port logits, bool isCausal)
{
    m_transformer.logits = m_graph.nodes[logits.node].name;
    m_transformer.isCausal = isCausal;
}

void ModuleGraph::refuseAllButEmbeddings(const QString& reason)
{
    for (Node& node : m_graph.nodes) {
        // The only convolution embeds a picture's patches.
        if (node.operation && !node.name.isEmpty() && node.type != u"Embedding" && node.type != u"Conv2d") {
            node.operation = {};
            node.refusal = reason;
        }
    }
}

/// transformers would drop such a weight, but it is a sign of other arithmetic in the module that holds it.
void ModuleGraph::refuseUnusedWeights()
{
    // By any spelling, the family's own name of each module.
    QHash<QString, QString> modules;
    for (const Node& node : m_graph.nodes) {
        for (const QString& module : modulesAround(node.name + '.')) {
            if (modules.value(module) == module)
                break;
            for (const QString& spelling : m_family.spellingsOf(module))
                modules.insert(spelling, module);
        }
    }

    // The first such weight in each module. One that is in none counts against the heads, or in a bare model,
    // where it may be the body's, against everything.
    QHash<QString, QString> strangers;
    QStringList sideParts;
    for (const QString& weight : m_weights.unused()) {
        const QStringList around = modulesAround(weight);
        const auto known =
            std::ranges::find_if(around, [&](const QString& name) { return modules.contains(name); });
        const QString holder = known == around.end() ? QString() : modules[*known];
        if (const QString part = sidePartOf(weight); !part.isEmpty())
            sideParts << part;
        else if (!strangers.contains(holder))
            strangers.insert(holder, weight);
    }
    const auto reasonFor = [&](const QString& weight) {
        return Text::tr("the file also holds \"%1\", which a %2 model with this config.json does not use")
            .arg(weight, m_family.modelType);
    };
    const QString inBody = m_family.body + ".x";
    const bool isBare = m_weights.spelled(inBody) == u"x";
    for (Node& node : m_graph.nodes) {
        QStringList holders = modulesAround(node.name + '.');
        if (isBare || !holders.contains(m_family.body))
            holders << QString();
        const auto holder =
            std::ranges::find_if(holders, [&](const QString& name) { return strangers.contains(name); });
        if (holder != holders.end() && node.operation && !node.name.isEmpty()) {
            node.operation = {};
            node.refusal = reasonFor(strangers[*holder]);
        }
    }

    if (strangers.contains({}))
        sideParts << strangers[{}].section('.', 0, 0);
    sideParts.removeDuplicates();
    for (const QString& part : std::as_const(sideParts))
        m_graph.add(
            {.name = part, .type = "Module", .refusal = Text::tr("this part of the model is not run")});
}

void ModuleGraph::nameValues()
{
    for (std::size_t node = 0; node < m_graph.nodes.size(); ++node) {
        if (!m_graph.nodes[node].name.isEmpty())
            alias({node}, {m_graph.nodes[node].name});
    }
    for (const auto& [name, value] : m_aliases) {
        for (const QString& spelling : m_family.spellingsOf(name)) {
            m_graph.aliases.insert(spelling, value);
            if (m_adapter)
                m_graph.aliases.insert(Adapter::wrapper.toString() + spelling, value);
        }
    }

    QSet<QString> containers;
    for (Node& node : m_graph.nodes) {
        node.name = m_weights.spelled(node.name);
        m_graph.aliases.remove(node.name);
        for (const QString& module : modulesAround(node.name))
            containers.insert(module);
    }
    // A container's last step has its name, and lies inside it.
    for (Node& node : m_graph.nodes) {
        node.scope = containers.contains(node.name) ? node.name : modulesAround(node.name).value(0);
        node.scope.replace('.', '/');
    }

    for (Transformer::Block& block : m_transformer.blocks)
        block = {m_weights.spelled(block.output), m_weights.spelled(block.attention)};
    m_transformer.logits = m_weights.spelled(m_transformer.logits);
}

Graph ModuleGraph::finish()
{
    if (!m_weights.isAnyTaken())
        throw Error(Text::tr("none of the weights has a name that a %1 model gives").arg(m_family.modelType));
    refuseUnusedWeights();
    nameValues();
    m_graph.transformer = std::make_shared<const Transformer>(std::move(m_transformer));
    return std::move(m_graph);
}

} // namespace tensorscope::huggingface
