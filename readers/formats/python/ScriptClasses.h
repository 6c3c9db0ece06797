#pragma once

#include <QSet>
#include <QString>

#include <functional>
#include <optional>

namespace tensorscope {

class ZipArchive;

/// What the source of a TorchScript class says of its attributes.
struct ScriptClass {
    QSet<QString> parameters;
    /// Old versions do not list them.
    std::optional<QSet<QString>> buffers = QSet<QString>();
};

/// Gives the class with a name such as `__torch__.torch.nn.modules.linear.Linear`, if its source is there.
using ScriptClassLookup = std::function<std::optional<ScriptClass>(const QString& type)>;

/// The classes under `folder`, which ends in `code/`. The archive must outlive the lookup.
ScriptClassLookup scriptClasses(const ZipArchive& archive, const QString& folder);

} // namespace tensorscope
