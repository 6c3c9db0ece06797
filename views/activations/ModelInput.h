#pragma once

#include "model/activations/ActivationSpec.h"
#include "model/compare/Side.h"
#include "views/common/ViewContext.h"

// How pages give their models an input, and how commands name those models.
namespace tensorscope {

/// Changes the one input that the models of these sources are run on. Their chosen layers stay.
void editInput(Session& session, const QStringList& sources, const std::function<void(ModelInput&)>& change);

/// Without the dot.
QStringList pictureSuffixes();
bool isPictureFile(const QString& path);
/// If the file is an array or a picture, makes it their input.
bool takeModelInput(Session& session, const QStringList& sources, const QString& path);

/// Turns to that page, on that layer's output for the input already chosen.
void showActivations(Workspace& workspace, const TensorAddress& part, const QString& layer,
                     const QString& page);

/// The flags that find the side's checkpoint in its source, such as `--step=3`, each name after `prefix`.
QStringList checkpointFlags(const Snapshot& snapshot, const Side& side, const QString& prefix = {});
/// The words after `tensorscope` that show the same of that model. None for a source that has no path.
QStringList activationsCommand(const Snapshot& snapshot, const Side& model, const ActivationSpec& spec);

} // namespace tensorscope
