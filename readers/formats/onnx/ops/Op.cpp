#include "readers/formats/onnx/ops/Op.h"

#include "model/graph/Evaluation.h"
#include "readers/formats/onnx/ops/Foresight.h"

#include <QStringTokenizer>

namespace tensorscope::onnx {
namespace {

Error absentInput(std::size_t index)
{
    return Error(Text::tr("its input %1 is missing").arg(index + 1));
}

bool takesSequences(const Op& op)
{
    return !op.bodies.empty() || op.type == u"Identity" || op.type.contains(u"Sequence");
}

} // namespace

Call::Call(const Op& called, const inference::Operands& operands, bool isForesight)
    : op(called)
    , attributes(called.attributes.tracked())
    , task(operands.task)
    , isAhead(isForesight)
{
    std::size_t next = 0;
    for (const bool isGiven : op.isGiven) {
        m_inputs.push_back(isGiven ? &operands[next++] : nullptr);
        if (isGiven && m_inputs.back()->isSequence() && !takesSequences(op))
            throw Error(Text::tr("its input %1 is a sequence, not a tensor").arg(m_inputs.size()));
    }
    m_captured = std::span(operands.arrays).subspan(next);
}

const Array& Call::operator[](std::size_t index) const
{
    if (index >= m_inputs.size() || !m_inputs[index])
        throw absentInput(index);
    return *m_inputs[index];
}

std::optional<Array> Call::optional(std::size_t index) const
{
    return index < m_inputs.size() && m_inputs[index] ? std::optional(*m_inputs[index]) : std::nullopt;
}

Arrays Call::inputs() const
{
    Arrays given;
    for (const Array* input : m_inputs) {
        if (input)
            given.push_back(*input);
    }
    return given;
}

std::optional<Array> Call::setting(std::size_t index, const QString& name, std::int64_t since,
                                   DType dtype) const
{
    if (op.opset >= since)
        return optional(index);
    if (optional(index))
        throw Error(Text::tr("in opset %1, \"%2\" is an attribute and not an input").arg(op.opset).arg(name));
    if (!attributes.has(name))
        return std::nullopt;
    return inference::arrayOf(attributes.value(name), dtype);
}

Array Call::requiredSetting(std::size_t index, const QString& name, std::int64_t since, DType dtype) const
{
    if (std::optional<Array> given = setting(index, name, since, dtype))
        return *std::move(given);
    throw Error(Text::tr("its \"%1\" is missing").arg(name));
}

DType Call::typeOf(std::size_t index) const
{
    const DType computed = (*this)[index].dtype();
    return op.narrowTypes[index].value_or(computed);
}

Arrays Call::runBody(std::size_t index, const Arrays& values) const
{
    if (index >= op.bodies.size())
        throw Error(Text::tr("its graph is missing"));
    const Body& body = *op.bodies[index];
    if (values.size() != body.inputs.size())
        throw Error(Text::tr("its graph takes %1 inputs, not %2").arg(body.inputs.size()).arg(values.size()));

    inference::FedValues fed;
    for (std::size_t input = 0; input < values.size(); ++input)
        fed[body.inputs[input]] = values[input];
    for (std::size_t value = 0; value < body.captured.size(); ++value)
        fed[body.captured[value]] = m_captured[index].items().at(value);
    if (isAhead)
        return outputsAhead(body, fed, task);
    return inference::evaluate(body.graph, body.outputs, fed, task).items();
}

const Kernel* kernelOf(const QString& type)
{
    static const Kernels kernels = [] {
        Kernels all;
        for (const auto family :
             {arithmeticOps, attentionOps, controlOps, indexOps, layoutOps, normalizationOps, quantizedOps,
              recurrentOps, reductionOps, resizeOps, runtimeOps, typeOps, windowOps})
            all.merge(family());
        return all;
    }();
    const auto found = kernels.find(type);
    return found == kernels.end() ? nullptr : &found->second;
}

const Kernel* functionKernel()
{
    static const Kernel kernel = [](const Call& call) { return call.runBody(0, call.inputs()); };
    return &kernel;
}

Arrays outputsOf(const Op& op, const inference::Operands& operands, bool isAhead)
{
    const Call call(op, operands, isAhead);
    // A hint for Caffe2's memory planning, in the first opsets.
    call.attributes.value("consumed_inputs");
    Arrays outputs = (*op.kernel)(call);
    call.attributes.requireAllConsumed();
    if (outputs.size() > op.outputCount)
        outputs.resize(op.outputCount);
    return outputs;
}

Array resultOf(const QString& type, const inference::Arguments& attributes,
               const inference::Operands& operands)
{
    const Op op{.type = type,
                .kernel = kernelOf(type),
                .opset = newestOpset,
                .attributes = attributes,
                .isGiven = std::vector<bool>(operands.size(), true)};
    return outputsOf(op, operands).front();
}

Kernel single(std::function<Array(const Call&)> function)
{
    return [function = std::move(function)](const Call& call) { return Arrays{function(call)}; };
}

bool isOneOf(const QString& word, const char* words)
{
    for (const QLatin1StringView other : qTokenize(QLatin1StringView(words), u' ')) {
        if (word == other)
            return true;
    }
    return false;
}

} // namespace tensorscope::onnx
