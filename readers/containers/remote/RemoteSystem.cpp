#include "readers/containers/remote/RemoteSystem.h"

#include "model/core/Paths.h"
#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/BlockCache.h"
#include "readers/containers/remote/RecentAnswers.h"

#include <QScopeGuard>

namespace tensorscope::remote {
namespace {

using namespace std::chrono_literals;

/// After an outage, every call fails at once for a while, which doubles with each outage in a row.
class OutagePause {
public:
    void throwWhileItLasts() const
    {
        const std::scoped_lock lock(m_mutex);
        if (lasts())
            throw Error(*m_outage);
    }

    void begin(const Outage& outage)
    {
        const std::scoped_lock lock(m_mutex);
        if (lasts())
            return;
        m_length = m_outage ? std::min(2 * m_length, 16s) : 1s;
        m_outage = outage;
        m_since = Clock::now();
        m_retries = retryCount();
    }

    void end()
    {
        const std::scoped_lock lock(m_mutex);
        if (!lasts())
            m_outage.reset();
    }

private:
    using Clock = std::chrono::steady_clock;

    bool lasts() const
    {
        return m_outage && m_retries == retryCount()
            && (m_outage->needsUser || Clock::now() < m_since + m_length);
    }

    mutable std::mutex m_mutex;
    std::optional<Outage> m_outage;
    Clock::time_point m_since;
    std::chrono::seconds m_length = 1s;
    int m_retries = 0;
};

class RemoteSystem : public FileSystem, public std::enable_shared_from_this<RemoteSystem> {
public:
    RemoteSystem(QString origin, std::unique_ptr<RemoteStore> store)
        : m_origin(std::move(origin))
        , m_store(std::move(store))
    {
    }

    std::optional<FileStamp> status(const QString& path) const override
    {
        const QString place = placeOf(path);
        if (place.isEmpty())
            return std::nullopt;
        if (const auto known = m_answers.stamp(place))
            return *known;
        const bool isLikelyFolder = m_answers.wasFolder(place);
        return m_answers.note(place, ask(path, [&] { return m_store->status(place, isLikelyFolder); }));
    }

    void list(const QString& path, const std::function<void(FolderEntry)>& add) const override
    {
        const QString place = placeOf(path);
        if (place.isEmpty())
            throw systemError(path, ENOENT);
        std::shared_ptr<const Listing> listing = m_answers.listing(place);
        if (!listing) {
            listing = std::make_shared<Listing>(ask(path, [&] { return m_store->list(place); }));
            m_answers.note(place, listing);
        }
        for (const auto& [name, item] : listing->items.asKeyValueRange())
            add({name, item.kind, item.isLink});
        if (listing->problem)
            throw listing->problem->naming(path);
    }

    std::shared_ptr<const OpenFile> open(const QString& path) const override
    {
        const std::optional<FileStamp> stamp = status(path);
        if (!stamp)
            throw systemError(path, ENOENT);
        if (stamp->isFolder)
            throw Error(Text::tr("it is not a regular file"), path);
        return cachedFile(m_origin + placeOf(path), *stamp, std::make_unique<File>(shared_from_this(), path));
    }

    QString resolved(const QString& path) const override
    {
        const QString place = placeOf(path);
        if (place.isEmpty() || m_answers.isResolved(place))
            return path;
        // If the server cannot tell, whatever is asked of it next will say why.
        const Result<QString> real =
            attempt([&] { return ask(path, [&] { return m_store->resolved(place); }); });
        if (!real)
            return path;
        m_answers.noteResolved(*real);
        return m_origin + *real;
    }

    void lookAgain(const QString& folder) const override { m_answers.forgetUnder(placeOf(folder)); }

private:
    class File : public RemoteFile {
    public:
        File(std::shared_ptr<const RemoteSystem> system, QString path)
            : m_system(std::move(system))
            , m_path(std::move(path))
            , m_place(m_system->placeOf(m_path))
            , m_file(m_system->m_store->open(m_place))
        {
        }

        Piece fetch(std::int64_t offset, std::int64_t count, const FileStamp& expected) override
        {
            auto changed = qScopeGuard([this] { m_system->m_answers.forget(m_place); });
            Piece piece = m_system->ask(m_path, [&] { return m_file->fetch(offset, count, expected); });
            if (RecentAnswers::isSameVersion(piece.stamp, expected)) {
                piece.stamp = expected;
                changed.dismiss();
            }
            return piece;
        }

    private:
        std::shared_ptr<const RemoteSystem> m_system;
        QString m_path;
        QString m_place;
        std::unique_ptr<RemoteFile> m_file;
    };

    /// The path as the store knows it; empty if it is not on this server.
    QString placeOf(const QString& path) const
    {
        const QString whole = path.startsWith('/') ? m_origin + path : path;
        if (originOf(whole) != m_origin || whole.contains(QChar(0)))
            return {};
        return cleanPath(whole).sliced(m_origin.size());
    }

    template <class Question>
    std::invoke_result_t<Question> ask(const QString& path, const Question& question) const
    {
        return withErrorPath(path, [&] {
            if (!isAdmittedOrigin(m_origin))
                throw Error(Text::tr("no connection is made to a server that you have not opened yourself"));
            m_pause.throwWhileItLasts();
            try {
                auto answer = question();
                m_pause.end();
                return answer;
            } catch (const Outage& outage) {
                m_pause.begin(outage);
                m_answers.forgetUnder("/");
                throw;
            }
        });
    }

    const QString m_origin;
    const std::unique_ptr<RemoteStore> m_store;
    mutable RecentAnswers m_answers;
    mutable OutagePause m_pause;
};

} // namespace

std::shared_ptr<const FileSystem> remoteSystem(const QString& origin, std::unique_ptr<RemoteStore> store)
{
    return std::make_shared<RemoteSystem>(origin, std::move(store));
}

} // namespace tensorscope::remote
