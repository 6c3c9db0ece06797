#include "readers/formats/keras/hdf5/Protocol.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace tensorscope::hdf5 {
namespace {

struct MessageHeader {
    Message::Kind kind;
    std::int64_t size;
};

Error connectionLost()
{
    return Error(Text::tr("the file is damaged: the HDF5 library crashed or hung on it"));
}

void sendFully(int socket, const void* bytes, std::int64_t count)
{
    for (std::int64_t done = 0; done < count;) {
        const ssize_t sent =
            ::send(socket, static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            throw connectionLost();
        done += std::max<ssize_t>(sent, 0);
    }
}

void receiveFully(int socket, void* bytes, std::int64_t count, const Task* task)
{
    constexpr int stopCheckMilliseconds = 20;
    for (std::int64_t done = 0; done < count;) {
        if (task) {
            task->throwIfStopped();
            if (pollfd waiting{socket, POLLIN, 0}; ::poll(&waiting, 1, stopCheckMilliseconds) <= 0)
                continue;
        }
        const ssize_t got = ::recv(socket, static_cast<char*>(bytes) + done, count - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            throw connectionLost();
        done += std::max<ssize_t>(got, 0);
    }
}

} // namespace

// QList's own operators find these by their arguments, which they would not in the unnamed namespace.
static QDataStream& operator<<(QDataStream& stream, const Dataset& dataset)
{
    return stream << dataset.path << dataset.column << dataset.dtype << dataset.isBigEndian
                  << QList<qint64>(dataset.shape.begin(), dataset.shape.end()) << dataset.address
                  << dataset.offset << dataset.obstacle << dataset.isCutOff;
}

static QDataStream& operator>>(QDataStream& stream, Dataset& dataset)
{
    QList<qint64> shape;
    stream >> dataset.path >> dataset.column >> dataset.dtype >> dataset.isBigEndian >> shape
        >> dataset.address >> dataset.offset >> dataset.obstacle >> dataset.isCutOff;
    dataset.shape.assign(shape.begin(), shape.end());
    return stream;
}

static QDataStream& operator<<(QDataStream& stream, const Selection& selection)
{
    stream << selection.dataset << qint64(selection.regions.size());
    for (const Region& region : selection.regions) {
        for (const AxisRange& range : region)
            stream << qint64(range.start) << qint64(range.count) << qint64(range.step);
    }
    return stream;
}

static QDataStream& operator>>(QDataStream& stream, Selection& selection)
{
    const auto number = [&] {
        qint64 value = 0;
        stream >> value;
        return value;
    };
    stream >> selection.dataset;
    selection.regions.assign(number(), Region(selection.dataset.shape.size()));
    for (Region& region : selection.regions) {
        for (AxisRange& range : region)
            range = {number(), number(), number()};
    }
    return stream;
}

QDataStream& operator<<(QDataStream& stream, const ObjectListing& listing)
{
    return stream << listing.datasets << listing.groups << listing.datasetAttributes << listing.references
                  << listing.omissions << listing.isCutOff;
}

QDataStream& operator>>(QDataStream& stream, ObjectListing& listing)
{
    return stream >> listing.datasets >> listing.groups >> listing.datasetAttributes >> listing.references
        >> listing.omissions >> listing.isCutOff;
}

QDataStream& operator<<(QDataStream& stream, const Request& request)
{
    return stream << request.kind << request.selections << request.answerBytes;
}

QDataStream& operator>>(QDataStream& stream, Request& request)
{
    return stream >> request.kind >> request.selections >> request.answerBytes;
}

void sendMessage(int socket, const Message& message)
{
    const MessageHeader header{message.kind, message.body.size()};
    sendFully(socket, &header, sizeof header);
    sendFully(socket, message.body.constData(), header.size);
}

Message receiveMessage(int socket, const Task* task)
{
    MessageHeader header{};
    receiveFully(socket, &header, sizeof header, task);
    Message message{header.kind, QByteArray(header.size, Qt::Uninitialized)};
    receiveFully(socket, message.body.data(), header.size, task);
    return message;
}

} // namespace tensorscope::hdf5
