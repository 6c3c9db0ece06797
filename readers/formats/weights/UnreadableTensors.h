#pragma once

#include "model/catalog/Catalog.h"

namespace tensorscope {

/// Adds a problem, unless the same is there. After the first few, one more says that there are others.
void noteProblem(Catalog& catalog, const Error& problem);
/// The same, for a problem with one tensor.
void noteTensorProblem(Catalog& catalog, const QString& name, const Error& problem);

/// What `make` gives; or, if its values are missing, an unreadable tensor and a problem in `catalog`.
/// The trainer may be halfway through saving, and a short file should keep its whole tensors.
Tensor tensorOrUnreadable(Catalog& catalog, const QString& name, DType dtype, const Shape& shape,
                          const std::function<Tensor()>& make);

} // namespace tensorscope
