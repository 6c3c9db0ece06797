#pragma once

#include "readers/containers/io/FileSystem.h"

// What lies beside the runs in a project, and is known by its name to be none: environments, source code,
// pictures. Each reason is for the user, and is empty where there is none.
namespace tensorscope {

QString reasonToPassFile(const QString& name);
QString reasonToPassFolder(const QString& name);
/// Going by what it holds.
QString reasonToPassContents(const FolderEntries& entries);

/// Whether a tracker's own reader stands for that subfolder of `folder`, or it holds only the tracker's
/// notes. There may be thousands of files in it that look like logs and matrices.
bool isTrackersOwn(const QString& folder, const FolderEntries& entries, const QString& subfolder);

/// A picture, a sound or a film.
bool isMediaName(const QString& name);
/// Hidden files, media, source code and so on: not even worth opening.
bool isPlainlyNoRunFile(const QString& name);

} // namespace tensorscope
