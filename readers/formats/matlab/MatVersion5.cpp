#include "model/tensor/Checksum.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/zip/Inflate.h"
#include "readers/formats/matlab/MatArrays.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QScopeGuard>

// After its header, the file is a row of elements: a type, a size, and data that is padded to 8 bytes. A
// matrix is an element that holds others: flags, dimensions, a name, and then what its class calls for.
namespace tensorscope::matlab {
namespace {

enum ElementType { MatrixElement = 14, CompressedElement = 15, Utf8Element = 16 };
enum MatrixClass { Cell = 1, Struct, Object, Characters, Sparse, FunctionHandle = 16, Opaque };

constexpr std::int64_t tagBytes = 8;
constexpr std::uint32_t logicalFlag = 0x200;
constexpr std::uint32_t complexFlag = 0x800;

struct Tag {
    std::uint32_t type = 0;
    std::int64_t size = 0;
    /// From the start of its data to the next element.
    std::int64_t paddedSize = 0;
};

Error malformed(const QString& detail)
{
    return Error(Text::tr("the file is damaged: %1").arg(detail));
}

DType dtypeOfElement(std::uint32_t type)
{
    using enum DType;
    static const QHash<std::uint32_t, DType> dtypes{
        {1, Int8},    {2, UInt8},  {3, Int16},   {4, UInt16}, {5, Int32},   {6, UInt32}, {7, Float32},
        {9, Float64}, {12, Int64}, {13, UInt64}, {16, UInt8}, {17, UInt16}, {18, UInt32}};
    if (!dtypes.contains(type))
        throw malformed(Text::tr("numbers were expected, and not an element of type %1").arg(type));
    return dtypes.value(type);
}

DType dtypeOfClass(std::uint32_t number)
{
    using enum DType;
    constexpr std::uint32_t first = 6;
    constexpr std::array dtypes{Float64, Float32, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64};
    if (number < first || number >= first + dtypes.size())
        throw malformed(Text::tr("there is no class %1").arg(number));
    return dtypes[number - first];
}

std::uint32_t readWord(ByteCursor& cursor, std::endian order)
{
    return order == std::endian::little ? cursor.readLittleEndian<std::uint32_t>()
                                        : cursor.readBigEndian<std::uint32_t>();
}

Tag readTag(ByteCursor& cursor, std::endian order)
{
    // An element of up to 4 bytes has its size in the high half of its type.
    const std::uint32_t type = readWord(cursor, order);
    if (type >> 16 > 4)
        throw malformed(Text::tr("an element has no known type"));
    if (type >> 16 != 0)
        return {type & 0xffff, type >> 16, 4};
    const std::int64_t size = readWord(cursor, order);
    return {type, size, type == CompressedElement ? size : (size + 7) / 8 * 8};
}

/// Reads one variable, from front to back, as a compressed one must be.
class VariableReader {
public:
    VariableReader(const ByteRange& bytes, std::endian order, ChecksumCheck check, Contents& contents)
        : m_cursor(bytes)
        , m_path(bytes.path())
        , m_order(order)
        , m_check(std::move(check))
        , m_contents(contents)
    {
    }

    /// Empty until it is known.
    const QString& variableName() const { return m_variable; }

    void readMatrix(const QString& name, int depth)
    {
        m_contents.enter(name, depth);
        const Tag tag = readTag(m_cursor, m_order);
        const std::int64_t end = m_cursor.position() + tag.paddedSize;
        if (tag.type != MatrixElement)
            throw malformed(Text::tr("a matrix was expected, and not an element of type %1").arg(tag.type));
        if (tag.size > 0)
            readBody(name, depth);
        else if (depth > 0)
            m_contents.addArray(name, {DType::Float64, {0, 0}}, m_path);
        if (m_cursor.position() > end)
            throw malformed(Text::tr("a matrix is longer than it says"));
        skipUpTo(end - m_cursor.position());
    }

private:
    /// Some writers leave out the last padding.
    void skipUpTo(std::int64_t count) { m_cursor.skip(std::min(count, m_cursor.remaining())); }

    QByteArray readBytes(std::int64_t limit)
    {
        const Tag tag = readTag(m_cursor, m_order);
        QByteArray bytes = m_cursor.take(tag.size, limit);
        skipUpTo(tag.paddedSize - tag.size);
        return bytes;
    }

    QString readName() { return QString::fromUtf8(readBytes(mostCharacters)); }

    Shape readWords()
    {
        ByteCursor words{ByteRange(readBytes(mostCharacters))};
        Shape values;
        while (words.remaining() >= 4)
            values.push_back(std::int32_t(readWord(words, m_order)));
        if (values.empty())
            throw malformed(Text::tr("a matrix lacks its flags or its sizes"));
        return values;
    }

    Tensor takeNumbers(const Tag& tag)
    {
        const DType dtype = dtypeOfElement(tag.type);
        const Tensor numbers =
            denseTensor(dtype, {tag.size / elementSize(dtype)}, m_cursor.takeRange(tag.size), m_order);
        skipUpTo(tag.paddedSize - tag.size);
        return numbers;
    }

    Tensor readNumbers()
    {
        const Tensor numbers = takeNumbers(readTag(m_cursor, m_order));
        return m_check ? withChecksum(numbers, m_check) : numbers;
    }

