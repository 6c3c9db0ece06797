#pragma once

#include "readers/folders/FolderListing.h"

// What lies beside the runs in a project, and is known by its name to be none: environments, source code,
// pictures. Each reason is for the user, and is empty where there is none.
namespace tensorscope {

QString reasonToPassFolder(const QString& name);
/// Going by what it holds.
QString reasonToPassContents(const FolderEntries& entries);

/// In lower case, without the dot.
QString extensionOf(const QString& name);
/// A picture, a sound or a film.
bool isMediaName(const QString& name);
/// Hidden files, media, source code and so on: not even worth opening.
bool isPlainlyNoRunFile(const QString& name);
/// `model.pt.part`, and the other names that files have while they are written or downloaded.
bool hasUnfinishedName(const QString& name);

} // namespace tensorscope
