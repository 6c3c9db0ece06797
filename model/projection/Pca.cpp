#include "model/projection/Pca.h"

#include "model/core/Parallel.h"
#include "model/matrix/Lanczos.h"

namespace tensorscope {

void normalizeRows(Matrix& matrix)
{
    const auto normalize = []<class T>(RowMatrix<T>& values) {
        for (auto row : values.rowwise()) {
            if (const double length = row.template cast<double>().norm(); length > 0)
                row = (row.template cast<double>() / length).template cast<T>();
        }
    };
    std::visit(normalize, matrix);
}

void centreRows(Matrix& matrix)
{
    const auto centre = []<class T>(RowMatrix<T>& values) {
        Eigen::RowVectorXd mean = Eigen::RowVectorXd::Zero(values.cols());
        for (const auto row : values.rowwise())
            mean += row.template cast<double>();
        mean /= double(values.rows());
        // In two parts, as a mean that is large beside the spread loses much in a float.
        const Eigen::RowVectorX<T> coarse = mean.cast<T>();
        const Eigen::RowVectorX<T> fine = (mean - coarse.template cast<double>()).template cast<T>();
        for (auto row : values.rowwise())
            row = row - coarse - fine;
    };
    std::visit(centre, matrix);
}

PrincipalComponents principalComponents(const Matrix& centred, int dimensions, const Task& task)
{
    const auto project = [&](const auto& values) {
        RowMatrix<double> axes =
            rightSingularVectors(centred, std::min<std::int64_t>(dimensions, values.cols()), task);
        for (auto axis : axes.rowwise()) {
            if (-axis.minCoeff() > axis.maxCoeff())
                axis = -axis;
        }

        constexpr std::int64_t blockRows = 256;
        PrincipalComponents result{Points::Zero(values.rows(), 3)};
        Eigen::VectorXd squares(values.rows());
        parallelFor((values.rows() + blockRows - 1) / blockRows, task.quiet(), [&](std::int64_t block) {
            Eigen::RowVectorXd wide(values.cols());
            for (auto row = block * blockRows; row < std::min(values.rows(), (block + 1) * blockRows);
                 ++row) {
                wide = values.row(row).template cast<double>();
                squares[row] = wide.squaredNorm();
                for (Eigen::Index axis = 0; axis < axes.rows(); ++axis)
                    result.points(row, axis) = wide.dot(axes.row(axis));
            }
        });
        const double total = squares.sum();
        for (int axis = 0; axis < 3 && total > 0; ++axis)
            result.shares[axis] = result.points.col(axis).squaredNorm() / total;
        return result;
    };
    return std::visit(project, centred);
}

} // namespace tensorscope
