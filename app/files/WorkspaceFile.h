#pragma once

#include "model/spec/Workspace.h"

// These touch the file, so they are for workers and commands.
namespace tensorscope {

bool isWorkspacePath(const QString& path);
/// Also checks every page's spec, so that nothing in the result can fail later. Errors name the file.
/// Keys that nothing reads are no error, as a later release may have written them, but go to `unknown`.
Workspace readWorkspace(const QString& path, std::vector<Error>* unknown = nullptr);
/// It will not replace a workspace of a newer version.
void writeWorkspace(const QString& path, const Workspace& workspace, const Snapshot& open);

} // namespace tensorscope
