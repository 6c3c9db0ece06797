#include "readers/containers/remote/sftp/SftpStore.h"

#include "model/core/Numbers.h"
#include "model/core/Paths.h"
#include "readers/containers/remote/sftp/SftpSession.h"
#include "readers/containers/remote/sftp/SshCommand.h"

namespace tensorscope::remote {
namespace sftp {
namespace {

using SessionPointer = std::shared_ptr<Session>;

QByteArray pathField(const QString& path)
{
    // A relative path starts from the home folder.
    return string(pathToSystem(isAtOrUnder(path, "/~") ? '.' + path.sliced(2) : path));
}

/// An open file or folder of one session.
class Handle {
public:
    Handle(SessionPointer session, Request opening, const QByteArray& fields)
        : m_session(std::move(session))
        , m_field(string(m_session->open(opening, fields)))
    {
    }

    ~Handle() { m_session->send(Request::Close, m_field); }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    const SessionPointer& session() const { return m_session; }
    Session::Answer send(Request request, const QByteArray& fields = {}) const
    {
        return m_session->send(request, m_field + fields);
    }

private:
    SessionPointer m_session;
    QByteArray m_field;
};

/// A server takes the requests on one handle in order, so all of these are sent before any is answered.
RemoteFile::Piece readRange(const Handle& file, std::int64_t offset, std::int64_t count)
{
    // What every server must allow.
    constexpr std::int64_t requestBytes = 32 << 10;
    std::vector<Session::Answer> answers;
    for (std::int64_t start = 0; start < count; start += requestBytes) {
        const auto length = std::uint32_t(std::min(requestBytes, count - start));
        answers.push_back(file.send(Request::Read, number64(offset + start) + number32(length)));
    }
    Session::Answer status = file.send(Request::FileStatus);

    RemoteFile::Piece piece;
    piece.bytes.reserve(count);
    for (Session::Answer& answer : answers) {
        const Reply reply = Session::await(std::move(answer));
        const QByteArray data = reply.isEnd() ? QByteArray() : reply.data();
        piece.bytes += data.left(std::min<std::int64_t>(requestBytes, count - piece.bytes.size()));
        if (data.size() < requestBytes)
            break;
    }
    piece.stamp = Session::await(std::move(status)).attributes().stamp.value_or(FileStamp());
    return piece;
}

/// Entries come a hundred at a time, so ever more are asked for at once.
void readEntries(const Handle& folder, Listing& listing)
{
    constexpr int mostAtOnce = 64;
    for (int atOnce = 4;; atOnce = std::min(4 * atOnce, mostAtOnce)) {
        std::vector<Session::Answer> answers(atOnce);
        std::ranges::generate(answers, [&] { return folder.send(Request::ReadFolder); });
        const qsizetype before = listing.items.size();
        for (Session::Answer& answer : answers) {
            const Reply reply = Session::await(std::move(answer));
            if (reply.isEnd())
                return;
            for (const auto& [name, found] : reply.names()) {
                if (!name.isEmpty() && name != "." && name != ".." && !name.contains('/')
                    && !name.contains('\0'))
                    listing.items.insert(pathFromSystem(name), {found.kind, found.isLink, found.stamp});
            }
        }
        if (listing.items.size() > mostListedEntries
            || (listing.items.size() == before && atOnce == mostAtOnce)) {
            listing.problem = Error(Text::tr("its listing does not end within the limit of %1 entries")
                                        .arg(groupedText(mostListedEntries)));
            return;
        }
    }
}

/// A listing describes links, and not their targets.
void followLinks(Session& session, const QString& folder, Listing& listing)
{
    std::vector<std::pair<Listing::Item*, Session::Answer>> links;
    for (auto item = listing.items.begin(); item != listing.items.end(); ++item) {
        if (item->isLink)
            links.emplace_back(&*item,
                               session.send(Request::PathStatus, pathField(childPath(folder, item.key()))));
    }
    for (auto& [item, answer] : links) {
        const Reply reply = Session::await(std::move(answer));
        // One that cannot be followed is listed as a file, so that looking at it names the fault.
        const Attributes target =
            attempt([&] { return reply.attributes(); })
                .value_or(Attributes{reply.isNoSuchFile() ? FolderEntry::Kind::BrokenLink
                                                          : FolderEntry::Kind::File});
        *item = {target.kind, true, target.stamp};
    }
}

class Store : public RemoteStore {
public:
    explicit Store(QString origin)
        : m_origin(std::move(origin))
    {
    }

