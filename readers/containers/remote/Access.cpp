#include "readers/containers/remote/Access.h"

#include "model/core/Error.h"
#include "model/core/Paths.h"

#include <QSet>

#include <mutex>

namespace tensorscope::remote {
namespace {

struct Admitted {
    std::mutex mutex;
    QSet<QString> origins;
    QHash<QString, QString> queries;
    QStringList askingVariables;
    std::atomic<int> retries = 0;
};

Admitted& admitted()
{
    static Admitted all;
    return all;
}

} // namespace

QString admit(const QString& typed)
{
    const bool isWeb = originOf(typed).startsWith(u"http");
    const QString address = isWeb ? typed.section('#', 0, 0) : typed;
    QString bare = isWeb ? address.section('?', 0, 0) : address;
    if (!bare.contains(':'))
        return bare;
    const QString path = meantPath(bare);
    const QString origin = originOf(path);
    if (origin.isEmpty())
        return bare;
    const QString user = origin.section("://", 1).section('@', 0, -2);
    if (origin.contains('@') && (user.contains(':') || !origin.startsWith(u"ssh")))
        throw Error(Text::tr("an address must not hold credentials, which would be shown and saved with it; "
                             "use ssh's keys, ~/.netrc or ~/.aws"));

    retryNow();
    Admitted& all = admitted();
    const std::scoped_lock lock(all.mutex);
    all.origins << origin;
    QString& query = all.queries[path];
    if (address.size() > bare.size())
        query = address.sliced(bare.size() + 1);
    return bare;
}

bool isAdmittedOrigin(const QString& origin)
{
    const std::scoped_lock lock(admitted().mutex);
    return admitted().origins.contains(origin);
}

bool isAdmittedPath(const QString& path)
{
    const std::scoped_lock lock(admitted().mutex);
    return admitted().queries.contains(path);
}

QString queryOf(const QString& path)
{
    const std::scoped_lock lock(admitted().mutex);
    return admitted().queries.value(path);
}

void retryNow()
{
    ++admitted().retries;
}

int retryCount()
{
    return admitted().retries;
}

void askThrough(const QString& program, const QStringList& variables)
{
    const std::scoped_lock lock(admitted().mutex);
    admitted().askingVariables =
        variables + QStringList{"SSH_ASKPASS=" + program, "SSH_ASKPASS_REQUIRE=force"};
}

QStringList askingVariables()
{
    const std::scoped_lock lock(admitted().mutex);
    return admitted().askingVariables;
}

} // namespace tensorscope::remote
