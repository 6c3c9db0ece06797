#pragma once

#include "model/catalog/Gaussians.h"
#include "model/nerf/Rendering.h"

namespace tensorscope::nerf {

/// One Gaussian, without its colour.
struct Gaussian {
    Eigen::Vector3f centre;
    /// The standard deviations along its own axes.
    Eigen::Vector3f scale;
    Eigen::Quaternion<float, Eigen::DontAlign> rotation;
    float opacity;
    /// Its place in the file.
    std::uint32_t number;
};

/// 3D Gaussians in true units and in the file's order, laid out for vector instructions.
class GaussianSet {
public:
    /// A block holds one value of this many Gaussians, then the next value, and so on.
    static constexpr int blockSize = 8;
    static constexpr int batchSize = 4096;
    enum Value { X, Y, Z, ScaleX, ScaleY, ScaleZ, TurnW, TurnX, TurnY, TurnZ, Opacity, ShapeValues };

    /// Whole blocks. Padding, and any Gaussian that is broken, has opacity 0.
    struct Batch {
        std::vector<float> shapes;
        /// Red, green and blue of each harmonic in turn.
        std::vector<float> colours;

        int blocks() const { return int(shapes.size()) / (ShapeValues * blockSize); }
    };

    /// Throws at once if they would not fit in memory.
    GaussianSet(const GaussianTensors& tensors, const Task& task);

    std::int64_t count() const { return m_count; }
    int harmonics() const { return m_harmonics; }
    const std::vector<Batch>& batches() const { return m_batches; }
    /// How many are left out, as they hold a NaN or are infinite.
    std::int64_t brokenCount() const { return m_brokenCount; }
    std::int64_t bytes() const
    {
        return m_count * (ShapeValues + 3 * m_harmonics) * std::int64_t(sizeof(float));
    }

    Gaussian at(std::int64_t number) const;
    /// To an eye that looks along `direction`.
    Rgb colourOf(std::int64_t number, const Eigen::Vector3f& direction) const;

private:
    std::int64_t m_count;
    int m_harmonics;
    std::vector<Batch> m_batches;
    std::int64_t m_brokenCount = 0;
};

} // namespace tensorscope::nerf
