#include "views/pages/compare/density/DensityPair.h"

#include "model/core/Numbers.h"
#include "model/nerf/FieldKind.h"

namespace tensorscope {
namespace {

constexpr int usualPairResolution = 96;

nerf::Origin densityOriginOf(const Snapshot& snapshot, const Side& side)
{
    TensorAddress address = side.address;
    if (address.isWholeRun())
        address.part = partNamed(*snapshot.entry(address.runAddress()).run, {}).name;
    return {snapshot, address, side.step};
}

} // namespace

Fields sharedDensityFields(DensitySpec& spec)
{
    Fields shared = spec.model.fields();
    for (Field& one : spec.fields()) {
        if (one.name == "zoom")
            one.name = "slice-zoom";
        if (QStringList{"resolution", "threshold", "slice-zoom", "at", "camera"}.contains(one.name))
            shared.push_back(std::move(one));
    }
    return shared;
}

DensitySpec sharedDensitySpec(const Workspace& workspace)
{
    auto all = workspace.spec<DensitySpec>();
    DensitySpec shared;
    applySettings(changedSettings(sharedDensityFields(all), sharedDensityFields(shared)),
                  sharedDensityFields(shared));
    return shared;
}

bool areNerfs(const Snapshot& snapshot, const Sides& sides, const Task& task)
{
    return std::ranges::all_of(std::array{sides.a, sides.b}, [&](const Side& side) {
        const Result<CatalogPointer> catalog = attempt([&] {
            const Part& part = partNamed(*snapshot.entry(side.address.runAddress()).run, side.address.part);
            return part.nearest(side.step).catalog(task);
        });
        return side.address.name.isEmpty() && catalog && looksLikeNerf(**catalog);
    });
}

DensityPair openDensityPair(const Snapshot& snapshot, const Sides& sides, const nerf::FieldOptions& options,
                            nerf::Cache& cache, const Task& task)
{
    const nerf::Surveyed a = nerf::survey(densityOriginOf(snapshot, sides.a), options, {}, cache, task);
    DensityPair pair{a.loadedField,
                     nerf::survey(densityOriginOf(snapshot, sides.b), options, {}, cache, task)};
    pair.b.density.range.include(a.density.range);
    pair.notes = {pair.a.title, pair.b.loadedField.title};
    if (pair.a.address == pair.b.loadedField.address && pair.a.step)
        pair.notes = {stepText(pair.a.step), stepText(pair.b.loadedField.step)};
    return pair;
}

std::array<nerf::ResolvedSpec, 2> DensityPair::sides(const DensitySpec& spec) const
{
    std::array both{nerf::ResolvedSpec(b, spec), nerf::ResolvedSpec(b, spec)};
    both[0].loadedField = a;
    both[0].loadedField.bounds = b.loadedField.bounds;
    both[0].loadedField.up = b.loadedField.up;
    return both;
}

PairSlices pairSlices(const PairSlicesRequest& request, nerf::Cache& cache, const Task& task)
{
    const nerf::SamplesPointer a = cache.sample(*request.fields[0], request.grid, {}, task);
    const nerf::SamplesPointer b = cache.sample(*request.fields[1], request.grid, {}, task);
    std::vector<float> changes(a->values.size());
    std::ranges::transform(b->values, a->values, changes.begin(), std::minus());
    const auto difference = std::make_shared<const nerf::Samples>(request.grid, std::move(changes));

    const double reach = std::max(-difference->range.low, difference->range.high);
    const ColorScale colors(ValueScale(reach > 0 ? Interval{-reach, reach} : Interval{-1, 1}),
                            ColorMap::Diverging);
    return {{nerf::paintSlice(request.plane, a, request.look),
             nerf::paintSlice(request.plane, b, request.look),
             nerf::paintSlice(request.plane, difference, {colors})},
            colors};
}

PairSurfacesRequest::PairSurfacesRequest(const DensityPair& pair, const nerf::ResolvedSpec& resolved)
    : fields{pair.a.field, pair.b.loadedField.field}
    , grid(nerf::volumeGrid(resolved.loadedField, resolved.spec.resolution, usualPairResolution))
    , threshold(resolved.threshold)
{
}

PairSurfaces pairSurfaces(const PairSurfacesRequest& request, nerf::Cache& cache, const Task& task)
{
    PairSurfaces surfaces;
    for (std::size_t side = 0; side < surfaces.size(); ++side)
        surfaces[side] = nerf::surfaceOf(*cache.sample(*request.fields[side], request.grid, {}, task),
                                         request.threshold, task);
    return surfaces;
}

nerf::Scene pairScene(const nerf::ResolvedSpec& resolved, const PairSurfaces& surfaces)
{
    return {.bounds = resolved.loadedField.bounds,
            .isForwardFacing = resolved.loadedField.isForwardFacing,
            .up = resolved.loadedField.up,
            .surfaces = {{surfaces[0], QColor(0x5aa9f5)}, {surfaces[1], QColor(0xffb050)}}};
}

QString pairSceneNote(const nerf::ResolvedSpec& resolved)
{
    return Text::tr("A blue, B orange, at %1 = %2")
        .arg(resolved.valueName(), roundedText(resolved.threshold));
}

} // namespace tensorscope
