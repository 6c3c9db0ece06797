#include "model/catalog/Gaussians.h"

#include "model/tensor/Computed.h"
#include "model/tensor/Records.h"
#include "model/tensor/Sources.h"

#include <cmath>

namespace tensorscope {
namespace {

using GaussianLayout = GaussianTensors::Layout;

/// What the names of a checkpoint's Gaussians begin with; none if it has none.
std::optional<QString> gaussianPrefix(const Catalog& catalog)
{
    const QString key = "quats";
    for (const TensorEntry& entry : catalog.tensors) {
        if (!entry.name.endsWith(key) || entry.role == Role::Optimizer)
            continue;
        QString prefix = entry.name.chopped(key.size());
        if (catalog.find(prefix + "means") && catalog.find(prefix + "opacities")
            && (catalog.find(prefix + "features_dc") || catalog.find(prefix + "sh0")))
            return prefix;
    }
    return std::nullopt;
}

class GaussianFinder {
public:
    explicit GaussianFinder(const Catalog& catalog)
        : m_catalog(catalog)
    {
    }

    GaussianTensors inPly()
    {
        if (m_catalog.find("vertex/packed_position")) {
            throw Error(Text::tr("its Gaussians are packed, as in a .compressed.ply, which cannot be drawn: "
                                 "convert it to a plain .ply"));
        }
        if (!m_catalog.find("vertex/scale_2"))
            throw Error(
                Text::tr("its Gaussians have no scale_2, so they are 2D discs, which cannot be drawn"));
        if (m_catalog.find("vertex/scale_3"))
            throw Error(Text::tr("its Gaussians have more than three scales, so they are no plain 3D ones"));
        m_found.count = rowsOf("vertex/opacity");
        m_found.centres = {take("vertex/x"), take("vertex/y"), take("vertex/z")};
        m_found.scales = takeNumbered("vertex/scale_", 3);
        m_found.rotations = takeNumbered("vertex/rot_", 4);
        m_found.opacities = {take("vertex/opacity")};
        m_found.colours = takeNumbered("vertex/f_dc_", 3);

        const auto isRest = [](const TensorEntry& entry) { return entry.name.startsWith(u"vertex/f_rest_"); };
        setHigherHarmonics(std::ranges::count_if(m_catalog.tensors, isRest));
        // All of red's come first.
        const int higher = m_found.harmonics - 1;
        const std::vector<Tensor> rest = takeNumbered("vertex/f_rest_", 3 * higher);
        for (int harmonic = 0; harmonic < higher; ++harmonic) {
            for (int channel = 0; channel < 3; ++channel)
                m_found.colours.push_back(rest[channel * higher + harmonic]);
        }
        return m_found;
    }

    GaussianTensors inCheckpoint(const QString& prefix)
    {
        const bool isGsplat = m_catalog.find(prefix + "sh0") != nullptr;
        m_found.layout = isGsplat ? GaussianLayout::Gsplat : GaussianLayout::Splatfacto;
        m_found.count = rowsOf(prefix + "means");
        m_found.centres = {take(prefix + "means", {3})};
        m_found.scales = {take(prefix + "scales", {3})};
        m_found.rotations = {take(prefix + "quats", {4})};
        m_found.opacities = {take(prefix + "opacities", isGsplat ? Shape() : Shape{1})};
        m_found.colours = {isGsplat ? take(prefix + "sh0", {1, 3}) : take(prefix + "features_dc", {3})};

        const QString rest = prefix + (isGsplat ? "shN" : "features_rest");
        const Tensor& higher = named(rest);
        setHigherHarmonics(higher.rank() == 3 ? 3 * higher.shape()[1] : 0);
        m_found.colours.push_back(take(rest, {m_found.harmonics - 1, 3}));
        return m_found;
    }

private:
    const Tensor& named(const QString& name) const
    {
        const TensorEntry* entry = m_catalog.find(name);
        if (!entry || !entry->tensor.isNumeric())
            throw Error(Text::tr("its Gaussians lack %1").arg(name));
        return entry->tensor;
    }