    QString readCharacters()
    {
        const Tag tag = readTag(m_cursor, m_order);
        return tag.type == Utf8Element ? QString::fromUtf8(m_cursor.take(tag.size, 4 * mostCharacters))
                                       : charactersOf(takeNumbers(tag));
    }

    void readBody(QString name, int depth)
    {
        const auto flags = std::uint32_t(readWords().front());
        const std::uint32_t matrixClass = flags & 0xff;
        const Shape shape = matrixClass == Opaque ? Shape() : readWords();
        const std::int64_t count = elementCount(shape);
        if (const QString stored = readName(); depth == 0)
            name = m_variable = stored;
        // A last matrix with no name holds what the objects and function handles refer to.
        if (name.isEmpty())
            return;

        switch (matrixClass) {
        case Cell:
            for (std::int64_t index = 0; index < count; ++index)
                readMatrix(joinedName(name, QString::number(index)), depth + 1);
            return;
        case Object:
            readName();
            [[fallthrough]];
        case Struct:
            return readFields(name, count, depth);
        case Characters:
            return m_contents.addText(name, shape, [this] { return readCharacters(); });
        case Sparse:
            return m_contents.addUnread(name, Text::tr("a sparse matrix"));
        case FunctionHandle:
            return m_contents.addUnread(name, Text::tr("a function handle"));
        case Opaque:
            readName();
            return m_contents.addUnread(name, Text::tr("an object of the class %1").arg(readName()));
        default:
            return readArray(name, flags, shape);
        }
    }

    void readArray(const QString& name, std::uint32_t flags, const Shape& shape)
    {
        const DType dtype = (flags & logicalFlag) != 0 ? DType::Bool : dtypeOfClass(flags & 0xff);
        const bool isComplex = (flags & complexFlag) != 0;
        const Result<void> added = attemptParsing([&] {
            StoredArray array{dtype, shape, readNumbers()};
            if (isComplex)
                array.imaginary = readNumbers();
            m_contents.addArray(name, array, m_path);
        });
        if (added)
            return;
        m_contents.catalog.tensors.push_back(
            {name, unreadableTensor(dtypeOfArray(dtype, isComplex), shape, added.error().naming(m_path))});
        throw Error(added.error());
    }

    /// The length of a field's name, the padded names, and a matrix for each field of each element.
    void readFields(const QString& name, std::int64_t count, int depth)
    {
        const std::int64_t length = readWords().front();
        const QByteArray names = readBytes(16 * limits::mebibyte);
        if (length <= 0 && !names.isEmpty())
            throw malformed(Text::tr("a struct's fields have no names"));
        for (std::int64_t index = 0; index < count && !names.isEmpty(); ++index) {
            const QString element = count > 1 ? joinedName(name, QString::number(index)) : name;
            for (qsizetype start = 0; start < names.size(); start += length) {
                const QString field = QString::fromUtf8(names.mid(start, length).constData());
                readMatrix(joinedName(element, field), depth + 1);
            }
        }
    }

    ByteCursor m_cursor;
    QString m_path;
    std::endian m_order;
    ChecksumCheck m_check;
    Contents& m_contents;
    QString m_variable;
};

/// A zlib stream of one element, whose tag tells its size.
VariableReader compressedVariable(const ByteRange& stream, std::endian order, Contents& contents)
{
    constexpr std::int64_t zlibHeaderBytes = 2;
    ByteCursor head{ByteRange(gzipHead(stream, tagBytes))};
    if (head.remaining() < tagBytes)
        throw malformed(Text::tr("a compressed variable cannot be inflated"));
    const ByteRange bytes = inflated(stream.from(zlibHeaderBytes), tagBytes + readTag(head, order).size);
    const auto check = [stream](const Task& task) {
        if (const std::optional<Error> problem = gunzipped(stream, task.quiet()).problem)
            throw Error(*problem);
    };
    return {bytes, order, untilPassed(check), contents};
}

} // namespace

void readVersion5(const ByteRange& file, std::endian order, Contents& contents)
{
    ByteCursor cursor(file);
    cursor.skip(headerBytes);
    const Result<void> outcome = attemptParsing([&] {
        while (!cursor.atEnd()) {
            contents.enter({}, 0);
            const std::int64_t start = cursor.position();
            const Tag tag = readTag(cursor, order);
            if (tag.type != MatrixElement && tag.type != CompressedElement)
                throw malformed(Text::tr("there is no variable at offset %1").arg(start));
            // Of a file that is cut off, the whole fields before the cut are kept.
            const bool isCutOff = tag.type != CompressedElement && tag.size > cursor.remaining();
            const ByteRange data = cursor.takeRange(isCutOff ? cursor.remaining() : tag.size);
            QString name;
            const Result<void> read = attemptParsing([&] {
                VariableReader reader = tag.type == CompressedElement
                                          ? compressedVariable(data, order, contents)
                                          : VariableReader(file.from(start), order, {}, contents);
                const auto keepName = qScopeGuard([&] { name = reader.variableName(); });
                reader.readMatrix({}, 0);
            });
            if (!read)
                noteTensorProblem(contents.catalog, name, read.error());
        }
    });
    if (!outcome)
        noteTensorProblem(contents.catalog, {}, outcome.error());
}

} // namespace tensorscope::matlab
