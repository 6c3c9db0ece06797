#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"
#include "readers/containers/io/ProtobufParse.h"

#include <string_view>

// Protobuf's parsers, with the bounds that untrusted files need.
namespace tensorscope::tf {

inline std::string_view viewOf(const QByteArray& bytes)
{
    return {bytes.constData(), std::size_t(bytes.size())};
}

inline QString toText(std::string_view bytes)
{
    return QString::fromUtf8(bytes.data(), std::ssize(bytes));
}

/// Throws, saying that `what` is damaged.
void parse(std::string_view bytes, google::protobuf::Message& message, const QString& what);

/// Parses a message of any size without reading its bulk: unknown fields are passed over, and a tensor's
/// long values become `left_in_file`, counted from the start of `bytes`.
void parseOutline(const ByteRange& bytes, google::protobuf::Message& message, const QString& what,
                  const Task& task);

/// Protobuf's text format. Unknown fields are passed over.
void parseText(const ByteRange& bytes, google::protobuf::Message& message, const QString& what);

} // namespace tensorscope::tf
