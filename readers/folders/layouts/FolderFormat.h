#pragma once

#include "readers/folders/walk/FoundFolder.h"

// The way in which one program lays out a training. Each is one function that returns a FolderFormat, and one
// line in FolderFormats.cpp. What none claims is left to the general rules.
namespace tensorscope {

struct ClaimedCheckpoint {
    /// Of a checkpoint in several files, any one.
    const FoundFile* file = nullptr;
    /// Checkpoints with the same are the steps of one part.
    QString part;
    Step step = 0;
    StepUnit unit = StepUnit::Iterations;
};

/// A null file, or one that is not yet a log or a checkpoint, is left out: a training may have only begun.
struct ClaimedRun {
    /// Empty for the folder's own run, to which the general rules may add. Any other is made unique.
    QString name;
    /// In the order in which they were written.
    std::vector<const FoundFile*> logs;
    Properties hparams;
    std::vector<ClaimedCheckpoint> checkpoints;
};

struct FolderClaim {
    std::vector<ClaimedRun> runs;
    /// Files that hold nothing which the runs lack. They are not read.
    std::vector<const FoundFile*> redundant;
    /// Whether the other logs and checkpoints in and under the folder are passed over, with a word to the
    /// user, rather than left to the general rules and to other folder formats.
    bool ownsSubtree = false;
};

struct FolderFormat {
    /// For users: "Hugging Face Trainer".
    QString name;
    /// Nothing if the folder is not this program's. It is asked of every folder, parents first, whenever
    /// files come or go, so it must decline by the listing alone. An Error that it throws is shown as a
    /// problem.
    std::function<std::optional<FolderClaim>(const FoundFolder&)> claim;
};

/// The first that claims a folder has it.
const std::vector<FolderFormat>& folderFormats();

} // namespace tensorscope
