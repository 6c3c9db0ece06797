#include "model/nerf/march/RoughVolume.h"

#include "model/core/Parallel.h"

#include <QCache>

#include <cmath>
#include <mutex>

namespace tensorscope::nerf {
namespace {

constexpr int finestSide = 128;
/// Up to this side all points are baked, as a coarser grid misses too much to guide it.
constexpr int finestWholeSide = 56;
constexpr float faintestVoxel = 0.002F;
constexpr float voxelUnit = 65535;

} // namespace

std::int64_t pointsAtOnce(const MarchedField& field)
{
    constexpr std::int64_t multiplicationsPerCore = 4'000'000'000;
    // What a point costs beside its multiplications: encoding it, and keeping the result.
    constexpr std::int64_t overhead = 60'000;
    return std::max<std::int64_t>(multiplicationsPerCore * coreCount() / (field.cost() + overhead), 512);
}

/// Bakes ever finer volumes of one box of one field, a little at a time.
class RoughVolume::Bakery {
public:
    struct Shelf {
        std::mutex mutex;
        /// By the field's serial. They are here, and not with their fields, as playing a run's steps would
        /// leave one with every checkpoint.
        QCache<std::uint64_t, std::shared_ptr<Bakery>> bakeries{4};
    };

    static Shelf& shelf()
    {
        // Never destroyed, since a field may outlive it.
        static auto* const kept = new Shelf;
        return *kept;
    }

    Bakery(const Box& box, Vec3 eye)
        : m_box(box)
        , m_eye(std::move(eye))
    {
    }

    const Box& box() const { return m_box; }

