#include "model/nerf/DensityField.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "model/tensor/Tensor.h"

#include <unistd.h>

namespace tensorscope::nerf {
namespace {

class TensorField : public DensityField {
public:
    TensorField(const Tensor& tensor, const Box& box, const Task& task)
        : m_box(box)
        , m_stored{.counts = {tensor.shape()[0], tensor.shape()[1], tensor.shape()[2]}}
    {
        requireRoom(m_stored.counts);
        m_values = tensor.readAll<float>(task);
    }

    std::vector<float> sample(const Grid& grid, const Channel& channel, const Task& task) const override
    {
        require(channel);
        requireRoom(grid.counts);
        std::vector<float> values(grid.size());
        parallelFor(grid.counts[0], task, [&](std::int64_t first) {
            for (Counts at{first, 0, 0}; at[1] < grid.counts[1]; ++at[1]) {
                for (at[2] = 0; at[2] < grid.counts[2]; ++at[2])
                    values[grid.indexOf(at)] = valueNearest(grid.pointAt(at));
            }
        });
        return values;
    }

    std::vector<float> sampleAt(std::span<const Vec3> points, const Task&) const override
    {
        std::vector<float> values;
        for (const Vec3& point : points)
            values.push_back(valueNearest(point));
        return values;
    }

    std::optional<Counts> storedCounts() const override { return m_stored.counts; }

private:
    float valueNearest(const Vec3& point) const
    {
        Counts at;
        for (int axis = 0; axis < 3; ++axis) {
            const double fraction = std::clamp(m_box[axis].fractionOf(point[axis]), 0.0, 1.0);
            at[axis] = std::llround(fraction * double(m_stored.counts[axis] - 1));
        }
        return m_values[m_stored.indexOf(at)];
    }

    Box m_box;
    Grid m_stored;
    std::vector<float> m_values;
};

} // namespace

DensityField::DensityField()
{
    static std::atomic<std::uint64_t> made = 0;
    m_serial = ++made;
}

std::vector<float> DensityField::sampleUnits(const Grid& grid, int layer, const Task& task) const
{
    return sample(grid, {layer}, task);
}

std::optional<Error> DensityField::colourProblem() const
{
    return Error(Text::tr("this field has a density, but no colour"));
}

std::vector<Rgb> DensityField::coloursAt(std::span<const Vec3>, std::span<const Vec3>, const Task&) const
{
    throw Error(*DensityField::colourProblem());
}

Picture DensityField::render(const Pinhole&, const RenderSettings&, const Task&) const
{
    throw Error(*DensityField::colourProblem());
}

RayTrace DensityField::traceRay(const Pinhole&, QPoint, const RenderSettings&) const
{
    throw Error(*DensityField::colourProblem());
}

void DensityField::require(const Channel& channel) const
{
    if (channel.isDistance && !hasDistance())
        throw Error(Text::tr("this field has no signed distance"));
    if (channel.isDistance && channel.layer)
        throw Error(Text::tr("ask for the signed distance or for a layer, not for both"));
    if (!channel.layer) {
        if (channel.unit)
            throw Error(Text::tr("a unit belongs to a layer: give --layer too"));
        return;
    }
    const std::vector<int> widths = layerWidths();
    const int layer = *channel.layer;
    if (widths.empty())
        throw Error(storedCounts() ? Text::tr("a stored volume has no layers to show")
                                   : Text::tr("this field has no layers to show"));
    if (layer < 0 || layer >= std::ssize(widths))
        throw Error(
            Text::tr("there is no layer %1: the trunk has layers 0 to %2").arg(layer).arg(widths.size() - 1));
    if (channel.unit && (*channel.unit < 0 || *channel.unit >= widths[layer])) {
        throw Error(Text::tr("there is no unit %1: layer %2 has units 0 to %3")
                        .arg(*channel.unit)
                        .arg(layer)
                        .arg(widths[layer] - 1));
    }
}

bool isVolume(const Tensor& tensor)
{
    return tensor.rank() == 3 && tensor.isNumeric();
}

FieldPointer tensorField(const Tensor& tensor, const Box& box, const Task& task)
{
    if (!isVolume(tensor) || tensor.size() == 0)
        throw Error(Text::tr("a volume is numbers on three axes, but this is %1 %2")
                        .arg(dtypeName(tensor.dtype()), shapeText(tensor.shape())));
    return std::make_shared<TensorField>(tensor, box, task);
}

void requireRoom(const Counts& counts, std::int64_t valuesPerPoint)
{
    const std::int64_t installed = std::int64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    const std::int64_t room =
        installed > 0 ? std::min(limits::regionBytes, installed / 2) : limits::regionBytes;
    double bytes = sizeof(float);
    QStringList sizes;
    for (const std::int64_t count : {counts[0], counts[1], counts[2], valuesPerPoint}) {
        bytes *= double(count);
        if (count > 1)
            sizes += QString::number(count);
    }
    if (bytes > double(room)) {
        throw Error(
            Text::tr("%1 values need %2 GiB of memory, and the limit is %3: lower the resolution")
                .arg(sizes.join(u" × "), roundedText(bytes / 1024 / limits::mebibyte), byteSizeText(room)));
    }
}

} // namespace tensorscope::nerf
