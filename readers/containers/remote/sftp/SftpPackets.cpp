#include "readers/containers/remote/sftp/SftpPackets.h"

#include "readers/containers/io/ByteCursor.h"

#include <QtEndian>

#include <sys/stat.h>

namespace tensorscope::remote::sftp {
namespace {

enum class ReplyType : std::uint8_t { Version = 2, Status = 101, Handle, Data, Names, Attributes };
enum class StatusCode : std::uint8_t { End = 1, NoSuchFile, PermissionDenied };

template <class T>
QByteArray bigEndianBytes(T value)
{
    QByteArray bytes(sizeof value, Qt::Uninitialized);
    qToBigEndian(value, bytes.data());
    return bytes;
}

QByteArray readString(ByteCursor& cursor)
{
    return cursor.take(cursor.readBigEndian<std::uint32_t>());
}

Attributes readAttributes(ByteCursor& cursor)
{
    constexpr std::uint32_t hasSize = 1;
    constexpr std::uint32_t hasOwners = 2;
    constexpr std::uint32_t hasMode = 4;
    constexpr std::uint32_t hasTimes = 8;
    constexpr std::uint32_t hasExtensions = 0x80000000;
    const auto flags = cursor.readBigEndian<std::uint32_t>();
    const auto next = [&](std::uint32_t flag) {
        return flags & flag ? cursor.readBigEndian<std::uint32_t>() : 0;
    };

    const auto size = flags & hasSize ? cursor.readBigEndian<std::int64_t>() : 0;
    cursor.skip(flags & hasOwners ? 8 : 0);
    const std::uint32_t mode = next(hasMode);
    cursor.skip(flags & hasTimes ? 4 : 0);
    const std::int64_t modified = next(hasTimes);
    for (std::uint64_t strings = 2 * std::uint64_t(next(hasExtensions)); strings > 0; --strings)
        readString(cursor);

    if ((!S_ISREG(mode) && !S_ISDIR(mode)) || size < 0)
        return {.isLink = S_ISLNK(mode)};
    return {.kind = S_ISDIR(mode) ? FolderEntry::Kind::Folder : FolderEntry::Kind::File,
            .stamp = FileStamp{
                .size = size, .modifiedNanoseconds = modified * 1'000'000'000, .isFolder = S_ISDIR(mode)}};
}

bool hasStatus(const Reply& reply, StatusCode code)
{
    return ReplyType(reply.type) == ReplyType::Status
        && reply.fields.startsWith(number32(std::uint32_t(code)));
}

template <class Read>
auto readReply(const Reply& reply, ReplyType expected, const Read& read)
{
    if (reply.isNoSuchFile())
        throw systemError({}, ENOENT);
    if (hasStatus(reply, StatusCode::PermissionDenied))
        throw systemError({}, EACCES);
    if (ReplyType(reply.type) == ReplyType::Status)
        throw systemError({}, EIO);
    ByteCursor cursor{ByteRange(reply.fields)};
    auto value = attempt([&] { return read(cursor); });
    if (ReplyType(reply.type) != expected || !value)
        throw Error(Text::tr("the server's answer is not SFTP as it was asked for"), {}, Error::Kind::Io);
    return std::move(*value);
}

} // namespace

QByteArray number32(std::uint32_t value)
{
    return bigEndianBytes<quint32>(value);
}

QByteArray number64(std::uint64_t value)
{
    return bigEndianBytes<quint64>(value);
}

QByteArray string(const QByteArray& bytes)
{
    return number32(std::uint32_t(bytes.size())) + bytes;
}

QByteArray packet(Request request, std::uint32_t number, const QByteArray& fields)
{
    return string(char(request) + number32(number) + fields);
}

bool Reply::isVersion() const
{
    return ReplyType(type) == ReplyType::Version;
}

bool Reply::isEnd() const
{
    return hasStatus(*this, StatusCode::End);
}

bool Reply::isNoSuchFile() const
{
    return hasStatus(*this, StatusCode::NoSuchFile);
}

QByteArray Reply::handle() const
{
    return readReply(*this, ReplyType::Handle, readString);
}

QByteArray Reply::data() const
{
    return readReply(*this, ReplyType::Data, readString);
}

Attributes Reply::attributes() const
{
    return readReply(*this, ReplyType::Attributes, readAttributes);
}

std::vector<std::pair<QByteArray, Attributes>> Reply::names() const
{
    return readReply(*this, ReplyType::Names, [](ByteCursor& cursor) {
        std::vector<std::pair<QByteArray, Attributes>> all;
        for (auto count = cursor.readBigEndian<std::uint32_t>(); count > 0; --count) {
            const QByteArray name = readString(cursor);
            readString(cursor); // The line that `ls -l` would print.
            all.emplace_back(name, readAttributes(cursor));
        }
        return all;
    });
}

std::vector<Reply> takeReplies(QByteArray& received)
{
    constexpr qsizetype lengthBytes = 4;
    constexpr qsizetype headBytes = 5;
    std::vector<Reply> replies;
    qsizetype start = 0;
    while (received.size() - start >= lengthBytes) {
        const char* const head = received.constData() + start + lengthBytes;
        const qsizetype length = qFromBigEndian<quint32>(head - lengthBytes);
        if (length < headBytes || length > 4 * limits::mebibyte)
            throw Error(
                Text::tr("the server's answer is not SFTP; a login script that prints text does that"));
        if (received.size() - start - lengthBytes < length)
            break;
        replies.push_back({std::uint8_t(*head), qFromBigEndian<quint32>(head + 1),
                           QByteArray(head + headBytes, length - headBytes)});
        start += lengthBytes + length;
    }
    received.remove(0, start);
    return replies;
}

} // namespace tensorscope::remote::sftp
