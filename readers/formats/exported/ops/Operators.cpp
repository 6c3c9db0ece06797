#include "readers/formats/exported/ops/Operators.h"

namespace tensorscope::exported {
namespace {

using namespace inference;

const Kernels& allOperators()
{
    static const Kernels kernels = [] {
        Kernels all;
        for (const auto family :
             {activationOperators, arithmeticOperators, creationOperators, indexOperators, layerOperators,
              layoutOperators, recurrentOperators, reductionOperators, sizeOperators, spatialOperators})
            all.merge(family());
        return all;
    }();
    return kernels;
}

/// Empty for a target outside ATen.
QString atenNameOf(const QString& target)
{
    return target.startsWith(u"aten.") ? target.section('.', 1, 1) : QString();
}

/// `x &= y` and its like.
bool isAugmentedAssignment(const QString& name)
{
    return name.startsWith(u"__i") && name.endsWith(u"__");
}

/// The export records what each operator gave, so PyTorch's rules for mixed types need no copy here, and
/// sizes that it took to be fixed are checked.
Array asRecorded(const Array& result, const Operator& definition)
{
    if (definition.shape && !shapesAgree(result.shape(), *definition.shape)) {
        throw Error(Text::tr("it gives the shape %1 for this input, but was exported for %2")
                        .arg(shapeText(result.shape()), shapeText(*definition.shape)));
    }
    return definition.dtype && !definition.movesOnly ? cast(result, *definition.dtype) : result;
}

} // namespace

QString operatorNameOf(const QString& target)
{
    QString name = atenNameOf(target);
    if (isAugmentedAssignment(name))
        return name.remove(2, 1);
    if (worksInPlace(target))
        return name.chopped(1);
    return name.isEmpty() ? target : name;
}

bool worksInPlace(const QString& target)
{
    const QString name = atenNameOf(target);
    return isAugmentedAssignment(name) || (name.endsWith('_') && !name.endsWith(u"__"));
}

bool isKnownOperator(const QString& target)
{
    return allOperators().contains(operatorNameOf(target));
}

Operation operationOf(const Operator& definition)
{
    const auto kernel = allOperators().find(operatorNameOf(definition.target));
    if (kernel == allOperators().end())
        return {};
    return [definition, kernel](const Operands& operands) {
        const Call call(definition, operands);
        // Where and how a result lies in memory.
        call.ignore("device memory_format non_blocking pin_memory");
        call.ignoreIf("layout", "strided");
        Arrays outputs = kernel->second(call);
        call.requireAllConsumed();
        if (!outputs.empty())
            outputs.front() = asRecorded(outputs.front(), definition);
        return outputs;
    };
}

} // namespace tensorscope::exported
