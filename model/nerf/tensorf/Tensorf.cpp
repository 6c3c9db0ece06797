#include "model/nerf/tensorf/Tensorf.h"

#include "model/nerf/Harmonics.h"
#include "model/nerf/StoredSettings.h"
#include "model/nerf/march/MarchedField.h"
#include "model/nerf/tensorf/Factors.h"

namespace tensorscope::nerf {
namespace {

/// All the sines, and then all the cosines, of each row at each frequency in turn. That is not NeRF's order.
Units wavesOf(const Units& values, int octaves)
{
    Units angles(values.rows() * octaves, values.cols());
    for (Eigen::Index row = 0; row < angles.rows(); ++row)
        angles.row(row) = values.row(row / octaves) * std::ldexp(1.0F, int(row % octaves));
    const Units sines = angles.array().sin();
    const Units cosines = angles.array().cos();
    return stacked({sines, cosines});
}

/// Turns the appearance components into a colour.
class Appearance {
public:
    Appearance(StoredWeights& weights, const StoredSettings& settings)
        : m_factors(weights, "state_dict/app")
    {
        settings.requireAmong("shadingMode", {"MLP_Fea", "MLP", "SH"});
        const LayerWeights basis = weights.layer("state_dict/basis_mat");
        requireChained({basis}, m_factors.count());
        m_basis = SmallMlp({basis});
        const QString mode = settings.text("shadingMode").toLower();
        if (mode == u"sh") {
            if (basis.outputs() != 3 * harmonicsOfChannel)
                throw Error(Text::tr("harmonics need 27 features, and it has %1").arg(basis.outputs()));
            return;
        }
        m_featureOctaves = mode == u"mlp" ? 0 : settings.integer("fea_pe", {0, mostFrequencies});
        m_viewOctaves = settings.integer("view_pe", {0, mostFrequencies});
        const std::vector<LayerWeights> layers = weights.layers("state_dict/renderModule.mlp.%1", 2);
        requireColourChain(layers, basis.outputs() * (1 + 2 * m_featureOctaves)
                                       + 3 * Eigen::Index(1 + 2 * m_viewOctaves));
        m_mlp.emplace(layers);
    }

    /// `places` are from 0 to 1 on each axis.
    std::vector<Rgb> coloursAt(std::span<const Vec3> places, const Units& views) const
    {
        Units components = unitsFor(m_factors.count(), places.size());
        Eigen::ArrayXf ofPoint(m_factors.count());
        for (int column = 0; column < std::ssize(places); ++column) {
            m_factors.evaluate(places[column], ofPoint);
            components.col(column) = ofPoint;
        }
        const Units features = m_basis.apply(std::move(components));
        Units outputs;
        if (m_mlp) {
            const Units featureWaves = wavesOf(features, m_featureOctaves);
            const Units viewWaves = wavesOf(views, m_viewOctaves);
            outputs = m_mlp->apply(stacked({features, views, featureWaves, viewWaves}));
        }
        std::vector<Rgb> colours(places.size());
        for (int column = 0; column < std::ssize(places); ++column)
            colours[column] =
                m_mlp ? sigmoidColour(outputs, column) : harmonicColour(features, views, column);
        return colours;
    }

private:
    static constexpr Eigen::Index harmonicsOfChannel = 9;

    static Rgb harmonicColour(const Units& features, const Units& views, int column)
    {
        const Harmonics harmonics = harmonicsOf(views.block<3, 1>(0, column));
        Rgb colour = Rgb::Constant(0.5F);
        for (Eigen::Index row = 0; row < features.rows(); ++row)
            colour[row / harmonicsOfChannel] += features(row, column) * harmonics[row % harmonicsOfChannel];
        return (colour.array() < 0).select(0, colour);
    }

    Factors m_factors;
    SmallMlp m_basis;
    /// None for spherical harmonics.
    std::optional<SmallMlp> m_mlp;
    int m_featureOctaves = 0;
    int m_viewOctaves = 0;
};

std::optional<AlphaMask> alphaMaskOf(const StoredWeights& weights, const Properties& metadata)
{
    if (!weights.has("alphaMask.mask"))
        return std::nullopt;
    const std::vector<double> shape = StoredSettings(metadata, {}).numbers("alphaMask.shape", 5);
    if (!std::ranges::all_of(shape, [](double size) { return size >= 1 && size <= 1e5; }))
        throw Error(Text::tr("its mask has no usable shape"));
    const Counts counts{std::int64_t(shape[4]), std::int64_t(shape[3]), std::int64_t(shape[2])};
    const Tensor& bits = weights.tensor("alphaMask.mask", {(counts[0] * counts[1] * counts[2] + 7) / 8});
    return AlphaMask(weights.box("alphaMask.aabb"), counts, unpackedBits(bits, BitOrder::HighestFirst));
}

class TensorfField : public MarchedField {
public:
    TensorfField(StoredWeights& weights, const Properties& metadata, const StoredSettings& settings)
        : m_box(weights.box("kwargs/aabb"))
        , m_mask(alphaMaskOf(weights, metadata))
        , m_density(weights, "state_dict/density")
        , m_usesRelu(settings.text("fea2denseAct").toLower() == u"relu")
        , m_shift(float(settings.number("density_shift")))
        , m_scale(float(settings.number("distance_scale")))
        , m_appearance(attemptParsing([&] { return Appearance(weights, settings); }))
    {
    }

