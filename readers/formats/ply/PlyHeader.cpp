#include "readers/formats/ply/PlyHeader.h"

#include "model/core/Numbers.h"
#include "readers/Format.h"

#include <QSet>

namespace tensorscope {
namespace {

std::optional<DType> plyType(const QString& word)
{
    using enum DType;
    static const QHash<QString, DType> types{
        {"char", Int8},     {"int8", Int8},       {"uchar", UInt8},    {"uint8", UInt8},
        {"short", Int16},   {"int16", Int16},     {"ushort", UInt16},  {"uint16", UInt16},
        {"int", Int32},     {"int32", Int32},     {"uint", UInt32},    {"uint32", UInt32},
        {"float", Float32}, {"float32", Float32}, {"double", Float64}, {"float64", Float64}};
    return types.contains(word) ? std::optional(types[word]) : std::nullopt;
}

/// `property TYPE NAME`, or `property list LENGTH_TYPE TYPE NAME`
std::optional<PlyProperty> plyPropertyOf(const QStringList& words)
{
    const bool isList = words.value(1) == u"list";
    const std::optional<DType> dtype = plyType(words.value(isList ? 3 : 1));
    if (words.size() != (isList ? 5 : 3) || !dtype)
        return std::nullopt;
    if (!isList)
        return PlyProperty{words.last(), *dtype};
    const DType lengthType = plyType(words[2]).value_or(DType::String);
    if (!isInteger(lengthType))
        return std::nullopt;
    return PlyProperty{words.last(), *dtype, lengthType};
}

/// False if the line makes no sense.
bool addPlyLine(PlyHeader& header, const QStringList& words)
{
    const QString& key = words.first();
    if (key == u"comment" || key == u"obj_info") {
        header.comments << words.mid(1).join(' ');
        return true;
    }
    if (key == u"element") {
        const std::int64_t rows = parseInteger(words.value(2)).value_or(-1);
        header.elements.push_back({words.value(1), rows});
        return words.size() == 3 && rows >= 0;
    }
    const std::optional<PlyProperty> property = key == u"property" ? plyPropertyOf(words) : std::nullopt;
    if (!property || header.elements.empty())
        return false;
    header.elements.back().properties.push_back(*property);
    return true;
}

void requireDistinctProperties(const PlyHeader& header)
{
    QSet<QString> names;
    for (const PlyElement& element : header.elements) {
        for (const PlyProperty& property : element.properties) {
            const QString name = element.name + '/' + property.name;
            if (names.contains(name))
                throw Error(Text::tr("the PLY header is damaged: it lists %1 twice").arg(name));
            names << name;
        }
    }
}

} // namespace

bool PlyElement::hasLists() const
{
    return std::ranges::any_of(properties,
                               [](const PlyProperty& property) { return property.lengthType.has_value(); });
}

bool isPly(const QByteArray& head)
{
    return head.startsWith("ply\n") || head.startsWith("ply\r\n");
}

PlyHeader readPlyHeader(const ByteRange& file)
{
    const QByteArray text = file.slice(0, std::min(file.size(), headerReach)).readAll(headerReach);
    PlyHeader header{.size = text.indexOf('\n') + 1};
    bool hasFormat = false;
    for (int number = 2;; ++number) {
        const qsizetype end = text.indexOf('\n', header.size);
        if (end < 0 && file.size() <= headerReach)
            throw Error::unfinished(Text::tr("the file is incomplete: it ends inside its PLY header"));
        if (end < 0)
            throw Error(Text::tr("the PLY header is past the limit of %1").arg(byteSizeText(headerReach)));
        const QString line = QString::fromUtf8(text.sliced(header.size, end - header.size)).simplified();
        header.size = end + 1;
        if (line == u"end_header")
            break;

        if (line == u"format ascii 1.0" || line == u"format binary_little_endian 1.0"
            || line == u"format binary_big_endian 1.0") {
            hasFormat = true;
            header.isText = line.contains(u"ascii");
            header.order = line.contains(u"big") ? std::endian::big : std::endian::little;
        } else if (!line.isEmpty() && !addPlyLine(header, line.split(' '))) {
            throw Error(Text::tr("line %1 of the PLY header is not understood: \"%2\"")
                            .arg(QString::number(number), line.left(80)));
        }
    }
    if (!hasFormat)
        throw Error(Text::tr("the PLY header is damaged: it names no format"));
    requireDistinctProperties(header);
    return header;
}

} // namespace tensorscope
