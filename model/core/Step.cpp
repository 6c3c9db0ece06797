#include "model/core/Step.h"

#include "model/core/Numbers.h"
#include "model/core/Text.h"

namespace tensorscope {

QString stepText(std::optional<Step> step, StepUnit unit)
{
    if (!step)
        return {};
    return (unit == StepUnit::Epochs ? Text::tr("epoch %1") : Text::tr("step %1")).arg(groupedText(*step));
}

} // namespace tensorscope
