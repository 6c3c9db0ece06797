#include "model/spectrum/Spectrum.h"

#include "model/core/Numbers.h"
#include "model/matrix/Lanczos.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// The relative error to allow an element. A narrow type is rounded once, from float32; the wide ones are
/// also what the arithmetic was done in, whose errors add up.
double roundingOf(DType dtype)
{
    static const QRegularExpression narrow(R"(e\dm(\d))");
    if (const QRegularExpressionMatch match = narrow.match(dtypeName(dtype)); match.hasMatch())
        return std::ldexp(1, -1 - match.captured(1).toInt());
    if (dtype == DType::BFloat16 || dtype == DType::Float16)
        return dtype == DType::BFloat16 ? 0x1p-8 : 0x1p-11;
    return dtype == DType::Float32 ? 0x1p-21 : 0x1p-47;
}

struct Lengths {
    double whole;
    /// The longest row and the longest column together, which is about the largest singular value of noise
    /// that is as large as the elements.
    double ofNoise;
};

Lengths lengthsOf(const Matrix& matrix)
{
    const auto measure = [](const auto& values) {
        Eigen::RowVectorXd columns = Eigen::RowVectorXd::Zero(values.cols());
        Eigen::RowVectorXd squares(values.cols());
        double longestRow = 0;
        for (Eigen::Index row = 0; row < values.rows(); ++row) {
            squares = values.row(row).template cast<double>().cwiseAbs2();
            columns += squares;
            longestRow = std::max(longestRow, squares.sum());
        }
        return Lengths{std::sqrt(columns.sum()), std::sqrt(longestRow) + std::sqrt(columns.maxCoeff())};
    };
    return std::visit(measure, matrix);
}

/// `matrix` has been divided by `scale`. Gives the scale of the result.
double subtract(Matrix& matrix, double scale, Matrix other)
{
    const double otherScale = rescale(other);
    const double common = std::max(scale, otherScale);
    const auto apply = [&]<class T>(RowMatrix<T>& values) {
        values = values * T(scale / common) - std::get<RowMatrix<T>>(other) * T(otherScale / common);
    };
    std::visit(apply, matrix);
    return common * rescale(matrix);
}

} // namespace

std::int64_t Spectrum::rank() const
{
    return std::ranges::count_if(values, [this](double value) { return value > floor; });
}

std::optional<double> Spectrum::stableRank() const
{
    return values.front() > 0 ? std::optional(std::pow(norm / values.front(), 2)) : std::nullopt;
}

Spectrum spectrumOf(const SpectrumInput& input, std::optional<std::int64_t> top, const Task& task)
{
    const Tensor flat = flattenedToMatrix(input.tensor);
    const DType stored = input.precision.value_or(flat.dtype());
    Spectrum spectrum{.shape = flat.shape(), .precision = isInteger(stored) ? DType::Float64 : stored};
    const std::int64_t all = std::ranges::min(flat.shape());
    const std::int64_t count = std::min(all, top.value_or(all));
    if (count > mostSingularValues) {
        throw Error(Text::tr("%1 singular values are past the limit of %2; ask for fewer with --top")
                        .arg(groupedText(count), groupedText(mostSingularValues)));
    }

    const MatrixReading how{flat.shape()[0] < flat.shape()[1],
                            !fitsFloat(flat.dtype()) || (input.minus && !fitsFloat(input.minus->dtype()))};
    Matrix matrix = readMatrix(flat, how, task);
    double scale = rescale(matrix);
    Lengths lengths = lengthsOf(matrix);
    spectrum.floor = roundingOf(spectrum.precision) * lengths.ofNoise * scale;
    if (input.minus) {
        scale = subtract(matrix, scale, readMatrix(flattenedToMatrix(*input.minus), how, task));
        lengths = lengthsOf(matrix);
    }
    spectrum.norm = lengths.whole * scale;
    spectrum.values = singularValues(matrix, count, task);
    for (double& value : spectrum.values)
        value *= scale;
    // The solver's own error, which matters only in float64.
    spectrum.floor = std::max(spectrum.floor, 1e-13 * spectrum.values.front());
    return spectrum;
}

} // namespace tensorscope
