#pragma once

#include "readers/containers/json/Json.h"

namespace tensorscope::testing {

/// Changed bytes would seldom leave a model's JSON whole. So these bytes are a list of edits: which value to
/// replace, and with what.
void applyEdits(Json& description, const QByteArray& edits);

} // namespace tensorscope::testing
