#include "readers/formats/tensorflow/ops/Operations.h"

namespace tensorscope::tf {
namespace {

const Kernels& allKernels()
{
    static const Kernels kernels = [] {
        Kernels all = arithmeticKernels();
        all.merge(layoutKernels());
        all.merge(layerKernels());
        return all;
    }();
    return kernels;
}

} // namespace

bool hasKernel(const QString& type)
{
    return allKernels().contains(type);
}

inference::Arrays outputsOf(const Op& op, const inference::Operands& inputs)
{
    ignoreDescriptiveAttributes(op.attributes);
    return allKernels().at(op.type)(op, inputs);
}

inference::Operation operationOf(const Op& op)
{
    if (!hasKernel(op.type))
        return {};
    return [op](const inference::Operands& inputs) {
        const Op tracked{op.name, op.type, op.attributes.tracked()};
        inference::Arrays outputs = outputsOf(tracked, inputs);
        tracked.attributes.requireAllConsumed();
        return outputs;
    };
}

void ignoreDescriptiveAttributes(const inference::Arguments& attributes)
{
    attributes.ignore("N T U TI Ta Taxis Tb Tblock_shape Tcrops Tdim Tidx Tindices Tlen Tmultiples Tpaddings "
                      "Tparams Tperm Tshape Index SrcT index_type");
    for (const QString& name : attributes.values().keys()) {
        if (name.startsWith('_'))
            attributes.value(name);
    }
}

Kernel single(std::function<inference::Array(const Op&, const inference::Operands&)> function,
              const char* ignored)
{
    return [function = std::move(function), ignored](const Op& op, const inference::Operands& in) {
        op.attributes.ignore(ignored);
        return inference::Arrays{function(op, in)};
    };
}

} // namespace tensorscope::tf
