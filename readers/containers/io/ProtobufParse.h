#pragma once

#include <string_view>

namespace google::protobuf {
class Message;
} // namespace google::protobuf

namespace tensorscope {

/// Protobuf's parser, with the bounds that untrusted files need. False if the bytes are no such message.
/// Throws if they are past the limit on parts: two bytes on the wire can ask for a hundred in memory.
[[nodiscard]] bool tryParse(std::string_view bytes, google::protobuf::Message& message);

} // namespace tensorscope
