#include "readers/containers/remote/Remotes.h"

#include "readers/containers/remote/RemoteSystem.h"
#include "readers/containers/remote/http/S3Store.h"
#include "readers/containers/remote/http/WebStore.h"
#include "readers/containers/remote/sftp/SftpStore.h"

namespace tensorscope {

std::shared_ptr<const FileSystem> fileSystemOf(const QString& path)
{
    const QString origin = originOf(path);
    if (origin.isEmpty())
        return localDisk();

    static std::mutex mutex;
    static std::map<QString, std::shared_ptr<const FileSystem>> systems;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const FileSystem>& system = systems[origin];
    if (!system) {
        const auto storeAt = origin.startsWith(u"ssh") ? remote::sftpStore
                           : origin.startsWith(u"s3")  ? remote::s3Store
                                                       : remote::webStore;
        system = remote::remoteSystem(origin, storeAt(origin));
    }
    return system;
}

Location locationOf(const QString& typed)
{
    const QString path = meantPath(typed);
    return isRemotePath(path) ? Location(path, fileSystemOf(path)) : Location(typed);
}

} // namespace tensorscope
