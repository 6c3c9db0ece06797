#include "readers/formats/weights/UnreadableTensors.h"

#include "model/tensor/Sources.h"

namespace tensorscope {

void noteProblem(Catalog& catalog, const Error& problem)
{
    constexpr std::size_t mostProblems = 8;
    if (catalog.problems.size() > mostProblems || std::ranges::count(catalog.problems, problem) > 0)
        return;
    const Error more(Text::tr("more of its tensors cannot be read either"), problem.path(), problem.kind());
    catalog.problems.push_back(catalog.problems.size() < mostProblems ? problem : more);
}

void noteTensorProblem(Catalog& catalog, const QString& name, const Error& problem)
{
    if (problem.kind() == Error::Kind::Changed)
        throw Error(problem);
    const QString cause = Text::tr("\"%1\" cannot be read: %2").arg(name, problem.cause());
    noteProblem(catalog, name.isEmpty() ? problem : Error(cause, problem.path(), problem.kind()));
}

Tensor tensorOrUnreadable(Catalog& catalog, const QString& name, DType dtype, const Shape& shape,
                          const std::function<Tensor()>& make)
{
    Result<Tensor> tensor = attempt(make);
    if (tensor)
        return std::move(*tensor);
    noteTensorProblem(catalog, name, tensor.error());
    return unreadableTensor(dtype, shape, tensor.error());
}

} // namespace tensorscope
