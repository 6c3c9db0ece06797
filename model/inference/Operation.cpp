#include "model/inference/Operation.h"

namespace tensorscope::inference {

const Array& Operands::operator[](std::size_t index) const
{
    if (index >= arrays.size())
        throw Error(Text::tr("it needs %1 inputs, but has %2").arg(index + 1).arg(arrays.size()));
    return arrays[index];
}

Operation constant(Tensor tensor)
{
    return [tensor = std::move(tensor)](const Operands& operands) {
        return Arrays{Array::stored(tensor, operands.task)};
    };
}

} // namespace tensorscope::inference
