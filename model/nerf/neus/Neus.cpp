#include "model/nerf/neus/Neus.h"

#include "model/core/Numbers.h"
#include "model/nerf/StoredSettings.h"
#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/march/MarchedField.h"
#include "model/nerf/neus/DistanceNetwork.h"

namespace tensorscope::nerf {
namespace {

/// It takes the point, the encoded direction, the gradient and the features, and gives blue, green and red.
struct ColourNetwork {
    ColourNetwork(StoredWeights& weights, const StoredSettings& settings, int features)
    {
        settings.requireAmong("rendering_network.mode", {"idr"});
        settings.requireAmong("rendering_network.squeeze_out", {"true"});
        const std::vector<LayerWeights> stored = weights.layers("color_network_fine/lin%1");
        const Eigen::Index directions = stored.front().inputs() - 6 - features;
        if (directions % 6 != 3 || directions / 6 > mostFrequencies || stored.back().outputs() != 3)
            throw Error(Text::tr("its colour network does not have the inputs and outputs of the mode idr"));
        requireChained(stored, stored.front().inputs());
        frequencies = doublingFrequencies(int(directions / 6));
        layers = SmallMlp(stored);
    }

    std::vector<float> frequencies;
    SmallMlp layers;
};

class NeusField : public MarchedField {
public:
    NeusField(StoredWeights& weights, const StoredSettings& settings, float scale, float steepness)
        : m_network(weights.layers("sdf_network_fine/lin%1"), scale)
        , m_steepness(steepness)
        , m_colour(
              attemptParsing([&] { return ColourNetwork(weights, settings, m_network.widths().back() - 1); }))
    {
    }

    void measure(std::span<const Vec3> points, float* densities) const override
    {
        std::vector<Vec3> inside;
        std::ranges::copy_if(points, std::back_inserter(inside), isInSphere);
        const Units distances = m_network.distances(m_network.runTrunk(vectorsOf(inside)));
        const float* next = distances.data();
        for (const Vec3& point : points)
            *densities++ = isInSphere(point) ? densityAt(*next++) : 0;
    }

    void shade(std::span<const RaySample> samples, float faintest, Shade* shades) const override
    {
        std::vector<int> places;
        for (int place = 0; place < std::ssize(samples); ++place) {
            if (faintest <= 0 || isInSphere(samples[place].point))
                places.push_back(place);
        }
        const Units points = vectorsOf(samples, places, &RaySample::point);
        const Units views = vectorsOf(samples, places, &RaySample::view);
        const DistanceNetwork::Pass trunk = m_network.runTrunk(points);
        const Units distances = m_network.distances(trunk);
        const Units gradients = m_network.gradients(trunk);
        const Units features = m_network.features(trunk);
        const Units directions = encoded(views, true, m_colour->frequencies);
        const Units colours = m_colour->layers.apply(stacked({points, directions, gradients, features}));

        std::fill_n(shades, samples.size(), Shade());
        for (int column = 0; column < std::ssize(places); ++column) {
            const RaySample& sample = samples[places[column]];
            Shade& shade = shades[places[column]];
            shade.colour = sigmoidColour(colours, column).reverse();
            if (isInSphere(sample.point)) {
                const float fall =
                    std::max(-gradients.col(column).dot(views.col(column)), 0.0F) * sample.step;
                shade.density = densityAt(distances(0, column));
                shade.alpha = alphaAcross(distances(0, column), fall);
            }
        }
    }

    std::vector<float> sample(const Grid& grid, const Channel& channel, const Task& task) const override
    {
        require(channel);
        if (channel.isDensity())
            return MarchedField::sample(grid, channel, task);
        return overGrid(grid, 1, task, [&](std::span<const Vec3> points, float* out) {
            Units values = channel.layer ? unitsOf(points, *channel.layer)
                                         : m_network.distances(m_network.runTrunk(vectorsOf(points)));
            if (!channel.unit)
                values = Units(values.colwise().mean());
            std::copy_n(values.row(channel.unit.value_or(0)).data(), points.size(), out);
        });
    }

    std::vector<float> sampleUnits(const Grid& grid, int layer, const Task& task) const override
    {
        require({layer});
        const int width = layerWidths()[layer];
        return overGrid(grid, width, task, [&](std::span<const Vec3> points, float* out) {
            Eigen::MatrixXf::Map(out, width, std::ssize(points)) =
                unitsOf(points, layer).leftCols(std::ssize(points));
        });
    }

    std::optional<Error> colourProblem() const override
    {
        if (m_colour)
            return std::nullopt;
        return Error(Text::tr("this NeuS's colour cannot be computed: %1").arg(m_colour.error().cause()));
    }

    std::vector<int> layerWidths() const override { return m_network.widths(); }
    bool hasDistance() const override { return true; }
    /// No softplus is ever zero, so none of them is skipped, as most of a NeRF's are.
    std::int64_t cost() const override { return 4 * m_network.multiplications(); }

private:
    static bool isInSphere(const Vec3& point) { return point.squaredNorm() < 1; }

    Units unitsOf(std::span<const Vec3> points, int layer) const
    {
        return m_network.run(vectorsOf(points), layer + 1).layers.back();
    }

    /// For a ray that meets the surface head-on.
    float densityAt(float distance) const { return m_steepness * sigmoid(-m_steepness * distance); }

    /// Of a step over which the distance falls by `fall`.
    float alphaAcross(float distance, float fall) const
    {
        const float before = sigmoid(m_steepness * (distance + fall / 2));
        const float after = sigmoid(m_steepness * (distance - fall / 2));
        return std::clamp((before - after + 1e-5F) / (before + 1e-5F), 0.0F, 1.0F);
    }

    DistanceNetwork m_network;
    float m_steepness;
    Result<ColourNetwork> m_colour;
};

LoadedField loadNeus(const FieldRequest& request)
{
    StoredWeights weights(request.catalog, {}, request.task);
    const StoredSettings settings(request.settings(), "model.");
    const auto scale = float(settings.number("sdf_network.scale", 1));
    if (!(scale > 0))
        throw Error(Text::tr("its distance network's scale must be above 0"));
    const auto steepness = float(std::exp(10 * weights.number("variance_network_fine/variance")));

    LoadedField loadedField = request.blank();
    loadedField.bounds = Box::cube(-1, 1);
    loadedField.surfaceLevel = steepness / 2;
    loadedField.dataFrame = tl::unexpected(Error(Text::tr("NeuS does not store how it scaled the scene")));
    loadedField.recognised << "NeuS" << Text::tr("a signed distance within the unit sphere")
                           << Text::tr("the surface is at a density of %1").arg(roundedText(steepness / 2));
    if (!settings.has("sdf_network.scale"))
        loadedField.assumed << Text::tr("a scale of 1");
    if (settings.number("neus_renderer.n_outside", 0) > 0)
        loadedField.warnings << Text::tr("Its background network, beyond the unit sphere, is left out.");
    const QString colourMode =
        settings.text("rendering_network.mode") + settings.text("rendering_network.squeeze_out");
    request.load(loadedField, "NeuS" + cacheKey(scale) + colourMode.toUtf8(), [&] {
        FieldPointer field = std::make_shared<NeusField>(weights, settings, scale, steepness);
        return weights.cached(std::move(field));
    });
    return loadedField;
}

} // namespace

FieldKind neusKind()
{
    const auto recognises = [](const Catalog& catalog) {
        return catalog.find("sdf_network_fine/lin0.bias") != nullptr;
    };
    return {recognises, loadNeus};
}

} // namespace tensorscope::nerf
