#pragma once

#include "model/spec/Workspace.h"

// A workspace may come from anyone, so it connects only where the user has saved or allowed it.
namespace tensorscope {

/// Lets a workspace connect if it is trusted with just these remote paths. Otherwise it gives the servers
/// that the user must be asked about.
QStringList admitIfTrusted(const QString& path, const Workspace& workspace);
/// Lets it connect in this process.
void admitWorkspace(const Workspace& workspace);
/// Remembers that it may, for as long as its remote paths stay the same.
void trustWorkspace(const QString& path, const Workspace& workspace);

/// For a command, which cannot ask.
Error untrustedWorkspace(const QString& path, const QStringList& servers);
Field connectFlag(bool& isAllowed);

} // namespace tensorscope
