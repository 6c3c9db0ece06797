#pragma once

#include "readers/folders/files/FoundFile.h"

namespace tensorscope {

/// A checkpoint, model or dump that has not been given its step yet: one file, or one set of them.
struct SavedFile {
    /// The file, or the name of the set.
    QString path;
    /// Where it counts as lying, from the opened folder.
    QString folder;
    const Format* format = nullptr;
    /// It is a folder that is one checkpoint.
    bool isFolder = false;
    std::shared_ptr<const Lazy<Catalog>> contents;
    /// Of its files. While they stay the same, so does `contents`.
    std::vector<FileStamp> stamps;
    Clock::time_point changedAt;

    Checkpoint checkpoint(std::optional<Step> step = {}, StepUnit unit = StepUnit::Iterations) const;
};

/// `members` share a set name. If they are as they were for `earlier`, its scan is kept.
SavedFile savedFileOf(const std::vector<const FoundFile*>& members, const SavedFile* earlier);

/// Going by a part's name and format, and by its catalog where that is at hand.
Part::Kind partKind(const QString& name, const Format& format, const Catalog* catalog = nullptr);

} // namespace tensorscope
