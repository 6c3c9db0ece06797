#include "model/nerf/splats/GaussianSampling.h"

#include "model/core/Parallel.h"

namespace tensorscope::nerf {
namespace {

constexpr double squaredReach = GaussianIndex::reach * GaussianIndex::reach;

/// Takes an offset from the Gaussian's centre to standard deviations along its axes.
Eigen::Matrix3d whitening(const Gaussian& gaussian, double blur = 0)
{
    const Vec3 variances = gaussian.scale.cast<double>().array().square() + blur * blur;
    // Doubles cannot follow a thinner one, and one of no size would give NaN.
    const double least = std::max(variances.maxCoeff() * 1e-14, 1e-40);
    return variances.cwiseMax(least).cwiseSqrt().cwiseInverse().asDiagonal()
         * gaussian.rotation.cast<double>().toRotationMatrix().transpose();
}

double valueOf(const Gaussian& gaussian, const Vec3& point, double blur = 0)
{
    const double distance =
        (whitening(gaussian, blur) * (point - gaussian.centre.cast<double>())).squaredNorm();
    return distance <= squaredReach ? gaussian.opacity * std::exp(-distance / 2) : 0;
}

Eigen::AlignedBox3f cubeAround(const Vec3& point, double half)
{
    return {(point.array() - half).cast<float>().matrix(), (point.array() + half).cast<float>().matrix()};
}

/// The points `start + n * step` of a whitened Gaussian.
class GridLine {
public:
    explicit GridLine(const Vec3& step)
        : m_step(step)
        , m_inverseSquare(step.squaredNorm() > 0 ? 1 / step.squaredNorm() : 0)
    {
    }

    /// What is left of a vector when it may slide along the line.
    Vec3 across(const Vec3& vector) const { return vector - m_step * (vector.dot(m_step) * m_inverseSquare); }

    /// The first n in the Gaussian's reach, and the end of those, among `count`.
    std::pair<int, int> reached(const Vec3& start, int count) const
    {
        const double spare = squaredReach - across(start).squaredNorm();
        if (!(spare >= 0))
            return {0, 0};
        if (m_inverseSquare == 0)
            return {0, count};
        const double middle = -start.dot(m_step) * m_inverseSquare;
        const double half = std::sqrt(spare * m_inverseSquare);
        const auto countBelow = [count](double limit) {
            return int(std::clamp(limit + 1, 0.0, double(count)));
        };
        return {countBelow(middle - half), countBelow(middle + half)};
    }

private:
    Vec3 m_step;
    double m_inverseSquare;
};

/// A small part of a grid. Its last axis is contiguous in memory.
struct Brick {
    Vec3 origin;
    Eigen::Matrix3d steps;
    std::array<int, 3> counts;
    Counts strides;
    float* values;

    Eigen::AlignedBox3f bounds() const
    {
        const Eigen::Matrix3d edges = steps * Vec3(counts[0] - 1, counts[1] - 1, counts[2] - 1).asDiagonal();
        return {(origin + edges.cwiseMin(0).rowwise().sum()).cast<float>(),
                (origin + edges.cwiseMax(0).rowwise().sum()).cast<float>()};
    }

