#pragma once

#include "model/architectures/Architectures.h"

#include <QSet>

namespace tensorscope {

/// What a page may offer for a checkpoint, before anything is run.
struct ModelAbilities {
    /// It has parameters or a graph, unlike a dump or an optimizer's state.
    bool isModel = false;
    bool canRun = false;
    /// Present unless it runs as it is, without a confirmed architecture.
    std::optional<RunAdvice> advice;
    bool takesText = false;
    bool predictsTokens = false;
    /// The values to choose from, the one that is shown at first, and every name that has a value.
    QStringList layers;
    QString firstLayer;
    QSet<QString> names;

    bool needsConfirming() const { return !canRun && advice && advice->fitting; }
    /// What a click on that layer or module shows: an attention module's maps, else its output. Empty for a
    /// name that has no value.
    QString valueFor(const QString& name) const;
};

/// It makes the graph, and reads no weights.
ModelAbilities abilitiesOf(const CatalogPointer& catalog, Architecture confirmed, const Task& task);

} // namespace tensorscope
