#pragma once

#include <QStringList>

namespace tensorscope::remote {

/// The words that start SFTP to `ssh://[user@]host[:port]`. Throws unless the user and the host are plain
/// names: ssh would take a dash for an option, and may hand both to a shell in a `ProxyCommand`.
QStringList sshCommand(const QString& origin);

/// The hosts that an ssh config and the files that it includes name, without the patterns.
QStringList configuredHosts(const QString& configPath);

} // namespace tensorscope::remote
