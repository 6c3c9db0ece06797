#include "model/nerf/march/RoughVolume.h"

#include "model/core/Parallel.h"

#include <QCache>

#include <bit>
#include <cmath>
#include <cstring>
#include <mutex>

namespace tensorscope::nerf {
namespace {

constexpr int finestSide = 128;
/// Up to this side all points are baked, as a coarser grid misses too much to guide it.
constexpr int finestWholeSide = 56;
constexpr float faintestVoxel = 0.002F;
constexpr float voxelUnit = 65535;
constexpr int cellBits = 16;
constexpr int cellUnit = 1 << cellBits;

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
            if (!coarser || coarser->m_densest[coarser->indexOf(coarser->placeOf(m_grid.pointAt(at)))] > 0)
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
    m_densest.resize(m_voxels.size());
    std::ranges::transform(m_voxels, m_densest.begin(),
                           [](const Voxel& voxel) { return (voxel[3] + 256) / 257; });
    Eigen::Map<Eigen::Array<std::uint8_t, Eigen::Dynamic, 1>> all(m_densest.data(), std::ssize(m_densest));
    for (const int stride : m_strides)
        all.head(all.size() - stride) =
            all.head(all.size() - stride).max(all.tail(all.size() - stride)).eval();
}

RoughVolume::Place RoughVolume::placeOf(const Vec3& point) const
{
    Place place;
    for (int axis = 0; axis < 3; ++axis) {
        const double end = double(m_grid.counts[axis] - 1) * cellUnit;
        const double exact = m_box[axis].fractionOf(point[axis]) * end;
        place[axis] = exact > 0 ? int(std::min(exact, end - 1)) : 0;
    }
    return place;
}

inline int RoughVolume::indexOf(const Place& place) const
{
    return (place[0] >> cellBits) * m_strides[0] + (place[1] >> cellBits) * m_strides[1]
         + (place[2] >> cellBits);
}

inline Eigen::Array4f RoughVolume::voxelAt(int index) const
{
    // Eigen would convert the four one by one, which took half of a picture's time.
    using Shorts = std::uint16_t __attribute__((vector_size(8)));
    using Ints = std::int32_t __attribute__((vector_size(16)));
    using Floats = float __attribute__((vector_size(16)));
    Shorts stored;
    std::memcpy(&stored, m_voxels[index].data(), sizeof stored);
    const Floats values = __builtin_convertvector(__builtin_convertvector(stored, Ints), Floats);
    return Eigen::Array4f(std::bit_cast<std::array<float, 4>>(values).data());
}

[[gnu::flatten]] Eigen::Array4f RoughVolume::blended(const Place& place) const
{
    const auto between = [&](const Eigen::Array4f& low, const Eigen::Array4f& high,
                             int axis) -> Eigen::Array4f {
        return low + (high - low) * (float(place[axis] & (cellUnit - 1)) / cellUnit);
    };
    const auto alongZ = [&](int first) { return between(voxelAt(first), voxelAt(first + 1), 2); };
    const auto alongY = [&](int first) { return between(alongZ(first), alongZ(first + m_strides[1]), 1); };
    return between(alongY(indexOf(place)), alongY(indexOf(place) + m_strides[0]), 0);
}

Blend RoughVolume::march(const Course& course, const Interval& depths) const
{
    constexpr float nearlyOpaque = 0.01F;
    // In thinner fog, a cell's first corner does as well as a blend of all eight.
    constexpr int leastBlended = 12;
    const Interval inside = course.ray.within(m_box);
    const Interval marched{std::max(inside.low, depths.low), std::min(inside.high, depths.high)};
    if (marched.isEmpty())
        return {};

    // Rounding towards the start keeps every step inside the grid.
    const int steps = int(std::min(marched.size() * course.length / m_spacing, 2.0 * m_side)) + 1;
    Place place = placeOf(course.ray.pointAt(marched.low));
    const Place last = placeOf(course.ray.pointAt(marched.high));
    const Place advance{(last[0] - place[0]) / steps, (last[1] - place[1]) / steps,
                        (last[2] - place[2]) / steps};

    Eigen::Array4f sum = Eigen::Array4f::Zero();
    float stepsIn = 0;
    float transmittance = 1;
    for (int taken = 0; taken < steps; ++taken) {
        const int index = indexOf(place);
        if (const int densest = m_densest[index]; densest > 0) {
            const Eigen::Array4f seen =
                (densest < leastBlended ? voxelAt(index) : blended(place)) * (1 / voxelUnit) * transmittance;
            sum += seen;
            stepsIn += seen[3] * float(taken);
            transmittance -= seen[3];
            if (transmittance < nearlyOpaque)
                break;
        }
        place = {place[0] + advance[0], place[1] + advance[1], place[2] + advance[2]};
    }
    return {sum.head<3>(), float(marched.low * sum[3] + marched.size() * stepsIn / steps), transmittance};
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