    void measure(std::span<const Vec3> points, float* densities) const override
    {
        Eigen::ArrayXf components(m_density.count());
        for (const Vec3& point : points) {
            float density = 0;
            if (m_box.contains(point) && (!m_mask || m_mask->contains(point))) {
                m_density.evaluate(m_box.fractionsOf(point), components);
                density =
                    m_usesRelu ? std::max(components.sum(), 0.0F) : softplus(components.sum() + m_shift);
            }
            *densities++ = m_scale * density;
        }
    }

    void shade(std::span<const RaySample> samples, float faintest, Shade* shades) const override
    {
        std::array<float, batchPoints> densities;
        measure(pointsOf(samples), densities.data());
        for (std::size_t index = 0; index < samples.size(); ++index)
            shades[index] = {densities[index], alphaOf(densities[index], samples[index].step)};

        const std::vector<int> visible = visibleAmong({shades, samples.size()}, faintest);
        std::vector<Vec3> places(visible.size());
        std::ranges::transform(visible, places.begin(),
                               [&](int index) { return m_box.fractionsOf(samples[index].point); });
        const std::vector<Rgb> colours =
            m_appearance->coloursAt(places, vectorsOf(samples, visible, &RaySample::view));
        for (std::size_t column = 0; column < visible.size(); ++column)
            shades[visible[column]].colour = colours[column];
    }

    std::optional<Error> colourProblem() const override
    {
        if (m_appearance)
            return std::nullopt;
        return Error(
            Text::tr("this TensoRF's colour cannot be computed: %1").arg(m_appearance.error().cause()));
    }

    /// Each component is six reads from tables that fit no cache.
    std::int64_t cost() const override { return 1000 * m_density.count(); }

private:
    Box m_box;
    std::optional<AlphaMask> m_mask;
    Factors m_density;
    bool m_usesRelu;
    float m_shift;
    float m_scale;
    Result<Appearance> m_appearance;
};

LoadedField loadTensorf(const FieldRequest& request)
{
    StoredWeights weights(request.catalog, {}, request.task);
    const StoredSettings settings(request.catalog.metadata, "kwargs/");
    if (!weights.has("state_dict/density_line.0"))
        throw Error(
            Text::tr("this NeRF is TensoRF's older TensorVM; only TensorVMSplit and TensorCP are supported"));
    settings.requireAmong("fea2denseAct", {"softplus", "relu"});
    const std::vector<double> depths = settings.numbers("near_far", 2);
    if (depths == std::vector{0.0, 1.0})
        throw Error(Text::tr("a TensoRF of a forward-facing scene is not supported"));

    std::array<std::int64_t, 3> nodes;
    for (int axis = 0; axis < 3; ++axis)
        nodes[axis] =
            weights.tensor(QString("state_dict/density_line.%1").arg(2 - axis), Shape(4, StoredWeights::any))
                .shape()[2];
    LoadedField loadedField = request.blank();
    loadedField.bounds = weights.box("kwargs/aabb");
    loadedField.samples = int(std::clamp<std::int64_t>(2 * std::ranges::max(nodes), 128, 1024));
    loadedField.recognised << (weights.has("state_dict/density_plane.0") ? "TensoRF VM" : "TensoRF CP")
                           << Text::tr("%1 × %2 × %3 nodes").arg(nodes[0]).arg(nodes[1]).arg(nodes[2]);
    if (weights.has("alphaMask.mask"))
        loadedField.recognised << Text::tr("an alpha mask");
    request.load(loadedField, "TensoRF", [&] {
        FieldPointer field = std::make_shared<TensorfField>(weights, request.catalog.metadata, settings);
        return weights.cached(std::move(field));
    });
    return loadedField;
}

bool isTensorf(const Catalog& catalog)
{
    return catalog.find("kwargs/aabb")
        && (catalog.find("state_dict/density_line.0") || catalog.find("state_dict/plane_coef"));
}

} // namespace

FieldKind tensorfKind()
{
    return {isTensorf, loadTensorf};
}

} // namespace tensorscope::nerf
