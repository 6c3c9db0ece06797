#include "model/nerf/splats/GaussianScene.h"

#include "model/nerf/StoredSettings.h"
#include "model/tensor/Records.h"

namespace tensorscope::nerf {
namespace {

/// The finite values of x, y, z and the first scale in some rows from all over the file, each in order.
std::array<std::vector<float>, 4> sortedSample(const GaussianTensors& tensors, const Task& task)
{
    constexpr std::int64_t rowsEach = 64;
    const std::int64_t stretches = std::min<std::int64_t>(256, (tensors.count + rowsEach - 1) / rowsEach);
    std::vector<Tensor> columns = tensors.centres;
    columns.push_back(tensors.scales.front());
    std::array<std::vector<float>, 4> sample;
    for (std::int64_t stretch = 0; stretch < stretches; ++stretch) {
        task.throwIfStopped();
        const std::int64_t first = tensors.count * stretch / stretches;
        const std::int64_t rows = std::min(rowsEach, tensors.count * (stretch + 1) / stretches - first);
        const std::vector<float> values = readColumns(columns, first, rows);
        for (std::int64_t index = 0; index < 4 * rows; ++index) {
            if (std::isfinite(values[index]))
                sample[index / rows].push_back(values[index]);
        }
    }
    for (std::vector<float>& values : sample)
        std::ranges::sort(values);
    return sample;
}

} // namespace

Box frameOf(const GaussianTensors& tensors, const Task& task)
{
    const std::array<std::vector<float>, 4> sample = sortedSample(tensors, task);
    if (std::ranges::any_of(sample, &std::vector<float>::empty))
        return Box::cube(-1, 1);
    const auto quantile = [&](int column, double share) -> double {
        return sample[column][std::size_t(share * double(sample[column].size()))];
    };
    double widestMiddle = 0;
    for (int axis = 0; axis < 3; ++axis)
        widestMiddle = std::max(widestMiddle, quantile(axis, 0.75) - quantile(axis, 0.25));

    // An object ends well within this much of its middle half. A background goes on far beyond.
    const double fence = 1.5 * widestMiddle;
    const double size = std::exp(std::clamp(quantile(3, 0.5), -10.0, 10.0));
    const double margin = widestMiddle / 10 + 2 * size;
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = std::max(quantile(axis, 0.001), quantile(axis, 0.25) - fence);
        const double high = std::min(quantile(axis, 0.999), quantile(axis, 0.75) + fence);
        const double room = std::max(margin, std::abs(low) * 1e-4);
        box[axis] = {roundedTo(low - room, room / 2), roundedTo(high + room, room / 2)};
    }
    return box;
}

std::vector<TrainingCamera> storedCameras(const Catalog& catalog, const QString& photographs)
{
    const TensorEntry* names = catalog.find("cameras/name");
    const TensorEntry* poses = catalog.find("cameras/pose");
    const TensorEntry* lenses = catalog.find("cameras/lens");
    const std::int64_t count = names && !names->tensor.isNumeric() ? names->tensor.size() : 0;
    if (count == 0 || !poses || !lenses || poses->tensor.shape() != Shape{count, 3, 4}
        || lenses->tensor.shape() != Shape{count, 4})
        return {};

    const std::vector<double> poseValues = poses->tensor.readAll<double>();
    const std::vector<double> lensValues = lenses->tensor.readAll<double>();
    std::vector<TrainingCamera> cameras;
    for (const QByteArray& stored : names->tensor.readStrings()) {
        const Eigen::Vector4d lens(&lensValues[4 * cameras.size()]);
        Pinhole camera{
            .focal = lens[2], .size = {int(lens[0]), int(lens[1])}, .pixelAspect = lens[3] / lens[2]};
        camera.pose = poseOf(&poseValues[12 * cameras.size()]);
        camera.pose.linear().rightCols<2>() *= -1;
        const QString name = QString::fromUtf8(stored);
        cameras.push_back({name, camera, photographs.isEmpty() ? QString() : photographs + '/' + name});
    }
    return cameras;
}

std::optional<Vec3> upOf(const std::vector<TrainingCamera>& cameras)
{
    Vec3 mean = Vec3::Zero();
    Eigen::Matrix3d sideways = Eigen::Matrix3d::Zero();
    for (const TrainingCamera& training : cameras) {
        const Eigen::Matrix3d axes = training.camera.pose.linear();
        mean += axes.col(1);
        sideways += axes.col(0) * axes.col(0).transpose();
    }
    // Their own mean "up" leans where they look. It loses its share along their sides, and decides alone
    // where they all face one way.
    const Vec3 up =
        (sideways + Eigen::Matrix3d::Identity() * 0.005 * double(cameras.size())).inverse() * mean;
    if (!(up.norm() > 0 && up.allFinite()))
        return std::nullopt;

    constexpr double nearlyParallel = 0.999;
    int axis = 0;
    const bool isAlongAxis = up.normalized().cwiseAbs().maxCoeff(&axis) > nearlyParallel;
    return isAlongAxis ? Vec3(Vec3::Unit(axis) * std::copysign(1.0, up[axis])) : up.normalized();
}

} // namespace tensorscope::nerf
