#include "model/core/Numbers.h"
#include "model/nerf/mlp/ListedNetwork.h"
#include "model/tensor/Sources.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/python/NumpyArray.h"
#include "readers/formats/python/ObjectWalk.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <span>

namespace tensorscope {
namespace {

const QByteArray npyMagic("\x93NUMPY");

Error damagedNpyHeader()
{
    return Error(Text::tr("the array's header is damaged"));
}

/// Copies the Python string at `position` as JSON, and gives the position of its closing quote.
qsizetype copyQuoted(const QString& literal, qsizetype position, QString& json)
{
    const QChar quote = literal[position];
    json += '"';
    for (++position; position < literal.size() && literal[position] != quote; ++position) {
        if (literal[position] == '\\' && position + 1 < literal.size()) {
            const QChar code = literal[++position];
            json += code == 'x' ? QString("\\u00") : code == '\'' ? QString(code) : '\\' + code;
        } else {
            json += literal[position] == '"' ? QString("\\\"") : QString(literal[position]);
        }
    }
    json += '"';
    return position;
}

/// The header is a Python literal, which differs from JSON in its quotes, tuples, commas and capitals.
Json parseLiteral(const QString& literal)
{
    QString json;
    int depth = 0;
    for (qsizetype position = 0; position < literal.size(); ++position) {
        const QChar character = literal[position];
        if (QStringView(u"([{").contains(character) && ++depth > limits::nesting)
            throw Error(
                Text::tr("the array's header is nested past the limit of %1 levels").arg(limits::nesting));
        if (character == '\'' || character == '"') {
            // Python 2 may write u'name'.
            json.chop(json.endsWith('u') ? 1 : 0);
            position = copyQuoted(literal, position, json);
        } else if (character == ')' || character == ']' || character == '}') {
            --depth;
            json.chop(json.endsWith(',') ? 1 : 0);
            json += character == '}' ? '}' : ']';
        } else if (!character.isSpace() && character != 'L') {
            json += character == '(' ? QChar('[') : character.toLower();
        }
    }
    Result<Json> parsed = attempt([&] { return parseJson(json.toUtf8()); });
    if (!parsed)
        throw damagedNpyHeader();
    return std::move(*parsed);
}

Shape npyShape(const Json& sizes)
{
    Shape shape;
    for (const Json& size : sizes)
        shape.push_back(integerOf(size).value_or(-1));
    return shape;
}

NumpyType npyType(const Json& description)
{
    if (!description.is_array())
        return numpyType(textOf(description));

    NumpyType record;
    for (const Json& item : description) {
        if (!item.is_array() || item.size() < 2)
            throw damagedNpyHeader();
        // A field with a title is called (title, name), and padding has no name.
        const QString name = textOf(item[0].is_array() && !item[0].empty() ? item[0].back() : item[0]);
        NumpyField field{name, npyType(item[1]), record.bytes, item.size() > 2 ? npyShape(item[2]) : Shape()};
        record.bytes += NumpyArray{field.type, field.shape}.byteCount();
        if (record.bytes > limits::elements)
            throw damagedNpyHeader();
        if (!name.isEmpty())
            record.fields.push_back(std::move(field));
    }
    return record;
}

/// Its `data` begins after the header.
NumpyArray readNpyHeader(const ByteRange& bytes)
{
    ByteCursor cursor(bytes);
    if (cursor.take(npyMagic.size()) != npyMagic)
        throw damagedNpyHeader();
    const int version = cursor.readByte();
    cursor.skip(1);
    const std::int64_t length =
        version == 1 ? cursor.readLittleEndian<std::uint16_t>() : cursor.readLittleEndian<std::uint32_t>();
    const QByteArray text = cursor.take(length, limits::mebibyte);

    const Json header = parseLiteral(version < 3 ? QString::fromLatin1(text) : QString::fromUtf8(text));
    if (!member(header, "shape").is_array())
        throw damagedNpyHeader();
    const Shape shape = npyShape(member(header, "shape"));
    return {npyType(member(header, "descr")), shape,
            axesInOrder(shape, member(header, "fortran_order") == true), cursor.remainder()};
}

/// What one call of `np.save` wrote.
class SavedArray {
public:
    SavedArray(NumpyArray array, const Task& task)
        : m_array(std::move(array))
    {
        ByteCursor cursor(m_array.data);
        if (m_array.type.kind == 'O')
            m_objects = pickle::readPickle(cursor, task);
        else
            cursor.skip(std::min(m_array.byteCount(), cursor.remaining()));
        m_rest = cursor.remainder();
    }

