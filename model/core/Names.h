#pragma once

#include "model/core/Error.h"

#include <QStringList>

namespace tensorscope {

/// Orders runs of digits by their value, so that `layer2` comes before `layer10`, in any locale.
struct NaturalOrder {
    bool operator()(const QString& left, const QString& right) const;
};

/// Whether `name` is `pattern` itself or fits it as a glob, in which `*` and `?` also match `/`.
bool matchesPattern(const QString& name, const QString& pattern);
/// No patterns at all match every name.
bool matchesAnyPattern(const QString& name, const QStringList& patterns);
/// What a filter box accepts: every word of `filter` occurs in `name`, in any case, or fits it as a glob.
bool matchesFilter(const QString& name, const QString& filter);

/// "there is no <what> "x"; the nearest are …", for a name that is not among `known`.
Error unknownName(const QString& what, const QString& name, const QStringList& known);
/// Throws unknownName() for the first pattern that matches none of `known`.
void requireMatches(const QString& what, const QStringList& patterns, const QStringList& known);

} // namespace tensorscope
