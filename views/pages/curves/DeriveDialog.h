#pragma once

#include "views/pages/curves/PageState.h"

namespace tensorscope {

/// Asks for the formula of a curve that is derived from `tag`, or with `isEditing`, for another one for
/// `tag`.
void askForDerivation(PageState& state, QWidget& page, const QString& tag, bool isEditing);
/// Gives the reason if it stays, as another derived curve needs it.
Result<void> removeDerivation(PageState& state, const QString& tag);

} // namespace tensorscope
