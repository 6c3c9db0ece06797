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

/// How a run's tables go with its event files, where a program writes both.
struct EventSpelling {
    /// What the events call the curve that a table calls `tag`. Without it, they call it the same.
    QString (*tagOf)(const QString& tag, const Log& events) = nullptr;
    /// The events hold all that is worth showing, but for the NaNs of a loss.
    bool lacksOnlyNan = false;

    bool operator==(const EventSpelling&) const = default;
};

/// A null file, or one that is not yet a log or a checkpoint, is left out: a training may have only begun. So
/// is one that an earlier claim has.
struct ClaimedRun {
    /// Empty for the folder's own run, to which the general rules may add. Any other is made unique.
    QString name;
    std::vector<const FoundFile*> logs;
    /// They win over those in its logs and side files.
    Properties hparams;
    std::vector<ClaimedCheckpoint> checkpoints;
    EventSpelling spelling;
    /// Where a tracker named the folder after one of its runs or models, that id.
    QString trackerId;
};

struct FolderClaim {
    std::vector<ClaimedRun> runs;
    /// Those whose run the general rules find, as if they lay in the folder.
    std::vector<ClaimedCheckpoint> checkpoints;
    /// Event files that sum up the run which has the folder's own logs. They add only the tags that it lacks.
    std::vector<const FoundFile*> summaries;
    /// The runs of these folders become the folder's own, unless two of them hold logs of the same kind.
    std::vector<const FoundFolder*> joined;
    /// For every run in and under the folder, after its own.
    std::shared_ptr<const Properties> settings;

    /// Files that hold nothing which the runs lack. They are not read.
    std::vector<const FoundFile*> redundant;
    std::vector<PassedOver> passedOver;
    std::vector<Error> problems;
    /// Whether the other logs and checkpoints in and under the folder are passed over, with a word to the
    /// user, rather than left to the general rules and to other folder formats.
    bool ownsSubtree = false;
};

struct FolderFormat {
    /// For users: "Hugging Face Trainer".
    QString name;
    /// Nothing if the folder is not this program's. It is asked of every folder, parents first, whenever
    /// files come or go, so it should go by what the walk found: names, headers and settings. An Error that
    /// it throws is shown as a problem.
    std::function<std::optional<FolderClaim>(const FoundFolder&)> claim;
};

FolderFormat gaussianSplattingFormat();
FolderFormat huggingFaceTrainerFormat();
FolderFormat hydraFormat();
FolderFormat lightningFormat();
FolderFormat mlflowFolderFormat();
FolderFormat mmcvFormat();
FolderFormat nerfstudioFormat();
FolderFormat neusFormat();
/// The tables that the projector's configuration lists, which are no runs of their own.
FolderFormat projectorFolderFormat();
FolderFormat rayTrialFormat();
FolderFormat sacredFormat();
/// The subfolders of `add_hparams`, and one that only holds an experiment's logs.
FolderFormat summaryWriterFormat();
FolderFormat wandbFolderFormat();

/// For a tracker's folder: its own log has the curves, so any other in or under it makes no run.
void setOtherLogsAside(const FoundFolder& folder, FolderClaim& claim);

/// Several may claim one folder, as when Trainer writes into Hydra's.
const std::vector<FolderFormat>& folderFormats();

} // namespace tensorscope