    std::shared_ptr<const RoughVolume> refine(const MarchedField& field, const Task& task)
    {
        const std::scoped_lock lock(m_mutex);
        const std::int64_t points = pointsAtOnce(field);
        if (m_done && m_done->m_side == finestSide)
            return m_done;
        if (!m_next) {
            const int side = m_done ? m_done->m_side * 7 / 4 : int(std::cbrt(2 * points));
            m_next = std::make_shared<RoughVolume>(m_box, side > finestSide * 3 / 4 ? finestSide : side);
            m_nextRow = 0;
        }
        const RoughVolume* guide = m_next->m_side > finestWholeSide ? m_done.get() : nullptr;
        m_nextRow =
            m_next->bake(field, m_eye, guide, m_nextRow, m_done ? points / 2 : m_next->m_grid.size(), task);
        if (m_nextRow == m_next->rowCount()) {
            m_next->finish();
            m_done = std::exchange(m_next, nullptr);
        }
        return m_done;
    }

private:
    Box m_box;
    Vec3 m_eye;
    std::mutex m_mutex;
    std::shared_ptr<const RoughVolume> m_done;
    std::shared_ptr<RoughVolume> m_next;
    std::int64_t m_nextRow = 0;
};

std::shared_ptr<const RoughVolume> RoughVolume::refined(const MarchedField& field, const Box& box,
                                                        const Vec3& eye, const Task& task)
{
    Bakery::Shelf& shelf = Bakery::shelf();
    std::unique_lock lock(shelf.mutex);
    const std::shared_ptr<Bakery>* kept = shelf.bakeries.object(field.serial());
    const auto bakery = kept && (*kept)->box() == box ? *kept : std::make_shared<Bakery>(box, eye);
    shelf.bakeries.insert(field.serial(), new std::shared_ptr(bakery));
    lock.unlock();
    return bakery->refine(field, task.quiet());
}

void RoughVolume::forget(const MarchedField& field)
{
    const std::scoped_lock lock(Bakery::shelf().mutex);
    Bakery::shelf().bakeries.remove(field.serial());
}

RoughVolume::RoughVolume(const Box& box, int side)
    : m_box(box)
    , m_side(side)
    , m_spacing(box.extent().maxCoeff() / (side - 1))
{
    Counts counts;
    for (int axis = 0; axis < 3; ++axis)
        counts[axis] = std::max<std::int64_t>(std::llround(box[axis].size() / m_spacing), 1) + 1;
    m_grid = Grid::filling(box, counts);
    m_strides = {int(counts[1] * counts[2]), int(counts[2]), 1};
    m_lastCell = {float(counts[0] - 2), float(counts[1] - 2), float(counts[2] - 2), 0};
    m_voxels.assign(m_grid.size(), Voxel::Zero());
}

std::int64_t RoughVolume::bake(const MarchedField& field, const Vec3& eye, const RoughVolume* coarser,
                               std::int64_t firstRow, std::int64_t points, const Task& task)
{
    // Looking a point up in the coarser volume is far quicker than evaluating it, but not free.
    constexpr std::int64_t mostRows = 2048;
    const std::int64_t endRow = coarser ? std::min(firstRow + mostRows, rowCount()) : rowCount();
    std::vector<std::int64_t> places;
    std::int64_t row = firstRow;
    for (; row < endRow && std::ssize(places) < points; ++row) {
        for (Counts at = m_grid.placeOf(row * m_grid.counts[2]); at[2] < m_grid.counts[2]; ++at[2]) {
            if (!coarser || coarser->hasMatterNear(m_grid.pointAt(at)))
                places.push_back(m_grid.indexOf(at));
        }
    }
    constexpr std::int64_t batch = MarchedField::batchPoints;
    parallelFor((std::ssize(places) + batch - 1) / batch, task, [&](std::int64_t index) {
        bakeBatch(
            field, eye,
            std::span(places).subspan(index * batch, std::min(batch, std::ssize(places) - index * batch)));
    });
    return row;
}

void RoughVolume::bakeBatch(const MarchedField& field, const Vec3& eye, std::span<const std::int64_t> places)
{
    std::vector<RaySample> samples;
    samples.reserve(places.size());
    for (const std::int64_t place : places) {
        const Vec3 point = m_grid.pointAt(m_grid.placeOf(place));
        const Vec3 view = field.isForwardFacing() ? Vec3(-Vec3::UnitZ()) : (point - eye).normalized();
        samples.push_back({point, view, float(m_spacing)});
    }
    const std::vector<Shade> shades = shadesOf(field, samples, faintestVoxel);
    for (std::size_t index = 0; index < places.size(); ++index) {
        const float alpha = shades[index].alpha;
        const Rgb colour = shades[index].colour.cwiseMin(1);
        if (alpha >= faintestVoxel && colour.allFinite())
            m_voxels[places[index]] =
                (colour.homogeneous().eval().array() * (alpha * voxelUnit)).cast<std::uint16_t>();
    }
}

void RoughVolume::finish()
{
    m_hasMatter.resize(m_voxels.size());
    std::ranges::transform(m_voxels, m_hasMatter.begin(), [](const Voxel& voxel) { return voxel[3] > 0; });
    Eigen::Map<Eigen::Array<std::uint8_t, Eigen::Dynamic, 1>> all(m_hasMatter.data(),
                                                                  std::ssize(m_hasMatter));
    for (const int stride : m_strides)
        all.head(all.size() - stride) =
            all.head(all.size() - stride).max(all.tail(all.size() - stride)).eval();
}

Eigen::Array4f RoughVolume::placeOf(const Vec3& point) const
{
    const Vec3 place =
        (point - m_grid.origin).cwiseQuotient(m_grid.steps[0] + m_grid.steps[1] + m_grid.steps[2]);
    return {float(place.x()), float(place.y()), float(place.z()), 0};
}

Eigen::Array4i RoughVolume::cellOf(const Eigen::Array4f& place) const
{
    return place.max(0).min(m_lastCell).cast<int>();
}

int RoughVolume::indexOf(const Eigen::Array4i& cell) const
{
    return cell[0] * m_strides[0] + cell[1] * m_strides[1] + cell[2];
}

bool RoughVolume::hasMatterNear(const Vec3& point) const
{
    return m_hasMatter[indexOf(cellOf(placeOf(point)))] != 0;
}

Eigen::Array4f RoughVolume::blended(int index, const Eigen::Array4f& shares) const
{
    const auto between = [](const Eigen::Array4f& low, const Eigen::Array4f& high,
                            float share) -> Eigen::Array4f { return low + (high - low) * share; };
    const auto alongZ = [&](int first) {
        return between(m_voxels[first].cast<float>(), m_voxels[first + 1].cast<float>(), shares[2]);
    };
    const auto alongY = [&](int first) {
        return between(alongZ(first), alongZ(first + m_strides[1]), shares[1]);
    };
    return between(alongY(index), alongY(index + m_strides[0]), shares[0]) / voxelUnit;
}

Blend RoughVolume::march(const Course& course, const Interval& depths) const
{
    constexpr float leastTransmittance = 0.01F;
    const Interval inside = course.ray.within(m_box);
    const Interval marched{std::max(inside.low, depths.low), std::min(inside.high, depths.high)};
    const double step = m_spacing / course.length;
    Blend blend;
    if (marched.isEmpty())
        return blend;

    Eigen::Array4f place = placeOf(course.ray.pointAt(marched.low));
    const Eigen::Array4f advance = placeOf(course.ray.pointAt(marched.low + step)) - place;
    const int steps = int(std::min(marched.size() / step, 2.0 * m_side)) + 1;
    for (int taken = 0; taken < steps && blend.transmittance > leastTransmittance;
         ++taken, place += advance) {
        const Eigen::Array4i cell = cellOf(place);
        const int index = indexOf(cell);
        if (!m_hasMatter[index])
            continue;
        const Eigen::Array4f voxel = blended(index, place - cell.cast<float>());
        if (voxel[3] > 0)
            blend.add(voxel[3], voxel.head<3>() / voxel[3], marched.low + taken * step);
    }
    return blend;
}

Picture RoughVolume::picture(const RaySampler& sampler, const Task& task) const
{
    const RenderSettings& settings = sampler.settings();
    Picture picture = Picture::blank(sampler.size());
    parallelFor(picture.size.height(), task, [&](std::int64_t row) {
        for (int column = 0; column < picture.size.width(); ++column) {
            const std::optional<Course> course = sampler.unclippedCourseOf({column, int(row)});
            const Blend blend = course ? march(*course, {settings.near, settings.far}) : Blend();
            picture.setPixel(row * picture.size.width() + column, blend.colour, blend.depth, blend.opacity(),
                             settings.background);
        }
    });
    return picture;
}

} // namespace tensorscope::nerf
