#include "model/nerf/hashgrid/HashField.h"

#include "model/core/Numbers.h"
#include "model/nerf/Harmonics.h"
#include "model/nerf/hashgrid/GridKernel.h"
#include "model/nerf/march/MarchedField.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

static_assert(GridLookup::mostColumns == MarchedField::batchPoints);

constexpr int harmonicCount = std::tuple_size_v<Harmonics>;

std::vector<LayerWeights> withFirstOutputOnly(std::vector<LayerWeights> layers)
{
    layers.back().keepFirstOutputs(1);
    return layers;
}

/// The sides of its layers, from the inputs to the outputs.
std::vector<int> paddedWidths(const FusedMlp& mlp)
{
    const auto padded = [&](int count) {
        return (count + mlp.alignment - 1) / mlp.alignment * mlp.alignment;
    };
    std::vector<int> widths(mlp.hiddenLayers + 2, mlp.width);
    widths.front() = padded(mlp.inputs);
    widths.back() = padded(mlp.outputs);
    return widths;
}

class HashField : public MarchedField {
public:
    explicit HashField(HashNetwork network)
        : m_network(std::move(network))
        , m_rows(m_network.table.data() + std::ssize(m_network.table)
                 - rowCount(m_network.levels) * m_network.features)
        , m_density(withFirstOutputOnly(m_network.densityLayers))
        , m_outputs(m_network.densityLayers)
        , m_colour(m_network.colourLayers)
    {
    }

    void measure(std::span<const Vec3> points, float* densities) const override
    {
        const std::vector<int> places = occupiedAmong(points);
        const Units outputs = m_density.apply(featuresAt(points, places));
        std::fill_n(densities, points.size(), 0.0F);
        for (int column = 0; column < std::ssize(places); ++column)
            densities[places[column]] = densityFrom(outputs(0, column));
    }

    void shade(std::span<const RaySample> samples, float faintest, Shade* shades) const override
    {
        const std::vector<Vec3> points = pointsOf(samples);
        std::vector<int> places;
        for (int place = 0; place < std::ssize(points); ++place) {
            if (faintest <= 0 || isOccupied(points[place]))
                places.push_back(place);
        }
        const Units outputs = m_outputs.apply(featuresAt(points, places));

        std::fill_n(shades, samples.size(), Shade());
        std::vector<int> visible;
        Units harmonics = unitsFor(harmonicCount, places.size());
        for (int column = 0; column < std::ssize(places); ++column) {
            const RaySample& sample = samples[places[column]];
            const float density =
                faintest > 0 || isOccupied(sample.point) ? densityFrom(outputs(0, column)) : 0;
            shades[places[column]] = {density, alphaOf(density, sample.step)};
            if (shades[places[column]].alpha < faintest)
                continue;
            visible.push_back(column);
            harmonics.col(column) =
                Eigen::VectorXf::Map(harmonicsFor(sample.view.cast<float>()).data(), harmonicCount);
        }
        const Units colours = m_colour.apply(columnsOf(colourInputs(outputs, harmonics), visible));
        for (int column = 0; column < std::ssize(visible); ++column)
            shades[places[visible[column]]].colour = sigmoidColour(colours, column);
    }

    /// A level's eight reads take as long as some hundreds of multiplications.
    std::int64_t cost() const override
    {
        return 1000 * std::ssize(m_network.levels) + m_outputs.multiplications();
    }

private:
    bool isOccupied(const Vec3& point) const
    {
        if (const std::optional<Box>& box = m_network.box) {
            const auto isOnFace = [&](int axis) {
                return point[axis] == (*box)[axis].low || point[axis] == (*box)[axis].high;
            };
            if (!box->contains(point)
                || (m_network.excludesFaces && (isOnFace(0) || isOnFace(1) || isOnFace(2))))
                return false;
        }
        return m_network.occupancy.contains(point);
    }

    std::vector<int> occupiedAmong(std::span<const Vec3> points) const
    {
        std::vector<int> places;
        places.reserve(points.size());
        for (int place = 0; place < std::ssize(points); ++place) {
            if (isOccupied(points[place]))
                places.push_back(place);
        }
        return places;
    }

