#include "readers/tensorflow/checkpoint/Variables.h"

#include "model/tensor/Sources.h"
#include "readers/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {

QString shardPath(const QString& stem, int shard, int count)
{
    return stem + QString::asprintf("-%05d-of-%05d", shard, count);
}

void addVariable(Catalog& catalog, const QString& name, int dataType, const pb::TensorShape& shape,
                 const QString& path, const std::function<Tensor(DType, const Shape&)>& make)
{
    constexpr std::size_t mostProblems = 100;
    const auto described = attempt([&] {
        const Shape sizes = shapeFrom(shape);
        elementCount(sizes);
        return std::pair(requireDtype(dataType), sizes);
    });
    if (!described) {
        if (catalog.problems.size() < mostProblems)
            catalog.problems.emplace_back(
                Text::tr("\"%1\" is left out: %2").arg(name, described.error().cause()), path);
        else if (catalog.problems.size() == mostProblems)
            catalog.problems.emplace_back(Text::tr("further tensors are left out too"), path);
        return;
    }

    Result<Tensor> tensor =
        attempt([&] { return blaming(path, [&] { return std::apply(make, *described); }); });
    if (!tensor) {
        const Error& cause = tensor.error();
        const Error error(Text::tr("\"%1\" cannot be read: %2").arg(name, cause.cause()), cause.path(),
                          cause.kind());
        if (catalog.problems.size() < mostProblems
            && std::ranges::count(catalog.problems, error.path(), &Error::path) == 0)
            catalog.problems.push_back(error);
        tensor = unreadableTensor(described->first, described->second, error);
    }
    catalog.tensors.push_back({.name = name, .tensor = withTypeName(*tensor, dataType)});
}

} // namespace tensorscope::tf