    std::int64_t rowsOf(const QString& name) const
    {
        return named(name).rank() > 0 ? named(name).shape().front() : 0;
    }

    Tensor take(const QString& name, Shape row = {})
    {
        const Tensor& tensor = named(name);
        row.insert(row.begin(), m_found.count);
        if (tensor.shape() != row) {
            throw Error(Text::tr("%1 is %2, where its Gaussians need %3")
                            .arg(name, shapeText(tensor.shape()), shapeText(row)));
        }
        if (isInteger(tensor.dtype()))
            throw Error(Text::tr("%1 holds integers, so its Gaussians are quantized").arg(name));
        m_found.names << name;
        return tensor;
    }

    std::vector<Tensor> takeNumbered(const QString& stem, int count)
    {
        std::vector<Tensor> tensors(count);
        for (int index = 0; index < count; ++index)
            tensors[index] = take(stem + QString::number(index));
        return tensors;
    }

    void setHigherHarmonics(std::int64_t values)
    {
        if (values != 0 && values != 9 && values != 24 && values != 45) {
            throw Error(Text::tr("its Gaussians have %1 higher harmonics' values, where degrees 0 to 3 have "
                                 "0, 9, 24 or 45")
                            .arg(values));
        }
        m_found.harmonics = int(values / 3 + 1);
    }

    const Catalog& m_catalog;
    GaussianTensors m_found;
};

/// For each Gaussian, `activation` of the largest of its stored values.
Tensor largestActivated(const std::vector<Tensor>& stored, std::int64_t count, float (*activation)(float))
{
    const auto fill = [stored, activation](AxisRange, AxisRange range, float* out) {
        const std::vector<float> values = readColumns(stored, range.start, range.count);
        for (std::int64_t row = 0; row < range.count; ++row) {
            float largest = values[row];
            for (std::int64_t next = row + range.count; next < std::ssize(values); next += range.count)
                largest = std::isnan(values[next]) ? values[next] : std::max(largest, values[next]);
            out[row] = activation(largest);
        }
    };
    return reshaped(computedMatrix(1, count, stored, fill), {count});
}

} // namespace

bool holdsGaussians(const Catalog& catalog)
{
    const auto has = [&](const char* name) { return catalog.find(name) != nullptr; };
    return (has("vertex/opacity") && has("vertex/scale_0") && has("vertex/rot_0"))
        || (has("vertex/packed_position") && has("vertex/packed_scale")) || gaussianPrefix(catalog);
}

GaussianTensors gaussianTensorsOf(const Catalog& catalog)
{
    const std::optional<QString> prefix = gaussianPrefix(catalog);
    return prefix ? GaussianFinder(catalog).inCheckpoint(*prefix) : GaussianFinder(catalog).inPly();
}

void describeGaussians(Catalog& catalog)
{
    if (!holdsGaussians(catalog))
        return;
    // Why they do not fit is said when they are to be drawn.
    const Result<GaussianTensors> gaussians = attempt([&] { return gaussianTensorsOf(catalog); });
    if (!gaussians)
        return;
    for (TensorEntry& entry : catalog.tensors) {
        // nerfstudio saves the network that scores its pictures.
        if (entry.isParameter() && entry.name.contains(u"_model.lpips."))
            entry.role = Role::Other;
    }

    const auto add = [&](const QString& name, const Tensor& tensor) {
        if (!catalog.find(name))
            catalog.tensors.push_back({.name = name, .tensor = tensor.storedAs({}, 0), .role = Role::Other});
    };
    const std::int64_t count = gaussians->count;
    add("gaussians/count", memoryTensor({}, std::vector{count}));
    add("gaussians/opacity", largestActivated(gaussians->opacities, count,
                                              [](float logit) { return 1 / (1 + std::exp(-logit)); }));
    add("gaussians/size",
        largestActivated(gaussians->scales, count, [](float log) { return std::exp(log); }));
}

} // namespace tensorscope
