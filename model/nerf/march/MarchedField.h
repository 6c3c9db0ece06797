#pragma once

#include "model/nerf/DensityField.h"
#include "model/nerf/dense/Units.h"

namespace tensorscope::nerf {

struct RaySample {
    Vec3 point;
    /// The way that the eye looks; of length 1.
    Vec3 view;
    /// The length of ray that it stands for.
    float step;
};

struct Shade {
    float density = 0;
    /// The share of the light that it stops.
    float alpha = 0;
    Rgb colour = Rgb::Zero();
};

float alphaOf(float density, float step);

/// A field that is pictured by marching along rays. A kind says what is at a batch of points, and this does
/// the rest: grids, pictures both exact and rough, and a pixel's ray.
class MarchedField : public DensityField {
public:
    static constexpr int batchPoints = 2 * columnMultiple;

    /// A forward-facing field lies in device coordinates, into which its rays are carried.
    explicit MarchedField(bool isForwardFacing = false);
    ~MarchedField() override;

    /// These two work on the calling thread, on up to `batchPoints`.
    virtual void measure(std::span<const Vec3> points, float* densities) const = 0;
    /// Where the alpha is below `faintest`, the colour may be left out.
    virtual void shade(std::span<const RaySample> samples, float faintest, Shade* shades) const = 0;

    bool isForwardFacing() const { return m_isForwardFacing; }

    std::vector<float> sample(const Grid& grid, const Channel& channel, const Task& task) const override;
    std::vector<float> sampleAt(std::span<const Vec3> points, const Task& task) const override;
    std::optional<Error> colourProblem() const override { return std::nullopt; }
    std::vector<Rgb> coloursAt(std::span<const Vec3> points, std::span<const Vec3> directions,
                               const Task& task) const override;
    Picture render(const Pinhole& camera, const RenderSettings& settings, const Task& task) const override;
    RayTrace traceRay(const Pinhole& camera, QPoint pixel, const RenderSettings& settings) const override;

protected:
    /// On all cores. `evaluate` writes `valuesPerPoint` values for each point of a batch.
    static std::vector<float> overGrid(const Grid& grid, int valuesPerPoint, const Task& task,
                                       const std::function<void(std::span<const Vec3>, float*)>& evaluate);

private:
    void requireColour() const;
    Picture roughPicture(const Pinhole& camera, const RenderSettings& settings, const Task& task) const;

    bool m_isForwardFacing;
};

/// Calls `visit(first, count)` for each batch in turn.
template <class Visit>
void forEachBatch(std::size_t total, Visit visit)
{
    for (std::size_t first = 0; first < total; first += MarchedField::batchPoints)
        visit(first, std::min<std::size_t>(MarchedField::batchPoints, total - first));
}

/// Any number of samples, on the calling thread.
std::vector<Shade> shadesOf(const MarchedField& field, std::span<const RaySample> samples, float faintest);

/// The places of the shades that need a colour.
std::vector<int> visibleAmong(std::span<const Shade> shades, float faintest);
/// Three rows, of the points or the views of the samples at `places`.
Units vectorsOf(std::span<const RaySample> samples, std::span<const int> places, Vec3 RaySample::*member);
Units vectorsOf(std::span<const Vec3> points);
std::vector<Vec3> pointsOf(std::span<const RaySample> samples);

} // namespace tensorscope::nerf
