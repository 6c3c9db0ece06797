#pragma once

#include "readers/Format.h"

// Which files belong to one checkpoint or SavedModel.
namespace tensorscope::tf {

struct CheckpointFiles {
    /// What TensorFlow calls the checkpoint. In V2, and in sharded V1, it is no file.
    QString prefix;
    /// V1's tables, whether or not all exist. Empty for V2.
    QStringList tables;
};

/// The checkpoint that a table, an index, a data shard or a `.meta` is part of.
std::optional<CheckpointFiles> checkpointFilesOf(const Probe& probe);

/// The folder of the SavedModel that the file is part of; empty if there is none.
QString savedModelFolderOf(const Probe& probe);
/// `saved_model.pb` or `saved_model.pbtxt`; empty if the folder has neither.
QString savedModelFileIn(const QString& folder);

} // namespace tensorscope::tf
