#include "readers/formats/tensorflow/wire/Variable.h"

#include "readers/formats/tensorflow/wire/TensorMessage.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope::tf {

void addVariable(Catalog& catalog, const QString& name, int dataType, const pb::TensorShape& shape,
                 const QString& path, const std::function<Tensor(DType, const Shape&)>& make)
{
    const auto described = attempt([&] {
        const Shape sizes = shapeFrom(shape);
        elementCount(sizes);
        return std::pair(requireDtype(dataType), sizes);
    });
    if (!described) {
        noteTensorProblem(catalog, name, described.error().naming(path));
        return;
    }
    const Tensor tensor = tensorOrUnreadable(catalog, name, described->first, described->second, [&] {
        return withErrorPath(path, [&] { return std::apply(make, *described); });
    });
    catalog.tensors.push_back({.name = name, .tensor = withTypeName(tensor, dataType)});
}

} // namespace tensorscope::tf
