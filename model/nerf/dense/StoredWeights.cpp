#include "model/nerf/dense/StoredWeights.h"

#include "model/core/Numbers.h"
#include "model/nerf/FieldOptions.h"

#include <cmath>

namespace tensorscope::nerf {

std::optional<QString> prefixBefore(const Catalog& catalog, const QString& ending)
{
    for (const TensorEntry& entry : catalog.tensors) {
        if (!entry.name.endsWith(ending))
            continue;
        QString prefix = entry.name.chopped(ending.size());
        if (prefix.isEmpty() || prefix.endsWith('/') || prefix.endsWith('.'))
            return prefix;
    }
    return std::nullopt;
}

std::vector<bool> unpackedBits(const Tensor& bytes, BitOrder order)
{
    if (bytes.dtype() != DType::UInt8 || bytes.size() > limits::headerBytes)
        throw Error(Text::tr("its mask is not made of bytes, or is past the limit of %1")
                        .arg(byteSizeText(limits::headerBytes)));
    std::vector<bool> bits;
    bits.reserve(8 * bytes.size());
    for (const float byte : bytes.readAll<float>()) {
        for (int place = 0; place < 8; ++place)
            bits.push_back((int(byte) >> (order == BitOrder::LowestFirst ? place : 7 - place) & 1) != 0);
    }
    return bits;
}

Box boxBetween(const Vec3& low, const Vec3& high)
{
    Box box;
    for (int axis = 0; axis < 3; ++axis)
        box[axis] = {low[axis], high[axis]};
    requireUsable(box);
    return box;
}

StoredWeights::StoredWeights(const Catalog& catalog, QString prefix, const Task& task)
    : m_catalog(catalog)
    , m_prefix(std::move(prefix))
    , m_task(task.quiet())
{
}

bool StoredWeights::has(const QString& name) const
{
    return m_catalog.find(m_prefix + name) != nullptr;
}

const Tensor& StoredWeights::required(const QString& name) const
{
    const TensorEntry* entry = m_catalog.find(m_prefix + name);
    if (!entry || !entry->tensor.isNumeric())
        throw Error(Text::tr("the tensor \"%1\" is missing").arg(m_prefix + name));
    return entry->tensor;
}

const Tensor& StoredWeights::tensor(const QString& name, const Shape& shape) const
{
    const Tensor& found = required(name);
    const auto fits = [](std::int64_t size, std::int64_t wanted) {
        return wanted == any ? size > 0 : size == wanted;
    };
    if (!std::ranges::equal(found.shape(), shape, fits)) {
        QStringList sizes;
        for (const std::int64_t size : shape)
            sizes << (size == any ? QString("n") : QString::number(size));
        throw Error(Text::tr("\"%1\" has the shape %2, where [%3] is expected")
                        .arg(m_prefix + name, shapeText(found.shape()), sizes.join(", ")));
    }
    return found;
}

double StoredWeights::number(const QString& name) const
{
    return tensor(name, Shape(required(name).rank(), 1)).readAll<double>(m_task).front();
}

Box StoredWeights::box(const QString& name) const
{
    const Shape shape = required(name).rank() == 1 ? Shape{6} : Shape{2, 3};
    const std::vector<double> ends = tensor(name, shape).readAll<double>(m_task);
    return boxBetween({ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]});
}

std::vector<float> StoredWeights::values(const QString& name, const Shape& shape)
{
    std::vector<float> all = tensor(name, shape).readAll<float>(m_task);
    m_values += std::ssize(all);
    // The sum is quick, and nearly always shows that there is nothing to count.
    if (!std::isfinite(Eigen::Map<const Eigen::VectorXf>(all.data(), std::ssize(all)).sum()))
        m_nonFinite += std::ranges::count_if(all, [](float value) { return !std::isfinite(value); });
    return all;
}

LayerWeights StoredWeights::layer(const QString& name)
{
    const bool isNormed = has(name + ".weight_v");
    const QString matrixName = name + (isNormed ? ".weight_v" : ".weight");
    const Shape shape = tensor(matrixName, {any, any}).shape();
    m_layerWeights += shape[0] * shape[1];
    if (std::max(shape[0], shape[1]) > mostUnits || m_layerWeights > mostWeights) {
        throw Error(
            Text::tr("layer \"%1\" has the shape %2; up to %3 units are evaluated, and %4 weights in all")
                .arg(m_prefix + name, shapeText(shape), QString::number(mostUnits),
                     QString::number(mostWeights)));
    }

    LayerWeights read{m_prefix + name, Units::Map(values(matrixName, shape).data(), shape[0], shape[1]),
                      Eigen::VectorXf::Zero(shape[0])};
    if (has(name + ".bias"))
        read.bias = Eigen::VectorXf::Map(values(name + ".bias", {shape[0]}).data(), shape[0]);
    if (isNormed) {
        const std::vector<float> lengths = values(name + ".weight_g", {shape[0], 1});
        for (Eigen::Index unit = 0; unit < read.outputs(); ++unit)
            read.matrix.row(unit) *= lengths[unit] / read.matrix.row(unit).norm();
    }
    return read;
}

std::vector<LayerWeights> StoredWeights::layers(const QString& pattern, int stride)
{
    constexpr std::size_t mostLayers = 256;
    const auto exists = [this](const QString& name) {
        return has(name + ".weight") || has(name + ".weight_v");
    };
    std::vector<LayerWeights> all{layer(pattern.arg(0))};
    for (int number = stride; exists(pattern.arg(number)); number += stride) {
        if (all.size() == mostLayers)
            throw Error(Text::tr("a network is past the limit of %1 layers").arg(mostLayers));
        all.push_back(layer(pattern.arg(number)));
    }
    return all;
}

CachedField StoredWeights::cached(FieldPointer field) const
{
    return {std::move(field), m_values * std::int64_t(sizeof(float)), m_nonFinite};
}

} // namespace tensorscope::nerf
