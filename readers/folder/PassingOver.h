#pragma once

#include "readers/folder/FolderListing.h"

// What lies beside the runs in a project, and is not read: data sets, environments, source code.
// Each reason is for the user, and is empty where there is none.
namespace tensorscope {

/// Going by its name. A folder called `data` is glanced into first, in case it holds runs.
QString reasonToPassFolder(const QString& path);
/// Going by what it holds.
QString reasonToPassContents(const FolderListing& listing);
/// Whether so many of the entries are samples that the rest need not be listed.
bool isPlainlyDataSet(const FolderListing& listing);
/// Whether it holds several pictures, sounds or the like, and nothing else but their labels.
bool holdsOnlySamples(const FolderListing& listing);

/// Hidden files, pictures, source code and so on: not even worth opening.
bool isPlainlyNoRunFile(const QString& name);
/// `model.pt.part`, and the other names that files have while they are written or downloaded.
bool hasUnfinishedName(const QString& name);

} // namespace tensorscope
