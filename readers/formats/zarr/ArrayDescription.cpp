#include "readers/formats/zarr/ArrayDescription.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/formats/python/NumpyArray.h"

#include <numeric>

namespace tensorscope::zarr {
namespace {

Error damagedField(const char* field)
{
    return Error(Text::tr("the array's \"%1\" is damaged").arg(field));
}

Error unsupported(const QString& what, const QString& name)
{
    return Error(Text::tr("the %1 \"%2\" is not supported").arg(what, name.left(100)));
}

/// Version 3 gives a name alone, or with a configuration.
QString nameOf(const Json& value)
{
    return textOf(value.is_string() ? value : member(value, "name"));
}

const Json& settingOf(const Json& value, const char* name)
{
    return member(member(value, "configuration"), name);
}

Shape sizesOf(const Json& list, const char* field)
{
    if (!list.is_array())
        throw damagedField(field);
    Shape sizes;
    for (const Json& size : list)
        sizes.push_back(integerOf(size).value_or(-1));
    elementCount(sizes);
    return sizes;
}

Shape chunkShapeOf(const Json& list, const Shape& whole)
{
    Shape sizes = sizesOf(list, "chunks");
    if (sizes.size() != whole.size() || (elementCount(sizes) == 0 && elementCount(whole) > 0))
        throw damagedField("chunks");
    for (std::int64_t& size : sizes)
        size = std::max<std::int64_t>(size, 1);
    return sizes;
}

std::vector<int> plainOrder(std::size_t rank)
{
    std::vector<int> order(rank);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

Codecs::Stage stageNamed(const QString& fullName)
{
    const QString name = fullName.section('.', -1);
    if (QStringList{"zstd", "gzip", "zlib", "bz2", "lzma"}.contains(name))
        return Codecs::Stage::Compressed;
    if (name == u"blosc")
        return Codecs::Stage::Blosc;
    if (name == u"crc32c")
        return Codecs::Stage::Crc32c;
    throw unsupported(Text::tr("codec"), fullName);
}

Codecs codecsOf(const Json& list, Shape shape, int depth);

Sharding shardingOf(const Json& codec, const Shape& shape, int depth)
{
    Sharding sharding{.chunkShape = chunkShapeOf(settingOf(codec, "chunk_shape"), shape),
                      .hasIndexAtStart = textOf(settingOf(codec, "index_location")) == u"start"};
    if (!std::ranges::equal(shape, sharding.chunkShape,
                            [](auto outer, auto inner) { return outer % inner == 0; }))
        throw damagedField("chunk_shape");
    sharding.codecs = codecsOf(settingOf(codec, "codecs"), sharding.chunkShape, depth + 1);
    sharding.indexCodecs = codecsOf(settingOf(codec, "index_codecs"), {1}, depth + 1);
    const auto isChecksum = [](Codecs::Stage stage) { return stage == Codecs::Stage::Crc32c; };
    if (sharding.indexCodecs.sharding || !std::ranges::all_of(sharding.indexCodecs.stages, isChecksum))
        throw damagedField("index_codecs");
    return sharding;
}

Codecs codecsOf(const Json& list, Shape shape, int depth)
{
    constexpr int deepest = 4;
    constexpr std::size_t mostCodecs = 8;
    if (depth > deepest || list.size() > mostCodecs)
        throw Error(Text::tr("its codecs are past the limit of %1 in a row or %2 levels")
                        .arg(mostCodecs)
                        .arg(deepest));
    Codecs codecs{.order = plainOrder(shape.size())};
    bool areBytes = false;
    for (const Json& codec : list) {
        const QString name = nameOf(codec);
        if (areBytes) {
            codecs.stages.push_back(stageNamed(name));
        } else if (name == u"transpose") {
            const Json& axes = settingOf(codec, "order");
            const std::vector<int> order = codecs.order;
            const Shape before = shape;
            Shape picked;
            for (const Json& axis : axes)
                picked.push_back(integerOf(axis).value_or(-1));
            if (!std::ranges::is_permutation(picked, Shape(order.begin(), order.end())))
                throw damagedField("order");
            for (std::size_t axis = 0; axis < picked.size(); ++axis) {
                codecs.order[axis] = order[picked[axis]];
                shape[axis] = before[picked[axis]];
            }
        } else if (name == u"bytes" || name == u"endian") {
            codecs.endian =
                textOf(settingOf(codec, "endian")) == u"big" ? std::endian::big : std::endian::little;
            areBytes = true;
        } else if (name == u"sharding_indexed") {
            codecs.sharding = std::make_shared<Sharding>(shardingOf(codec, shape, depth));
            areBytes = true;
        } else {
            throw unsupported(Text::tr("codec"), name);
        }
    }
    if (!areBytes)
        throw damagedField("codecs");
    return codecs;
}

DType numericDType(const QString& name, std::optional<DType> dtype)
{
    if (!dtype || *dtype == DType::String)
        throw unsupported(Text::tr("dtype"), name);
    return *dtype;
}

void readVersion2(const Json& metadata, ArrayDescription& array)
{
    const Json& dtype = member(metadata, "dtype");
    const QString code = dtype.is_string() ? textOf(dtype) : Text::tr("structured");
    const NumpyType type = dtypeNamed(code) ? NumpyType{.dtype = dtypeNamed(code)} : numpyType(code);
    array.dtype = numericDType(code, type.dtype);
    array.storedType = type.storedName;
    array.chunkShape = chunkShapeOf(member(metadata, "chunks"), array.shape);
    array.separator = textOf(member(metadata, "dimension_separator"));

    array.codecs = {.order = plainOrder(array.shape.size()), .endian = type.order};
    if (textOf(member(metadata, "order")) == u"F")
        std::ranges::reverse(array.codecs.order);
    if (const Json& filters = member(metadata, "filters"); !filters.empty())
        throw unsupported(Text::tr("filter"), textOf(member(*filters.begin(), "id")));
    if (const Json& compressor = member(metadata, "compressor"); !compressor.is_null())
        array.codecs.stages = {stageNamed(textOf(member(compressor, "id")))};
}

void readVersion3(const Json& metadata, ArrayDescription& array)
{
    const QString dtype = nameOf(member(metadata, "data_type"));
    array.dtype = numericDType(dtype, dtypeNamed(dtype));
    const Json& grid = member(metadata, "chunk_grid");
    if (nameOf(grid) != u"regular")
        throw unsupported(Text::tr("chunk grid"), nameOf(grid));
    array.chunkShape = chunkShapeOf(settingOf(grid, "chunk_shape"), array.shape);
    if (const Json& transformers = member(metadata, "storage_transformers"); !transformers.empty())
        throw unsupported(Text::tr("storage transformer"), nameOf(*transformers.begin()));

    const Json& encoding = member(metadata, "chunk_key_encoding");
    array.separator = textOf(settingOf(encoding, "separator"));
    if (nameOf(encoding) == u"default")
        array.keyPrefix = "c";
    else if (nameOf(encoding) != u"v2")
        throw unsupported(Text::tr("chunk key encoding"), nameOf(encoding));
    array.codecs = codecsOf(member(metadata, "codecs"), array.chunkShape, 0);
}

} // namespace

QString ArrayDescription::keyOf(const Shape& place) const
{
    QStringList parts;
    if (!keyPrefix.isEmpty())
        parts << keyPrefix;
    for (const std::int64_t index : place)
        parts << QString::number(index);
    return parts.isEmpty() ? QString("0") : parts.join(separator);
}

ArrayDescription describeArray(const Json& metadata)
{
    const std::int64_t version = integerOf(member(metadata, "zarr_format")).value_or(0);
    if (version != 2 && version != 3)
        throw damagedField("zarr_format");
    ArrayDescription array{.shape = sizesOf(member(metadata, "shape"), "shape")};
    (version == 2 ? readVersion2 : readVersion3)(metadata, array);
    if (array.separator.isEmpty())
        array.separator = array.keyPrefix.isEmpty() ? "." : "/";
    if (array.separator != u"." && array.separator != u"/")
        throw damagedField("separator");
    array.fill = fillElement(array.dtype, member(metadata, "fill_value"));
    return array;
}

} // namespace tensorscope::zarr
