#pragma once

#include "model/run/Source.h"
#include "readers/folders/files/SavedFile.h"

#include <set>

namespace tensorscope {

/// A part, before it is known which run it belongs to.
struct PlacedPart : Part {
    /// The folder that it counts as lying in: the one above `checkpoint-500/`, or above `conv0/step_1.npy`.
    QString home;
    /// Of its files, to tell it from a part with the same stem.
    QString extension;
    bool hasStepFolders = false;
};

struct Grouping {
    std::vector<PlacedPart> parts;
    std::vector<PassedOver> passedOver;
    /// Those of pickles such as `args.pkl`, by their folder.
    std::multimap<QString, std::shared_ptr<const Properties>> settings;
};

/// Joins numbered files into parts. `logFolders` hold logs, and so are runs whatever their names are.
/// A few files are scanned, where only that tells their step or their kind.
Grouping groupIntoParts(const std::vector<SavedFile>& files, const QString& root,
                        const std::set<QString>& logFolders, const Task& task);

/// Whether any of `folders` is `folder` or lies under it.
bool holdsAnyOf(const QString& folder, const std::set<QString>& folders);

} // namespace tensorscope
