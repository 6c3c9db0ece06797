#pragma once

#include "model/spec/Workspace.h"

// The files that a model's settings name, under `input` and after a `feed`'s `=`. Each is an absolute path,
// or the name of an open source.
namespace tensorscope {

/// The settings with each of those files replaced.
Settings withInputFiles(Settings settings, const std::function<QString(const QString&)>& replacement);
QStringList inputFilesOf(const Settings& settings);

/// A feed's scalar, truth value, or vector between commas. Throws for anything else.
Tensor feedNumbers(const QString& text);

/// What must be read for `Snapshot::inputs`, without repeats.
std::vector<SourceSpec> inputSpecs(const Workspace& workspace);

/// Older workspaces have one input for all models, in the Tensor page's spec, and its file is a source. This
/// gives it to each model, and closes that source unless something else shows it.
void moveInputToModels(Workspace& workspace);

} // namespace tensorscope