    /// Where it lies in the grid, from 0 to 1.
    Vec3 sharesOf(const Vec3& point) const
    {
        if (m_network.box)
            return m_network.box->fractionsOf(point);
        const double nearness = 1 / std::max(point.cwiseAbs().maxCoeff(), 1.0);
        return point.array() * ((2 - nearness) * nearness / 4) + 0.5;
    }

    Units featuresAt(std::span<const Vec3> points, std::span<const int> places) const
    {
        Units shares = unitsFor(3, places.size());
        for (int column = 0; column < std::ssize(places); ++column) {
            const Vec3 exact = sharesOf(points[places[column]]);
            // The kernel reads the table wherever these point, so not even a NaN may pass.
            for (int axis = 0; axis < 3; ++axis)
                shares(axis, column) = exact[axis] > 0 ? float(std::min(exact[axis], 1.0)) : 0;
        }
        Units features(std::ssize(m_network.levels) * m_network.features, shares.cols());
        lookUpGrid({m_network.levels, m_network.features, m_rows, shares.data(), std::size_t(shares.cols()),
                    features.data()});
        return features;
    }

    float densityFrom(float output) const
    {
        return m_network.densityScale * (m_network.isExponential ? std::exp(output) : std::max(output, 0.0F));
    }

    Harmonics harmonicsFor(const Eigen::Vector3f& view) const
    {
        if (!m_network.hasShiftedHarmonics)
            return harmonicsOf(view);
        Harmonics harmonics = harmonicsOf((view.array() + 1) / 2);
        for (int odd = 1; odd < harmonicCount; odd += 2)
            harmonics[odd] = -harmonics[odd];
        return harmonics;
    }

    Units colourInputs(const Units& outputs, const Units& harmonics) const
    {
        if (m_network.colourInputs == HashNetwork::ColourInputs::OutputsFirst)
            return stacked({outputs, harmonics});
        const Units further = outputs.bottomRows(outputs.rows() - 1);
        return stacked({harmonics, further});
    }

    HashNetwork m_network;
    const float* m_rows;
    SmallMlp m_density;
    SmallMlp m_outputs;
    SmallMlp m_colour;
};

} // namespace

FieldPointer hashField(HashNetwork network)
{
    if (rowCount(network.levels) * network.features > std::ssize(network.table))
        throw Error(Text::tr("the grid has fewer values than its levels need"));
    requireChained(network.densityLayers, std::ssize(network.levels) * network.features);
    const bool takesDensity = network.colourInputs == HashNetwork::ColourInputs::OutputsFirst;
    requireColourChain(network.colourLayers,
                       harmonicCount + network.densityLayers.back().outputs() - (takesDensity ? 0 : 1));
    return std::make_shared<HashField>(std::move(network));
}

std::int64_t FusedMlp::size() const
{
    const std::vector<int> widths = paddedWidths(*this);
    std::int64_t count = 0;
    for (std::size_t layer = 1; layer < widths.size(); ++layer)
        count += std::int64_t(widths[layer - 1]) * widths[layer];
    return count;
}

std::vector<LayerWeights> FusedMlp::layersAt(const float* params, float padding) const
{
    const std::vector<int> widths = paddedWidths(*this);
    std::vector<LayerWeights> layers;
    for (std::size_t layer = 1; layer < widths.size(); ++layer) {
        layers.push_back({QString::number(layer - 1), Units::Map(params, widths[layer], widths[layer - 1]),
                          Eigen::VectorXf::Zero(widths[layer])});
        params += layers.back().matrix.size();
    }
    layers.front().fixLastInputs(Eigen::VectorXf::Constant(widths.front() - inputs, padding));
    layers.back().keepFirstOutputs(outputs);
    return layers;
}

void requireCount(const QString& name, std::int64_t stored, std::int64_t expected, const QString& what)
{
    if (stored != expected) {
        throw Error(Text::tr("\"%1\" has %2 values, but its settings come to %3, for %4")
                        .arg(name, groupedText(stored), groupedText(expected), what));
    }
}

} // namespace tensorscope::nerf
