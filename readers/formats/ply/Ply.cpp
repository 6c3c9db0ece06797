#include "readers/formats/ply/Ply.h"

#include "model/catalog/Gaussians.h"
#include "model/core/Numbers.h"
#include "model/tensor/Records.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/ply/PlyText.h"
#include "readers/formats/ply/SplatCameras.h"

namespace tensorscope {
namespace {

TensorEntry plyEntry(const PlyElement& element, const QString& property, Tensor tensor)
{
    return {.name = element.name + '/' + property, .tensor = std::move(tensor), .role = Role::Other};
}

/// Rows of one size stay on disk.
std::vector<TensorEntry> plyColumns(const PlyElement& element, std::endian order, ByteCursor& cursor)
{
    std::int64_t rowBytes = 0;
    for (const PlyProperty& property : element.properties)
        rowBytes += elementSize(property.dtype);
    const std::int64_t bytes = elementCount({element.rows, rowBytes});
    const auto records = std::make_shared<Records>(Records{cursor.takeRange(bytes), rowBytes, order});

    std::vector<TensorEntry> entries;
    std::int64_t offset = 0;
    for (const PlyProperty& property : element.properties) {
        entries.push_back(plyEntry(element, property.name, recordColumn(records, property.dtype, offset)));
        offset += elementSize(property.dtype);
    }
    return entries;
}

std::int64_t readListLength(ByteCursor& cursor, DType dtype, std::endian order)
{
    std::array<std::byte, 4> bytes{};
    for (int index = 0; index < elementSize(dtype); ++index)
        bytes[index] = std::byte(cursor.readByte());
    if (order == std::endian::big)
        swapByteOrder(dtype, bytes.data(), 1);
    double length = 0;
    decodeElements(dtype, bytes.data(), 1, &length);
    if (length < 0)
        throw Error(Text::tr("the file is damaged: a list's length is %1").arg(length));
    return std::int64_t(length);
}

/// Only a walk through rows with lists tells where they end, so they are unpacked on the way. Lists of one
/// length become a matrix. Any others are joined end to end, beside their lengths.
std::vector<TensorEntry> unpackedPlyColumns(const PlyElement& element, std::endian order, ByteCursor& cursor,
                                            const Task& task)
{
    const std::vector<PlyProperty>& properties = element.properties;
    std::vector<QByteArray> values(properties.size());
    std::vector<std::vector<std::int32_t>> lengths(properties.size());
    std::int64_t room = limits::inflatedBytes;
    for (std::int64_t row = 0; row < element.rows; ++row) {
        task.throwIfStopped();
        for (std::size_t index = 0; index < properties.size(); ++index) {
            const std::optional<DType> lengthType = properties[index].lengthType;
            const std::int64_t length = lengthType ? readListLength(cursor, *lengthType, order) : 1;
            const std::int64_t bytes = length * elementSize(properties[index].dtype);
            room -= bytes + std::int64_t(sizeof(std::int32_t));
            if (room < 0) {
                throw Error(Text::tr("the lists of the element \"%1\" are past the limit of %2")
                                .arg(element.name, byteSizeText(limits::inflatedBytes)));
            }
            values[index] += cursor.take(bytes);
            if (lengthType)
                lengths[index].push_back(std::int32_t(length));
        }
    }

    std::vector<TensorEntry> entries;
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const auto& [name, dtype, lengthType] = properties[index];
        std::vector<std::int32_t>& own = lengths[index];
        const bool isRagged = std::ranges::adjacent_find(own, std::not_equal_to()) != own.end();
        Shape shape{values[index].size() / elementSize(dtype)};
        if (!own.empty() && !isRagged)
            shape = {element.rows, own.front()};
        entries.push_back(
            plyEntry(element, name, denseTensor(dtype, shape, ByteRange(values[index]), order)));
        if (isRagged)
            entries.push_back(
                plyEntry(element, name + " lengths", memoryTensor({element.rows}, std::move(own))));
    }
    return entries;
}

/// After an element that cannot be read, none can be found. Their tensors are listed all the same.
void addPlyElements(Catalog& catalog, const PlyHeader& header, const ByteRange& body, const Task& task)
{
    ByteCursor cursor(body);
    std::optional<Error> failure;
    for (const PlyElement& element : header.elements) {
        const auto read = [&] {
            return element.hasLists() ? unpackedPlyColumns(element, header.order, cursor, task)
                                      : plyColumns(element, header.order, cursor);
        };
        if (!failure) {
            const Result<std::vector<TensorEntry>> entries = attemptParsing(read);
            if (entries) {
                std::ranges::copy(*entries, std::back_inserter(catalog.tensors));
                continue;
            }
            failure = entries.error().naming(body.path());
            if (failure->kind() == Error::Kind::Unfinished) {
                const QString cause =
                    Text::tr("the file is incomplete: it ends within the %1 rows of \"%2\"");
                failure = Error::unfinished(cause.arg(groupedText(element.rows), element.name), body.path());
            }
            catalog.problems.push_back(*failure);
        }
        for (const PlyProperty& property : element.properties) {
            catalog.tensors.push_back(
                plyEntry(element, property.name, unreadableTensor(property.dtype, {element.rows}, *failure)));
        }
    }
    if (!failure && !cursor.atEnd()) {
        catalog.problems.emplace_back(Text::tr("%1 bytes follow its last element, and are not read")
                                          .arg(groupedText(cursor.remaining())));
    }
}

Catalog scanPly(const Probe& probe, const Task& task)
{
    const PlyHeader header = readPlyHeader(probe.bytes);
    Catalog catalog;
    if (!header.comments.isEmpty())
        catalog.metadata["comment"] = header.comments.join("; ");
    for (const PlyElement& element : header.elements) {
        if (element.properties.empty())
            catalog.metadata[element.name + "/rows"] = element.rows;
    }
    ByteRange body = probe.bytes.from(header.size);
    if (header.isText)
        body = ByteRange(binaryOfPlyText(header, body, catalog.problems, task), body.path());
    addPlyElements(catalog, header, body, task);
    return catalog;
}

bool isSplatPly(const Probe& probe)
{
    if (!isPly(probe.head))
        return false;
    Catalog names;
    const auto header = attemptParsing([&] { return readPlyHeader(probe.bytes); });
    for (const PlyElement& element : header.value_or(PlyHeader()).elements) {
        for (const PlyProperty& property : element.properties)
            names.tensors.push_back(plyEntry(element, property.name, {}));
    }
    return holdsGaussians(names);
}

Catalog scanSplatPly(const Probe& probe, const Task& task)
{
    // The original writes normals, which are all 0. Exporters add colours for viewers of point clouds.
    static const QStringList untrained{"vertex/nx",  "vertex/ny",    "vertex/nz",
                                       "vertex/red", "vertex/green", "vertex/blue"};
    Catalog catalog = scanPly(probe, task);
    for (TensorEntry& entry : catalog.tensors) {
        if (entry.name.startsWith(u"vertex/") && !isInteger(entry.tensor.dtype())
            && !untrained.contains(entry.name))
            entry.role = Role::Trainable;
    }
    describeGaussians(catalog);
    addSplatCameras(catalog, probe.location);
    return catalog;
}

} // namespace

Format splatPlyFormat()
{
    return {.name = Text::tr("Gaussian splats (PLY)"),
            .globs = {"*.ply"},
            .recognises = isSplatPly,
            .scan = scanSplatPly};
}

Format plyFormat()
{
    return {.name = Text::tr("PLY mesh or point cloud"),
            .globs = {"*.ply"},
            .recognises = [](const Probe& probe) { return isPly(probe.head) && !probe.isFoundInFolder; },
            .scan = scanPly,
            .kind = Part::Kind::Array};
}

} // namespace tensorscope
