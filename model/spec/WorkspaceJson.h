#pragma once

#include "model/spec/Workspace.h"

// The .tscope format, which docs/workspaces.md describes. Every version that was ever released must
// keep opening: a change that older files do not fit needs a new number, and a migration here.
namespace tensorscope {

inline constexpr int workspaceVersion = 2;

/// `file` is where the workspace lies; the sources' paths are relative to its folder. Both follow links on
/// the way to it, so they are for workers.
QByteArray workspaceToJson(const Workspace& workspace, const QString& file);
/// Throws for a file that is no workspace, is damaged, or is of a newer version.
Workspace workspaceFromJson(const QByteArray& json, const QString& file);

} // namespace tensorscope
