#pragma once

#include "model/compare/CompareSpec.h"

// From a pair on the Compare page to the spectrum of its change.
namespace tensorscope {

/// Whether it is a pair of matrices which the Tensor page, having no rules for names, would pair too.
bool hasSpectrumOfChange(const Snapshot& snapshot, const Workspace& workspace, const ComparedPair& pair);
/// Turns to the Tensor page.
void showSpectrumOfChange(Workspace& workspace, const Snapshot& snapshot, const ComparedPair& pair);

} // namespace tensorscope
