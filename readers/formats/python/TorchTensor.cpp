#include "readers/formats/python/TorchTensor.h"

#include "model/tensor/Packed.h"
#include "model/tensor/Sources.h"
#include "readers/formats/python/PickledArray.h"
#include "readers/formats/python/PlainValues.h"
#include "readers/formats/python/TorchSources.h"
#include "readers/formats/weights/AffineTensor.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <span>

namespace tensorscope {
namespace {

/// A call of `_rebuild_tensor` or its like, whose arguments begin: storage, offset, shape, strides.
struct RebuildCall {
    QString function;
    std::span<pickle::Value* const> arguments;
    bool isTrained = false;

    bool isQuantized() const { return function.endsWith(u"qtensor"); }

    const pickle::Value& operator[](std::size_t index) const
    {
        if (index >= arguments.size())
            throw pickle::damaged(Text::tr("a tensor's description is incomplete"));
        return *arguments[index];
    }
};

/// Looks inside parameters and subclasses of Tensor.
std::optional<RebuildCall> rebuildCallOf(const pickle::Object& object)
{
    constexpr int mostWrappers = 4;
    RebuildCall call{object.type, object.arguments};
    for (int level = 0; level < mostWrappers && call.function.startsWith(u"torch."); ++level) {
        const QStringView name = QStringView(call.function).mid(call.function.lastIndexOf('.') + 1);
        if (name.startsWith(u"_rebuild_tensor") || name == u"_rebuild_qtensor")
            return call;
        const bool isParameter = name.startsWith(u"_rebuild_parameter") || name == u"Parameter";
        if (isParameter && !call.arguments.empty() && call[0].object())
            call = {call[0].object()->type, call[0].object()->arguments,
                    call.arguments.size() < 2 || call[1].isTrue()};
        else if (name.startsWith(u"_rebuild_from_type") && call.arguments.size() > 2)
            call = {call[0].text(), call[2].items(), call.isTrained};
        else
            break;
    }
    return std::nullopt;
}

/// The elements of a storage that a call picks out.
struct StorageView {
    StorageType type;
    Shape shape;
    Shape strides;
    std::int64_t offset = 0;
    QString key;
    StorageLookup storages;
    QString identity;
    /// Each element of `shape` is a byte of two values.
    bool holdsPairs = false;
    bool isNegated = false;
    bool isConjugated = false;

    Shape valuesShape() const
    {
        if (!holdsPairs)
            return shape;
        Shape doubled = shape.empty() ? Shape{1} : shape;
        doubled.back() = 2 * elementCount({doubled.back()});
        return doubled;
    }

    Tensor tensor() const
    {
        if (!storages)
            throw pickle::damaged(Text::tr("a tensor's values are stored elsewhere"));
        const TorchStorage storage = storages(key);
        const ByteRange bytes =
            storage.bytes.from(elementCount(shape) > 0 ? offset * elementSize(type.dtype) : 0);
        const Tensor view = withSigns(storedIn(bytes, storage.order), isNegated, isConjugated);
        return storage.check ? withChecksum(view, storage.check) : view;
    }

