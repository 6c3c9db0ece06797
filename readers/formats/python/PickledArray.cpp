#include "readers/formats/python/PickledArray.h"

namespace tensorscope {
namespace {

using pickle::Object;
using pickle::Value;

ByteRange latin1Bytes(const ByteRange& utf8)
{
    return ByteRange(QString::fromUtf8(utf8.readAll(limits::inflatedBytes)).toLatin1(), utf8.path());
}

/// Protocol 2 stores bytes as text with a character for each. They are decoded when first read.
class Latin1Source : public ByteSource {
public:
    Latin1Source(const ByteRange& utf8, std::int64_t size)
        : m_path(utf8.path())
        , m_size(size)
        , m_bytes([utf8](const Task&) { return latin1Bytes(utf8); })
    {
    }

    std::int64_t size() const override { return m_size; }
    QString path() const override { return m_path; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        m_bytes.get({})->read(offset, count, out);
    }

private:
    QString m_path;
    std::int64_t m_size;
    Lazy<ByteRange> m_bytes;
};

/// The bytes or text inside `bytearray(...)` and `_codecs.encode(...)`.
const Value& unwrappedBytes(const Value& value)
{
    const Value* inner = &value;
    for (int level = 0; level < 2 && inner->object() && !inner->object()->arguments.empty(); ++level)
        inner = &inner->object()->argument(0);
    return *inner;
}

ByteRange arrayBytes(const Value& value, std::int64_t size)
{
    if (const auto* text = unwrappedBytes(value).as<pickle::LongText>())
        return ByteRange(std::make_shared<Latin1Source>(text->utf8, std::min(size, text->utf8.size())));
    return pickledBytes(value);
}

/// The state is (version, order, subarray, names, fields, size, …). Fields may share their types, so
/// `fieldsLeft` bounds the whole tree.
NumpyType pickledType(const Value& value, int& fieldsLeft, int depth = 0)
{
    const Object* dtype = value.object();
    if (!dtype || dtype->type != u"numpy.dtype" || depth > limits::rank || --fieldsLeft < 0)
        throw pickle::damaged(Text::tr("an array's dtype cannot be read"));
    const Value& state = dtype->stateOrNone();
    const QString code = dtype->argument(0).text();
    if (const auto extension = dtypeNamed(code.section('.', -1)); extension && *extension != DType::String)
        return {.kind = 'f', .bytes = elementSize(*extension), .dtype = extension};

    NumpyType type = numpyType(state.item(1).text() + code);
    for (const Value* name : state.item(3).items()) {
        const Value& description = state.item(4).entry(name->text());
        const Object* fieldType = description.item(0).object();
        const Value* subarray = fieldType ? &fieldType->stateOrNone().item(2) : nullptr;
        const bool isSubarray = subarray && !subarray->isNone();
        type.fields.push_back(
            {name->text(), pickledType((isSubarray ? *subarray : description).item(0), fieldsLeft, depth + 1),
             description.item(1).integer(), isSubarray ? pickledShape(subarray->item(1)) : Shape()});
    }
    return type;
}

bool holdsObjects(const NumpyType& type)
{
    return type.kind == 'O' || std::ranges::any_of(type.fields, holdsObjects, &NumpyField::type);
}

PickledArray emptyArrayOf(const Value& type, const Shape& shape, bool isFortran)
{
    int fieldsLeft = 4096;
    return {{pickledType(type, fieldsLeft), shape, axesInOrder(shape, isFortran)}};
}

PickledArray arrayOf(const Value& type, const Shape& shape, bool isFortran, const Value& data)
{
    PickledArray array = emptyArrayOf(type, shape, isFortran);
    if (array.type.kind == 'O')
        array.objects = data.items();
    else
        array.data = arrayBytes(data, array.byteCount());
    return array;
}

PickledArray arrayOfState(const Value& state)
{
    return arrayOf(state.item(2), pickledShape(state.item(1)), state.item(3).isTrue(), state.item(4));
}

/// (bytes, dtype, shape, "C" or "F"), or (bytes, dtype, stored shape, "K", the order of its axes).
PickledArray arrayOfBuffer(const Object& call)
{
    const Shape stored = pickledShape(call.argument(2));
    PickledArray array = arrayOf(call.argument(1), stored, call.argument(3).text() == u"F", call.argument(0));
    if (call.argument(3).text() != u"K" || call.argument(4).isNone())
        return array;
    const Shape order = pickledShape(call.argument(4));
    if (!std::ranges::is_permutation(order, axesInOrder(stored, true)))
        throw pickle::damaged(Text::tr("the order of an array's axes is %1").arg(shapeText(order)));
    array.axes.assign(order.begin(), order.end());
    std::ranges::transform(order, array.shape.begin(), [&](std::int64_t axis) { return stored[axis]; });
    return array;
}

/// scikit-learn once had a copy of joblib under its own name.
bool isJoblibArray(const Object& object)
{
    return object.type.endsWith(u"joblib.numpy_pickle.NumpyArrayWrapper");
}

PickledArray describedByJoblib(const Value& state)
{
    return emptyArrayOf(state.entry(u"dtype"), pickledShape(state.entry(u"shape")),
                        state.entry(u"order").text() == u"F");
}

PickledArray arrayOfJoblib(const Object& wrapper)
{
    if (!wrapper.trailer)
        throw pickle::damaged(Text::tr("an array's bytes are missing"));
    if (const Object* inner = wrapper.trailer->object())
        return arrayOfState(inner->stateOrNone());
    PickledArray array = describedByJoblib(wrapper.stateOrNone());
    array.data = pickledBytes(*wrapper.trailer);
    return array;
}

} // namespace

pickle::Trailer readJoblibTrailer(const Object& object, ByteCursor& cursor)
{
    if (!isJoblibArray(object))
        return {};
    const PickledArray array = describedByJoblib(object.stateOrNone());
    if (holdsObjects(array.type))
        return pickle::InnerPickle();
    if (!object.stateOrNone().entry(u"numpy_array_alignment_bytes").isNone())
        cursor.skip(cursor.readByte());
    return cursor.takeRange(array.byteCount());
}

std::optional<PickledArray> pickledArray(const Object& object)
{
    if (object.type == u"numpy.core.multiarray._reconstruct")
        return arrayOfState(object.stateOrNone());
    if (object.type == u"jax._src.array._reconstruct_array")
        return arrayOfState(object.argument(2));
    if (object.type == u"numpy.core.numeric._frombuffer")
        return arrayOfBuffer(object);
    if (isJoblibArray(object))
        return arrayOfJoblib(object);
    if (object.type != u"numpy.core.multiarray.scalar")
        return std::nullopt;
    PickledArray scalar = arrayOf(object.argument(0), {}, false, object.argument(1));
    scalar.isScalar = true;
    return scalar;
}

ByteRange pickledBytes(const Value& value)
{
    const Value& inner = unwrappedBytes(value);
    if (const auto* bytes = inner.as<ByteRange>())
        return *bytes;
    if (const auto* text = inner.as<QString>())
        return ByteRange(text->toLatin1());
    if (const auto* text = inner.as<pickle::LongText>())
        return latin1Bytes(text->utf8);
    // Protocol 2 writes no bytes at all as a call of `bytes`.
    if (inner.object())
        return {};
    throw pickle::damaged(Text::tr("an array's bytes are missing"));
}

Shape pickledShape(const Value& value)
{
    const bool isTorchSize = value.object() != nullptr;
    Shape shape;
    for (const Value* size : (isTorchSize ? value.object()->argument(0) : value).items()) {
        shape.push_back(size->integer());
        if (std::ssize(shape) > limits::rank)
            throw Error(Text::tr("a tensor is past the limit of %1 axes").arg(limits::rank));
    }
    return shape;
}

} // namespace tensorscope