    /// It visits only the points in reach, however thin and slanted the Gaussian is.
    void add(const Gaussian& gaussian) const
    {
        const Eigen::Matrix3d whiten = whitening(gaussian);
        const Vec3 start = whiten * (origin - gaussian.centre.cast<double>());
        const Eigen::Matrix3d step = whiten * steps;
        const GridLine inner(step.col(2));
        const GridLine middle(inner.across(step.col(1)));
        const GridLine outer(middle.across(inner.across(step.col(0))));
        const double curvature = step.col(2).squaredNorm();
        std::optional<double> bend;
        for (auto [plane, planeEnd] = outer.reached(middle.across(inner.across(start)), counts[0]);
             plane < planeEnd; ++plane) {
            const Vec3 planeStart = start + step.col(0) * plane;
            for (auto [row, rowEnd] = middle.reached(inner.across(planeStart), counts[1]); row < rowEnd;
                 ++row) {
                const Vec3 rowStart = planeStart + step.col(1) * row;
                const auto [first, end] = inner.reached(rowStart, counts[2]);
                if (first >= end)
                    continue;
                // From point to point a Gaussian changes by a ratio, which itself changes by a fixed one.
                const Vec3 point = rowStart + step.col(2) * first;
                double value = gaussian.opacity * std::exp(-point.squaredNorm() / 2);
                double ratio = end - first > 1 ? std::exp(-point.dot(step.col(2)) - curvature / 2) : 0;
                if (!bend)
                    bend = std::exp(-curvature);
                float* const line = values + plane * strides[0] + row * strides[1];
                for (int place = first; place < end; ++place, value *= ratio, ratio *= *bend)
                    line[place] += float(value);
            }
        }
    }
};

/// With its axes of one point first, which leaves its values where they are.
Grid withLongAxesLast(const Grid& grid)
{
    std::array axes{0, 1, 2};
    std::ranges::stable_partition(axes, [&](int axis) { return grid.counts[axis] == 1; });
    Grid turned{grid.origin};
    for (int axis = 0; axis < 3; ++axis) {
        turned.counts[axis] = grid.counts[axes[axis]];
        turned.steps[axis] = turned.counts[axis] > 1 ? grid.steps[axes[axis]] : Vec3::Zero();
    }
    return turned;
}

} // namespace

std::vector<float> sumOnGrid(const GaussianIndex& index, const Grid& grid, const Task& task)
{
    constexpr Counts brickSize{16, 32, 128};
    const Grid turned = withLongAxesLast(grid);
    Grid bricks;
    for (int axis = 0; axis < 3; ++axis)
        bricks.counts[axis] = (turned.counts[axis] + brickSize[axis] - 1) / brickSize[axis];

    std::vector<float> values(grid.size());
    parallelFor(bricks.size(), task, [&](std::int64_t number) {
        Counts first = bricks.placeOf(number);
        Brick brick{.strides = {turned.counts[1] * turned.counts[2], turned.counts[2], 1}};
        for (int axis = 0; axis < 3; ++axis) {
            first[axis] *= brickSize[axis];
            brick.counts[axis] = int(std::min(brickSize[axis], turned.counts[axis] - first[axis]));
            brick.steps.col(axis) = turned.steps[axis];
        }
        brick.origin = turned.pointAt(first);
        brick.values = &values[turned.indexOf(first)];
        index.visit(brick.bounds(), [&](const Gaussian& gaussian) {
            task.throwIfStopped();
            brick.add(gaussian);
        });
    });
    return values;
}

float sumAt(const GaussianIndex& index, const Vec3& point)
{
    double sum = 0;
    index.visit(cubeAround(point, 0), [&](const Gaussian& gaussian) { sum += valueOf(gaussian, point); });
    return float(sum);
}

Rgb colourNear(const GaussianIndex& index, const GaussianSet& gaussians, const Vec3& point,
               const Vec3& direction, double blur)
{
    // Fainter Gaussians would only cost time, and a fainter sum is the tail of some that lie far off.
    constexpr double faintestOne = 1e-3;
    constexpr double faintestSum = 0.05;
    constexpr int mostRounds = 12;
    Rgb colour = Rgb::Zero();
    double sum = 0;
    for (int round = 0; round < mostRounds && sum < faintestSum; ++round) {
        const double width = round == 0 ? 0 : std::ldexp(blur, round - 1);
        index.visit(cubeAround(point, 2 * width), [&](const Gaussian& gaussian) {
            if (const double share = valueOf(gaussian, point, width); share > faintestOne) {
                colour += float(share) * gaussians.colourOf(gaussian.number, direction.cast<float>());
                sum += share;
            }
        });
    }
    return sum > 0 ? Rgb((colour / float(sum)).cwiseMin(1)) : Rgb::Constant(0.5F);
}

} // namespace tensorscope::nerf
