#include "model/inference/Network.h"

#include "model/core/Names.h"
#include "model/core/Numbers.h"

#include <algorithm>

namespace tensorscope::inference {

const Array& Operands::operator[](std::size_t index) const
{
    if (index >= arrays.size())
        throw Error(Text::tr("it needs %1 inputs, but has %2").arg(index + 1).arg(arrays.size()));
    return arrays[index];
}

Port Network::add(Node node)
{
    nodes.push_back(std::move(node));
    return {nodes.size() - 1};
}

Port Network::find(const QString& name) const
{
    const auto indexOf = [this](const QString& wanted) {
        return wanted.isEmpty() ? nodes.size()
                                : std::size_t(std::ranges::find(nodes, wanted, &Node::name) - nodes.begin());
    };
    if (const std::size_t node = indexOf(name); node < nodes.size())
        return {node};

    const std::size_t node = indexOf(name.section(':', 0, -2));
    const std::optional<std::int64_t> output = parseInteger(name.section(':', -1));
    if (node < nodes.size() && output && *output >= 0)
        return {node, std::size_t(*output)};

    QStringList known;
    for (const Node& other : nodes) {
        if (!other.name.isEmpty())
            known << other.name;
    }
    throw unknownName(Text::tr("layer or node"), name, known);
}

Operation constant(Tensor tensor)
{
    return [tensor = std::move(tensor)](const Operands& operands) {
        return Arrays{Array::read(tensor, operands.task)};
    };
}

} // namespace tensorscope::inference