    /// The bytes after it.
    const ByteRange& rest() const { return m_rest; }

    void addTo(Catalog& catalog, PickleWalker& walker, const QString& name) const
    {
        if (m_objects)
            walker.add(name, *m_objects->root);
        else
            addNumpyArray(catalog, name, m_array);
    }

private:
    NumpyArray m_array;
    std::optional<pickle::Pickle> m_objects;
    ByteRange m_rest;
};

/// Its writer may not have got to the end of the signature.
bool beginsAsNpy(const ByteRange& bytes)
{
    const std::int64_t size = std::min<std::int64_t>(npyMagic.size(), bytes.size());
    return size > 0 && npyMagic.startsWith(bytes.slice(0, size).readAll(size));
}

Catalog scanNpy(const Probe& probe, const Task& task)
{
    // `np.save` may be called again and again on one file.
    constexpr std::size_t mostArrays = 200'000;
    Catalog catalog;
    PickleWalker walker(catalog, task);
    const SavedArray first(readNpyHeader(probe.bytes), task);
    ByteRange rest = first.rest();
    first.addTo(catalog, walker, beginsAsNpy(rest) ? QString("0") : QString());
    const Result<void> others = attempt([&] {
        for (std::size_t index = 1; beginsAsNpy(rest); ++index) {
            task.throwIfStopped();
            if (std::max(index, catalog.tensors.size()) >= mostArrays)
                throw Error(
                    Text::tr("the arrays past the limit of %1 are left out").arg(groupedText(mostArrays)));
            const SavedArray next(readNpyHeader(rest), task);
            next.addTo(catalog, walker, QString::number(index));
            rest = next.rest();
        }
        if (rest.size() > 0)
            throw Error(Text::tr("the %1 after the array are left out").arg(byteSizeText(rest.size())));
    });
    if (!others)
        catalog.problems.push_back(others.error());
    assignRoles(catalog);
    findStoredStep(catalog);
    nerf::describeListedNetwork(catalog);
    return catalog;
}

void addNpzEntry(Catalog& catalog, PickleWalker& walker, const ZipArchive& archive, const ZipEntry& entry,
                 const Task& task)
{
    // The header is read through a stream of its own, so that the tensor's holds no memory until it is used.
    const ByteRange bytes = archive.open(entry);
    NumpyArray array = readNpyHeader(bytes);
    array.data = archive.open(entry).from(bytes.size() - array.data.size());

    const std::size_t first = catalog.tensors.size();
    SavedArray(array, task).addTo(catalog, walker, entry.name.chopped(4));
    for (TensorEntry& added : std::span(catalog.tensors).subspan(first))
        added.tensor = withChecksum(added.tensor, archive.checker(entry));
}

Catalog scanNpz(const Probe& probe, const Task& task)
{
    const ZipArchive archive(probe.bytes);
    Catalog catalog;
    PickleWalker walker(catalog, task);
    for (const ZipEntry& entry : archive.entries()) {
        task.throwIfStopped();
        if (!entry.name.endsWith(u".npy")) {
            noteProblem(catalog, Error(Text::tr("\"%1\" is left out: it is no array").arg(entry.name)));
            continue;
        }
        if (const auto added = attempt([&] { addNpzEntry(catalog, walker, archive, entry, task); }); !added)
            noteTensorProblem(catalog, entry.name.chopped(4), added.error());
    }
    assignRoles(catalog);
    return catalog;
}

} // namespace

Format npyFormat()
{
    return {.name = Text::tr("NumPy array"),
            .globs = {"*.npy"},
            .recognises = [](const Probe& probe) { return probe.head.startsWith(npyMagic); },
            .scan = scanNpy,
            .kind = Part::Kind::Array};
}

Format objectNpyFormat()
{
    const auto recognises = [](const Probe& probe) {
        return probe.head.startsWith(npyMagic) && probe.head.left(32).contains("'|O");
    };
    return {.name = Text::tr("NumPy object array"),
            .globs = {"*.npy"},
            .recognises = recognises,
            .scan = scanNpy};
}

Format npzFormat()
{
    return {.name = Text::tr("NumPy archive"),
            .globs = {"*.npz"},
            .recognises = [](const Probe& probe) { return firstZipEntryName(probe.head).endsWith(u".npy"); },
            .scan = scanNpz};
}

} // namespace tensorscope