    Status status(const QString& path, bool /*isLikelyFolder*/) override
    {
        const Reply reply = ask(Request::PathStatus, path);
        return reply.isNoSuchFile() ? Status() : Status{reply.attributes().stamp};
    }

    Listing list(const QString& path) override
    {
        return withSession([&](const SessionPointer& session) {
            Listing listing;
            readEntries(Handle(session, Request::OpenFolder, pathField(path)), listing);
            followLinks(*session, path, listing);
            return listing;
        });
    }

    std::unique_ptr<RemoteFile> open(const QString& path) override
    {
        return std::make_unique<File>(*this, path);
    }

    QString resolved(const QString& path) override
    {
        const auto names = ask(Request::RealPath, path).names();
        return names.empty() || !names[0].first.startsWith('/') ? path : pathFromSystem(names[0].first);
    }

private:
    class File : public RemoteFile {
    public:
        File(Store& store, QString path)
            : m_store(store)
            , m_path(std::move(path))
        {
        }

        Piece fetch(std::int64_t offset, std::int64_t count, const FileStamp& /*expected*/) override
        {
            return m_store.withSession([&](const SessionPointer& session) {
                const std::shared_ptr<const Handle> handle = handleIn(session);
                Piece whole;
                // A server may give less than was asked for, even before the end.
                for (bool goesOn = true; goesOn;) {
                    const Piece part =
                        readRange(*handle, offset + whole.bytes.size(), count - whole.bytes.size());
                    whole.bytes += part.bytes;
                    whole.stamp = part.stamp;
                    goesOn = !part.bytes.isEmpty() && whole.bytes.size() < count;
                }
                return whole;
            });
        }

    private:
        std::shared_ptr<const Handle> handleIn(const SessionPointer& session)
        {
            constexpr std::uint32_t forReading = 1;
            if (const std::scoped_lock lock(m_mutex); m_handle && m_handle->session() == session)
                return m_handle;
            auto handle = std::make_shared<const Handle>(
                session, Request::Open, pathField(m_path) + number32(forReading) + number32(0));
            const std::scoped_lock lock(m_mutex);
            return m_handle = handle;
        }

        Store& m_store;
        const QString m_path;
        std::mutex m_mutex;
        std::shared_ptr<const Handle> m_handle;
    };

    Reply ask(Request request, const QString& path)
    {
        return withSession([&](const SessionPointer& session) {
            return Session::await(session->send(request, pathField(path)));
        });
    }

    /// If a connection that worked is lost, `work` is done again on a new one, once.
    template <class Work>
    std::invoke_result_t<Work, SessionPointer> withSession(const Work& work)
    {
        const SessionPointer first = liveSession();
        try {
            return work(first);
        } catch (const Outage&) {
            if (!first->hasLoggedIn())
                throw;
        }
        return work(liveSession());
    }

    SessionPointer liveSession()
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_session || m_session->hasEnded())
            m_session = std::make_shared<Session>(sshCommand(m_origin));
        return m_session;
    }

    const QString m_origin;
    std::mutex m_mutex;
    SessionPointer m_session;
};

} // namespace
} // namespace sftp

std::unique_ptr<RemoteStore> sftpStore(const QString& origin)
{
    return std::make_unique<sftp::Store>(origin);
}

} // namespace tensorscope::remote
