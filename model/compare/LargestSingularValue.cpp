#include "model/compare/LargestSingularValue.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"

#include <Eigen/Eigenvalues>

#include <random>

namespace tensorscope {
namespace {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Divided by `unit`, so that no product leaves the range of floats.
RowMatrix scaledMatrix(const Tensor& tensor, double unit, const Task& task)
{
    if (tensor.size() > limits::regionBytes / std::int64_t(sizeof(float))) {
        throw Error(Text::tr("its stable rank needs more than %1 of memory, which is the limit")
                        .arg(byteSizeText(limits::regionBytes)));
    }
    constexpr std::int64_t batch = 1 << 16;
    RowMatrix matrix(tensor.shape()[0], tensor.shape()[1]);
    Eigen::ArrayXd values(std::min(batch, tensor.size()));
    for (std::int64_t first = 0; first < tensor.size(); first += batch) {
        task.throwIfStopped();
        const std::int64_t count = std::min(batch, tensor.size() - first);
        tensor.readValues(first, count, values.data());
        Eigen::ArrayXf::Map(matrix.data() + first, count) = (values.head(count) / unit).cast<float>();
    }
    return matrix;
}

/// AᵀA x, in one pass over A. The stripes depend on the shape alone, and so does the rounding.
Eigen::VectorXd gramProduct(const RowMatrix& matrix, const Eigen::VectorXf& vector, const Task& task)
{
    constexpr Eigen::Index shortestStripe = 256;
    const Eigen::Index stripes = std::max<Eigen::Index>(1, matrix.rows() / shortestStripe);
    Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(matrix.cols(), stripes);
    parallelFor(stripes, task, [&](std::int64_t stripe) {
        // So few rows that they are still in the cache for the second product.
        constexpr Eigen::Index together = 8;
        const Eigen::Index end = matrix.rows() * (stripe + 1) / stripes;
        Eigen::Matrix<float, Eigen::Dynamic, 1, 0, together> products;
        for (Eigen::Index row = matrix.rows() * stripe / stripes; row < end; row += together) {
            const auto rows = matrix.middleRows(row, std::min(together, end - row));
            products.noalias() = rows * vector;
            sums.col(stripe).noalias() += rows.transpose() * products;
        }
    });
    return sums.cast<double>().rowwise().sum();
}

} // namespace

// Lanczos on AᵀA. The largest value converges before the basis stops being orthogonal, so none is kept.
double largestSingularValue(const Tensor& matrix, double maxAbs, const Task& task)
{
    constexpr int mostSteps = 400;
    constexpr int stepsBetweenChecks = 4;
    constexpr double tolerance = 1e-4;
    const RowMatrix scaled = scaledMatrix(matrix, maxAbs, task);

    std::minstd_rand random;
    std::uniform_real_distribution<double> uniform(-1, 1);
    Eigen::VectorXd current(scaled.cols());
    std::generate(current.begin(), current.end(), [&] { return uniform(random); });
    current.normalize();
    Eigen::VectorXd previous = Eigen::VectorXd::Zero(scaled.cols());
    Eigen::VectorXd diagonal(mostSteps);
    Eigen::VectorXd beside(mostSteps);
    for (int step = 0; step < mostSteps; ++step) {
        Eigen::VectorXd next = gramProduct(scaled, current.cast<float>(), task);
        if (step > 0)
            next -= beside[step - 1] * previous;
        diagonal[step] = next.dot(current);
        next -= diagonal[step] * current;
        beside[step] = next.norm();

        // With no more than rounding left over, there is no further direction to take.
        constexpr double rounding = 1e-6;
        const bool isExhausted = beside[step] <= rounding * diagonal.head(step + 1).maxCoeff();
        if (isExhausted || (step + 1) % stepsBetweenChecks == 0) {
            Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
            solver.computeFromTridiagonal(diagonal.head(step + 1), beside.head(step));
            const double largest = solver.eigenvalues()[step];
            if (isExhausted
                || beside[step] * std::abs(solver.eigenvectors()(step, step)) <= tolerance * largest)
                return std::sqrt(largest) * maxAbs;
        }
        previous = std::exchange(current, next / beside[step]);
    }
    throw Error(Text::tr("its largest singular value was not found in %1 steps").arg(mostSteps));
}

} // namespace tensorscope
