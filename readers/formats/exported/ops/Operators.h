#pragma once

#include "readers/formats/exported/ops/Call.h"

// ATen's operators, in terms of the evaluator's functions.
namespace tensorscope::exported {

/// `add` for `aten.add_.Tensor`. A target outside ATen stays as it is.
QString operatorNameOf(const QString& target);
/// It overwrites its first argument.
bool worksInPlace(const QString& target);
bool isKnownOperator(const QString& target);

/// Empty for an operator that is not supported. The operation throws if an argument is not.
inference::Operation operationOf(const Operator& definition);

} // namespace tensorscope::exported
