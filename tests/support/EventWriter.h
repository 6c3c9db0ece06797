#pragma once

#include <QByteArray>
#include <QList>

#include <bit>
#include <cstdint>

/// Builds event files for tests: `events::fileHeader() + events::scalar("loss", 1, 0.5f) + …`.
namespace tensorscope::testing::events {

inline constexpr double startTime = 1'700'000'000;

// Protobuf's wire format.

template <class T>
QByteArray raw(T value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
QByteArray packed(const QList<T>& values)
{
    return {reinterpret_cast<const char*>(values.constData()), values.size() * qsizetype(sizeof(T))};
}

inline QByteArray varint(std::uint64_t value)
{
    QByteArray bytes;
    for (; value >= 0x80; value >>= 7)
        bytes += char(value | 0x80);
    return bytes + char(value);
}

inline QByteArray integerField(int number, std::int64_t value)
{
    return varint(number << 3) + varint(value);
}

inline QByteArray floatField(int number, float value)
{
    return varint(number << 3 | 5) + raw(value);
}

inline QByteArray doubleField(int number, double value)
{
    return varint(number << 3 | 1) + raw(value);
}

inline QByteArray field(int number, const QByteArray& body)
{
    return varint(number << 3 | 2) + varint(body.size()) + body;
}

// The layers of an event, from the outside in.

inline QByteArray maskedCrc(const QByteArray& bytes)
{
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc ^= std::uint8_t(byte);
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc >> 1) ^ ((crc & 1) * 0x82f63b78U);
    }
    return raw<std::uint32_t>(std::rotr(~crc, 15) + 0xa282ead8U);
}

inline QByteArray record(const QByteArray& payload)
{
    const QByteArray length = raw<std::uint64_t>(payload.size());
    return length + maskedCrc(length) + payload + maskedCrc(payload);
}

/// A record of one summary value. Steps are a second apart, unless a time is given.
inline QByteArray summary(const QByteArray& tag, std::int64_t step, const QByteArray& value,
                          double wallTime = 0)
{
    return record(doubleField(1, wallTime != 0 ? wallTime : startTime + double(step)) + integerField(2, step)
                  + field(5, field(1, field(1, tag) + value)));
}

inline QByteArray plugin(const QByteArray& name, const QByteArray& content = {})
{
    return field(9, field(1, field(1, name) + field(2, content)));
}

inline QByteArray shapeMessage(const QList<std::int64_t>& shape)
{
    QByteArray axes;
    for (const std::int64_t size : shape)
        axes += field(2, integerField(1, size));
    return axes;
}

/// `dataType` is TensorFlow's: 1 for float32, 7 for strings. `values` are fields of the TensorProto.
inline QByteArray tensorMessage(int dataType, const QList<std::int64_t>& shape, const QByteArray& values)
{
    return integerField(1, dataType) + field(2, shapeMessage(shape)) + values;
}

// Whole records.

inline QByteArray fileHeader()
{
    return record(doubleField(1, startTime) + field(3, "brain.Event:2"));
}

/// As PyTorch and TensorFlow 1 write it.
inline QByteArray scalar(const QByteArray& tag, std::int64_t step, float value, double wallTime = 0)
{
    return summary(tag, step, floatField(2, value), wallTime);
}

/// As TensorFlow 2 writes it.
inline QByteArray tensorScalar(const QByteArray& tag, std::int64_t step, float value)
{
    return summary(tag, step, field(8, tensorMessage(1, {}, field(4, raw(value)))) + plugin("scalars"));
}

/// There is one more edge than there are counts.
inline QByteArray histogram(const QByteArray& tag, std::int64_t step, const QList<double>& edges,
                            const QList<double>& counts)
{
    const QByteArray range = doubleField(1, edges.first()) + doubleField(2, edges.last());
    return summary(tag, step, field(5, range + field(6, packed(edges.mid(1))) + field(7, packed(counts))));
}

/// `encoded` is a PNG file.
inline QByteArray image(const QByteArray& tag, std::int64_t step, const QByteArray& encoded)
{
    return summary(tag, step, field(4, field(4, encoded)));
}

inline QByteArray text(const QByteArray& tag, std::int64_t step, const QByteArray& words)
{
    return summary(tag, step, field(8, tensorMessage(7, {}, field(8, words))) + plugin("text"));
}

inline QByteArray tensor(const QByteArray& tag, std::int64_t step, const QList<std::int64_t>& shape,
                         const QList<float>& values)
{
    return summary(tag, step, field(8, tensorMessage(1, shape, field(4, packed(values)))));
}

inline QByteArray hparam(const QByteArray& name, double value)
{
    const QByteArray content = field(3, field(1, field(1, name) + field(2, doubleField(2, value))));
    return summary("_hparams_/session_start_info", 0, plugin("hparams", content));
}

} // namespace tensorscope::testing::events
