#pragma once

#include "readers/containers/remote/RemoteStore.h"

namespace tensorscope::remote {

/// The files of `ssh://[user@]host[:port]`, by SFTP through the user's own ssh. `/~` is the home folder.
std::unique_ptr<RemoteStore> sftpStore(const QString& origin);

} // namespace tensorscope::remote
