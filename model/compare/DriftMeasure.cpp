#include "model/compare/DriftMeasure.h"

#include "model/core/Text.h"

namespace tensorscope {

QStringList driftMeasureNames()
{
    return {"rel_l2", "norm", "rms", "max_abs", "zeros", "kurtosis", "stable_rank", "adam_update"};
}

QStringList driftMeasureTexts()
{
    return {Text::tr("relative change"), Text::tr("norm"),           Text::tr("RMS"),
            Text::tr("largest value"),   Text::tr("share of zeros"), Text::tr("kurtosis"),
            Text::tr("stable rank"),     Text::tr("Adam's update")};
}

QStringList driftRoleNames()
{
    return {"weights", "buffers", "activations", "gradients", "optimizer", "model", "all"};
}

QStringList driftRoleTexts()
{
    return {Text::tr("weights"),   Text::tr("buffers"),         Text::tr("activations"),
            Text::tr("gradients"), Text::tr("optimizer state"), Text::tr("all but optimizer"),
            Text::tr("all")};
}

bool isAmong(DriftRole role, DriftRole chosen)
{
    return role == chosen || chosen == DriftRole::All
        || (chosen == DriftRole::Model && role != DriftRole::Optimizer);
}

} // namespace tensorscope
