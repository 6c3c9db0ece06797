#include "readers/tensorflow/graph/Nodes.h"

#include "model/core/Limits.h"
#include "readers/tensorflow/proto/graph.pb.h"
#include "readers/tensorflow/wire/Messages.h"
#include "readers/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {

const pb::AttrValue& attribute(const pb::NodeDef& node, std::string_view name)
{
    for (const pb::NodeDef::Attr& entry : node.attr()) {
        if (entry.key() == name)
            return entry.value();
    }
    return pb::AttrValue::default_instance();
}

bool hasAttribute(const pb::NodeDef& node, std::string_view name)
{
    return attribute(node, name).value_case() != pb::AttrValue::VALUE_NOT_SET;
}

Shape integersOf(const pb::NodeDef& node, std::string_view name)
{
    const auto& list = attribute(node, name).list().i();
    return {list.begin(), list.end()};
}

std::optional<Shape> smallConstant(const pb::NodeDef& node)
{
    const pb::TensorProto& message = attribute(node, "value").tensor();
    const std::optional<DType> dtype = dtypeOfCode(message.dtype());
    if (node.op() != "Const" || !dtype || !isInteger(*dtype) || dtype == DType::UInt64)
        return std::nullopt;
    const Result<Tensor> tensor = attempt([&] { return tensorFrom(message); });
    if (!tensor || tensor->size() > 2 * limits::rank)
        return std::nullopt;
    Shape integers;
    for (const long double value : tensor->readAll<long double>())
        integers.push_back(std::int64_t(value));
    return integers;
}

bool isVariable(const pb::NodeDef& node)
{
    return node.op() == "VariableV2" || node.op() == "Variable" || node.op() == "VarHandleOp";
}

Endpoint endpointOf(std::string_view input)
{
    const bool isControl = input.starts_with('^');
    const QString text = textOf(input.substr(isControl ? 1 : 0));
    const qsizetype colon = text.indexOf(':');
    if (colon < 0)
        return {text, 0, isControl};
    return {text.left(colon), std::max(text.section(':', -1).toInt(), 0), isControl};
}

std::vector<std::size_t> producersFirst(std::span<const std::vector<std::size_t>> producers)
{
    struct Visit {
        std::size_t node;
        std::size_t nextProducer = 0;
    };
    std::vector<std::size_t> order;
    std::vector<bool> isSeen(producers.size());
    std::vector<Visit> path;
    const auto enter = [&](std::size_t node) {
        if (!isSeen[node])
            path.push_back({node});
        isSeen[node] = true;
    };
    for (std::size_t root = 0; root < producers.size(); ++root) {
        enter(root);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.nextProducer < producers[visit.node].size()) {
                enter(producers[visit.node][visit.nextProducer++]);
            } else {
                order.push_back(visit.node);
                path.pop_back();
            }
        }
    }
    return order;
}

} // namespace tensorscope::tf
