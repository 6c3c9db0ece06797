#pragma once

#include "model/nerf/Pinhole.h"

namespace tensorscope::nerf {

/// Red, green and blue, from 0 to 1.
using Rgb = Eigen::Vector3f;

struct RenderSettings {
    static constexpr int mostSamples = 1 << 16;

    enum class Quality {
        Exact,
        /// For a moving camera: at once, from an approximation, and perhaps in fewer pixels than were asked.
        Rough,
    };

    /// Samples are evenly spaced in depth from `near` to `far`, both included. Gaussians use none of the
    /// three.
    double near = 2;
    double far = 6;
    int samples = 128;
    Rgb background = Rgb::Ones();
    /// Space outside it counts as empty. It cuts away the fog where no camera looked.
    std::optional<Box> clip;
    Quality quality = Quality::Exact;
    /// For a scene without end: beyond a depth of 1, samples are evenly spaced in 1 / depth.
    bool spreadsOut = false;

    bool operator==(const RenderSettings&) const = default;
};

/// What a camera sees of a field, in rows from the top.
struct Picture {
    QSize size;
    /// `[height, width, 3]`, from 0 to 1, over the background.
    std::vector<float> colour;
    /// `[height, width]`: the sum of weight times t. It is 0 where a ray meets nothing.
    std::vector<float> depth;
    /// `[height, width]`: the sum of the weights.
    std::vector<float> opacity;

    /// All zeros. Throws if it is empty or too large.
    static Picture blank(QSize size);
    /// `seen` is the sum of weight times colour.
    void setPixel(std::int64_t index, const Rgb& seen, float pixelDepth, float pixelOpacity,
                  const Rgb& background);
};

/// All that one pixel's ray meets, nearest first.
struct RayTrace {
    struct Sample {
        double t = 0;
        float density = 0;
        /// Its share of the pixel.
        float weight = 0;
        Rgb colour = Rgb::Zero();
    };

    /// In the coordinates that slices have, so a forward-facing scene's is in device coordinates.
    Ray ray;
    std::vector<Sample> samples;
    /// The pixel's, as a picture has them.
    Rgb colour = Rgb::Zero();
    float depth = 0;
};

} // namespace tensorscope::nerf
