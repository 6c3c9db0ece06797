#pragma once

#include "readers/Format.h"

// Which files belong to one checkpoint or SavedModel.
namespace tensorscope::tf {

struct CheckpointFiles {
    /// What TensorFlow calls the checkpoint. In V2, and in sharded V1, it is no file.
    Location prefix;
    /// V1's tables, whether or not all exist. Empty for V2.
    std::vector<Location> tables;
};

/// The checkpoint that a table, an index, a data shard or a `.meta` is part of.
std::optional<CheckpointFiles> checkpointFilesOf(const Probe& probe);

/// The folder of the SavedModel that the file is part of.
std::optional<Location> savedModelFolderOf(const Probe& probe);
/// `saved_model.pb` or `saved_model.pbtxt`.
std::optional<Location> savedModelFileIn(const Location& folder);

} // namespace tensorscope::tf
