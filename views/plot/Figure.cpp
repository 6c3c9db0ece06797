#include "views/plot/Figure.h"

#include "model/core/Text.h"

namespace tensorscope {

Axis stepAxis(Interval range, StepUnit unit)
{
    return {ValueScale(range), TickFormat::Steps,
            unit == StepUnit::Epochs ? Text::tr("epoch") : Text::tr("step"), true};
}

} // namespace tensorscope