    Tensor storedIn(const ByteRange& bytes, std::endian order) const
    {
        if (holdsPairs)
            return unpacked(stridedTensor(DType::UInt8, shape, strides, bytes), type.dtype, valuesShape());
        if (elementBits(type.dtype) >= 8 || type.quantizedName.isEmpty())
            return stridedTensor(type.dtype, shape, strides, bytes, order);
        if (offset != 0 || strides != cStrides(shape))
            throw Error(Text::tr("a view of a %1 tensor is not supported").arg(type.quantizedName));
        return packedTensor(type.dtype, shape, bytes);
    }
};

StorageView storageViewOf(const RebuildCall& call, const StorageLookup& storages)
{
    StorageView view{.shape = pickledShape(call[2]), .strides = pickledShape(call[3]), .storages = storages};
    const pickle::Object* id = call[0].object();
    // In a plain pickle, each storage is a whole legacy file of its own.
    std::optional<TorchRecord> embedded;
    if (id && id->type == u"torch.storage._load_from_bytes") {
        embedded = readLegacyTorchFile(pickledBytes(id->argument(0)));
        view.storages = embedded->storages;
        id = embedded->object.root->object();
    }
    if (!id || id->type != pickle::persistentIdType)
        throw pickle::damaged(Text::tr("a tensor has no storage"));

    // ("storage", class, key, device, count), and in the oldest files (key, offset, count) of a view.
    view.type = storageType(id->argument(1).text());
    view.key = id->argument(2).text();
    view.offset = elementCount({call[1].integer()});
    if (!id->argument(5).isNone())
        view.offset += elementCount({id->argument(5).item(1).integer()});
    if (call.function.endsWith(u"_v3")) {
        view.holdsPairs = call[6].text() == u"torch.float4_e2m1fn_x2";
        const auto dtype = view.holdsPairs ? DType::Float4E2M1 : dtypeNamed(call[6].text().section('.', -1));
        if (!dtype || *dtype == DType::String)
            throw Error(Text::tr("the dtype \"%1\" is not supported").arg(call[6].text()));
        view.type.dtype = *dtype;
    }
    view.identity =
        view.key + '+' + QString::number(view.offset) + shapeText(view.shape) + shapeText(view.strides);
    if (!call.isQuantized()) {
        const pickle::Value& flags = call[call.arguments.size() - 1];
        view.isNegated = flags.entry(u"neg").isTrue();
        view.isConjugated = flags.entry(u"conj").isTrue();
        view.identity += QString(view.isNegated ? "-" : "") + (view.isConjugated ? "*" : "");
    }
    return view;
}

/// A scale or zero point: one number, or a list or tensor of `count`.
Tensor channelValues(const pickle::Value& value, std::int64_t count, const StorageLookup& storages)
{
    const auto isNumber = [](const pickle::Value* item) { return item->number().has_value(); };
    std::optional<Tensor> values;
    if (const auto call = value.object() ? rebuildCallOf(*value.object()) : std::nullopt)
        values = storageViewOf(*call, storages).tensor();
    else if (const auto number = value.number())
        values = memoryTensor<double>({}, {*number});
    else if (std::ssize(value.items()) == count && std::ranges::all_of(value.items(), isNumber))
        values = tensorOfPlainItems(value.items());
    if (!values || values->size() != count || count > limits::expandedValues)
        throw pickle::damaged(Text::tr("a quantized tensor's scales do not fit it"));
    return *values;
}

/// `scheme` is (per_tensor_affine, scale, zero) or (per_channel_affine, scales, zeros, axis).
Tensor dequantized(const Tensor& integers, const pickle::Value& scheme, const StorageLookup& storages)
{
    std::int64_t channels = 1;
    std::int64_t stride = 1;
    if (!scheme.item(3).isNone()) {
        const std::int64_t axis = scheme.item(3).integer();
        if (axis < 0 || axis >= integers.rank())
            throw pickle::damaged(Text::tr("a quantized tensor's scales do not fit it"));
        channels = integers.shape()[axis];
        stride = cStrides(integers.shape())[axis];
    }
    return affineTensor(integers, channelValues(scheme.item(1), channels, storages),
                        channelValues(scheme.item(2), channels, storages), stride);
}

} // namespace

bool isTorchTensor(const pickle::Object& object)
{
    return rebuildCallOf(object).has_value();
}

bool requiresGrad(const pickle::Object& object)
{
    const auto call = rebuildCallOf(object);
    // TorchScript saves a parameter as a tensor with its own flag.
    return call && (call->isTrained || (call->arguments.size() > 4 && (*call)[4].isTrue()));
}

bool isQuantizedTensor(const pickle::Object& object)
{
    const auto call = rebuildCallOf(object);
    return call && call->isQuantized();
}

void addTorchTensor(Catalog& catalog, const QString& name, const pickle::Object& object,
                    const StorageLookup& storages)
{
    const RebuildCall call = *rebuildCallOf(object);
    const StorageView view = storageViewOf(call, storages);
    const bool isQuantized = call.isQuantized();
    const Tensor tensor = tensorOrUnreadable(
        catalog, name, isQuantized ? DType::Float32 : view.type.dtype, view.valuesShape(),
        [&] { return isQuantized ? dequantized(view.tensor(), call[4], storages) : view.tensor(); });
    const std::int64_t bytes = packedBytes(view.type.dtype, tensor.shape());
    catalog.tensors.push_back(
        {.name = name, .tensor = tensor.storedAs(view.type.quantizedName, bytes), .storage = view.identity});
    catalog.axisOrder = AxisOrder::ChannelsFirst;
}

} // namespace tensorscope
