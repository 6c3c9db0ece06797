#pragma once

#include "support/EventWriter.h"

#include <QMap>

/// Builds .wandb files for tests: `records::file({records::run("id", "name"), records::row(0, {{"loss",
/// "0.5"}})})`.
namespace tensorscope::testing::records {

/// Values as JSON, by their keys.
using Items = QMap<QByteArray, QByteArray>;

inline QByteArray items(int number, const Items& values)
{
    QByteArray message;
    for (const QByteArray& key : values.keys())
        message += events::field(number, events::field(1, key) + events::field(16, values[key]));
    return message;
}

inline QByteArray run(const QByteArray& id, const QByteArray& name, const Items& config = {})
{
    return events::field(17,
                         events::field(1, id) + events::field(8, name) + events::field(4, items(1, config)));
}

inline QByteArray row(int step, Items values)
{
    values["_step"] = QByteArray::number(step);
    return events::field(2, items(1, values));
}

inline QByteArray fragment(char type, const QByteArray& data)
{
    std::uint32_t crc = ~0U;
    for (const char byte : type + data) {
        crc ^= std::uint8_t(byte);
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320U);
    }
    return events::raw(~crc) + events::raw(std::uint16_t(data.size())) + type + data;
}

inline QByteArray file(const QByteArrayList& messages)
{
    constexpr qsizetype block = 32768;
    QByteArray bytes(":W&B\xe1\xbe\0", 7);
    for (QByteArray rest : messages) {
        for (bool isFirst = true, isLast = false; !isLast; isFirst = false) {
            if (const qsizetype room = block - bytes.size() % block; room < 7)
                bytes += QByteArray(room, '\0');
            const QByteArray piece = rest.left(block - bytes.size() % block - 7);
            rest.remove(0, piece.size());
            isLast = rest.isEmpty();
            bytes += fragment(isFirst ? (isLast ? '\1' : '\2') : (isLast ? '\4' : '\3'), piece);
        }
    }
    return bytes;
}

} // namespace tensorscope::testing::records
