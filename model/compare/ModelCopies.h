#pragma once

#include "model/catalog/Catalog.h"

// One file may hold a model twice: raw and averaged, or student and teacher.
namespace tensorscope {

/// The first few that lead to a tensor: `a.` and `a.b/` for `a.b/c`.
QStringList outerScopes(const QString& name, qsizetype most);

/// The scopes that hold the same names and shapes as one another, each with its separator: `model/`, `ema/`.
/// The model proper comes first. Empty if there are no such two.
QStringList modelCopiesIn(const Catalog& catalog);

/// `ema/` or `ema.` for `ema`. Throws, with the nearest names, if no tensor lies in it.
QString scopeNamed(const Catalog& catalog, const QString& name);

} // namespace tensorscope
