#include "views/pages/density/DensityRecipes.h"

#include "model/core/Numbers.h"
#include "model/nerf/FieldKind.h"
#include "model/run/TensorTrack.h"
#include "model/spec/Cursor.h"
#include "model/spec/RawOptions.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/pages/density/DensityFigures.h"
#include "views/pages/density/VolumeFiles.h"
#include "views/scene/ModelScene.h"

namespace tensorscope {
namespace nerf {
namespace {

constexpr int slicesInStack = 12;

/// Values on grids of one size. A layer of which no unit is named gives all its units, as a last axis.
struct Sampled {
    Sampled(const DensityField& field, const std::vector<Grid>& grids, const Channel& channel,
            const Task& task)
        : grid(grids.front())
        , hasUnits(channel.layer && !channel.unit)
    {
        field.require(channel);
        units = hasUnits ? field.layerWidths()[*channel.layer] : 1;
        requireRoom(grid.counts, units * std::ssize(grids));
        for (const Grid& next : grids) {
            std::vector<float> more =
                hasUnits ? field.sampleUnits(next, *channel.layer, task) : field.sample(next, channel, task);
            if (values.empty())
                values = std::move(more);
            else
                values.insert(values.end(), more.begin(), more.end());
        }
    }

    Tensor take(Shape shape)
    {
        if (hasUnits)
            shape.push_back(units);
        return memoryTensor(std::move(shape), std::move(values));
    }

    Grid grid;
    bool hasUnits;
    std::int64_t units;
    std::vector<float> values;
};

DataFile vtiFile(const QString& description, const Channel& channel,
                 const std::function<Sampled(const Task&)>& sample)
{
    const auto write = [=](QIODevice& file, const Task& task) {
        const Sampled sampled = sample(task);
        const char* name = channel.isDistance ? "distance" : "density";
        writeVti(file, sampled.grid, sampled.values, sampled.units, channel.layer ? "activation" : name,
                 task);
    };
    return {description, "vti", write, true};
}

/// Without what only the scene shows, so that a slice's command is short.
DensitySpec sliceSpec(const DensitySpec& spec)
{
    DensitySpec shorter{spec.model,    spec.resolution, spec.channel,      spec.threshold, spec.scale,
                        spec.colorMap, spec.range,      spec.hidesContour, spec.zoom};
    shorter.ray = spec.ray;
    if (spec.ray && spec.ray->from.frame)
        shorter.camerasFile = spec.camerasFile;
    return shorter;
}

} // namespace

Origins Origins::of(const Snapshot& snapshot, const Workspace& workspace)
{
    Origins origins;
    const TensorAddress& selection = workspace.selection;
    if (const RunPointer run = snapshot.findRun(selection.runAddress()); run && selection.part.isEmpty()) {
        const auto logged = run->logged.find(selection.name);
        if (logged != run->logged.end() && logged->second->kind == SeriesKind::Tensor) {
            const LoggedSeries& series = *logged->second;
            origins.logged = Origin{
                snapshot, selection,
                series.points[series.nearestPosition(cursorStep(snapshot, workspace, selection))].step};
        }
    }
    std::optional<TensorAddress> address = selectedPart(snapshot, workspace);
    if (!address)
        return origins;
    if (selection.runAddress() == address->runAddress() && selection.part == address->part)
        address->name = selection.name;
    const auto originAt = [&](const TensorAddress& at) {
        const Part& part = *snapshot.findRun(at.runAddress())->findPart(at.part);
        return Origin{snapshot, at, part.nearest(cursorStep(snapshot, workspace, at)).step};
    };
    origins.part = originAt(*address);

    if (const auto last = workspace.lastShown.find(pageName::density); last != workspace.lastShown.end()) {
        if (const RunPointer run = snapshot.findRun(last->second.runAddress());
            run && run->findPart(last->second.part))
            origins.others.push_back(originAt(last->second));
    }
    constexpr std::size_t mostTried = 4;
    for (const SourcePointer& source : snapshot.sources) {
        const auto hasModel = [](const RunPointer& run) { return run->mainPart() != nullptr; };
        if (const auto run = std::ranges::find_if(source->runs, hasModel);
            run != source->runs.end() && origins.others.size() < mostTried)
            origins.others.push_back(originAt({source->spec.name, (*run)->name, (*run)->mainPart()->name}));
    }
    return origins;
}

std::optional<Origin> Origins::choose(const FieldOptions& options, Cache& cache, const Task& task) const
{
    if (logged) {
        const TensorTrack track(logged->snapshot, logged->address);
        const auto loaded = attempt([&] { return track.load(track.nearestPosition(logged->step), task); });
        // One that cannot be read stays, so that the reason is shown.
        if (!loaded || isVolume(loaded->tensor))
            return logged;
    }
    const auto isForThisPage = [&](const Origin& origin) {
        const TensorAddress& at = origin.address;
        const Checkpoint& checkpoint =
            origin.snapshot.findRun(at.runAddress())->findPart(at.part)->nearest(origin.step);
        return attempt([&] { return looksLikeNerf(*checkpoint.catalog(task)); }).value_or(&origin == &*part)
            || attempt([&] { loadField(origin.snapshot, at, origin.step, options, cache, task); });
    };
    if (!part || isForThisPage(*part))
        return part;
    const auto other = std::ranges::find_if(others, isForThisPage);
    return other == others.end() ? part : *other;
}

Recipes::Recipes(Origin origin, DensitySpec spec, std::shared_ptr<Cache> cache)
    : m_origin(std::move(origin))
    , m_spec(std::move(spec))
    , m_cache(std::move(cache))
{
}

LoadedField Recipes::loadedField(const Task& task) const
{
    return loadField(m_origin.snapshot, m_origin.address, m_origin.step, m_spec.model, *m_cache, task);
}

ResolvedSpec Recipes::resolved(const Task& task) const
{
    ResolvedSpec known(survey(m_origin, m_spec.model, m_spec.channel, *m_cache, task), m_spec);
    const std::optional<int> rayFrame = m_spec.ray ? m_spec.ray->from.frame : std::nullopt;
    const bool hasColour = known.loadedField.field->hasColour();
    if (hasColour && (m_spec.showsFrusta || m_spec.frame || rayFrame)) {
        known.cameras = camerasOf(known, m_origin.snapshot, task);
        const qsizetype count = known.cameras ? std::ssize(*known.cameras) : 0;
        if (const int frame = std::max(m_spec.frame, rayFrame).value_or(-1); frame >= count) {
            throw Error(
                Text::tr("there is no frame %1: %2 training cameras were found").arg(frame).arg(count),
                m_spec.camerasFile.isEmpty() ? known.loadedField.path : m_spec.camerasFile);
        }
    }
    if (known.hasRay()) {
        const auto [camera, settings] = known.exposure(m_spec.ray->from, m_spec.ray->size);
        known.ray = std::make_shared<const RayTrace>(
            known.loadedField.field->traceRay(camera, m_spec.ray->pixel, settings));
    }
    return known;
}

QStringList Recipes::originWords() const
{
    const TensorAddress& address = m_origin.address;
    const SourcePointer source = m_origin.snapshot.findSource(address.source);
    const RunPointer run = source->findRun(address.run);
    QStringList words = sourceArguments(source->spec);
    if (source->runs.size() > 1)
        words << "--run=" + address.run;
    if (!address.part.isEmpty() && run->findPart(address.part) != run->mainPart())
        words << "--part=" + address.part;
    if (m_origin.step)
        words << "--step=" + QString::number(*m_origin.step);
    return words;
}

QStringList Recipes::command(const DensitySpec& spec, const QStringList& flags) const
{
    QStringList words = QStringList{"density"} + originWords();
    if (!m_origin.address.name.isEmpty())
        words << "--tensor=" + m_origin.address.name;
    return words + flags + flagsOf(spec);
}

FigureRecipe Recipes::scene() const
{
    const auto volume = [*this](const Task& task) {
        const LoadedField opened = loadedField(task);
        return Sampled(*opened.field, {volumeGrid(opened, m_spec.resolution)}, m_spec.channel, task);
    };
    const auto writeVolume = [volume](QIODevice& file, const Task& task) {
        Sampled sampled = volume(task);
        writeNpy(file, sampled.take({sampled.grid.counts.begin(), sampled.grid.counts.end()}), task);
    };
    const auto surfaceFile = [this](const QString& suffix) {
        const auto write = [*this, suffix](QIODevice& file, const Task& task) {
            const ResolvedSpec known = resolved(task);
            const SamplesPointer samples = m_cache->sample(
                *known.loadedField.field, volumeGrid(known.loadedField, m_spec.resolution), {}, task);
            const MeshPointer mesh = surfaceOf(*samples, known.threshold, task);
            if (mesh->triangles.empty()) {
                throw Error(Text::tr("there is no surface at %1: the density runs from %2 to %3")
                                .arg(roundedText(known.threshold), roundedText(samples->range.low),
                                     roundedText(samples->range.high)),
                            known.loadedField.path);
            }
            if (suffix == u"stl")
                return writeStl(file, *mesh, task);
            writePly(file, *mesh, coloursOf(*mesh, samples->grid, known.loadedField, task), task);
        };
        return DataFile{Text::tr("Surface"), suffix, write, true};
    };

    DensitySpec spec = m_spec;
    spec.zoom.reset();
    const auto prepare = [*this](const FigureStyle& style, const Task& task) {
        return scenePainting(resolved(task), style, *m_cache, task);
    };
    const auto turned = [*this](double share) {
        Recipes moved = *this;
        moved.m_spec.camera = turnedCamera(m_spec.camera, share);
        return moved.scene();
    };
    return {Text::tr("3D scene"),
            command(spec, {}),
            prepare,
            {{Text::tr("Volume"), "npy", writeVolume, true},
             vtiFile(Text::tr("Volume"), m_spec.channel, volume),
             surfaceFile("ply"),
             surfaceFile("stl")},
            true,
            turned};
}

FigureRecipe Recipes::slices(const QString& name, const QStringList& flags, const PlanesOf& planesOf,
                             bool isStack) const
{
    const int usual = isStack ? 256 : 512;
    const auto sample = [*this, planesOf, usual](const Task& task) {
        const LoadedField opened = loadedField(task);
        const bool hasAllUnits = m_spec.channel.layer && !m_spec.channel.unit;
        std::vector<Grid> grids;
        for (const Plane& plane : planesOf(task))
            grids.push_back(sliceGrid(opened, plane, m_spec.zoom.value_or(SliceZoom()), m_spec.resolution,
                                      hasAllUnits ? usual / 4 : usual));
        return Sampled(*opened.field, grids, m_spec.channel, task);
    };
    const auto load = [sample, isStack](const Task& task) {
        Sampled sampled = sample(task);
        Shape shape{sampled.grid.counts[0], sampled.grid.counts[1]};
        if (isStack)
            shape.insert(shape.begin(), std::ssize(sampled.values) / sampled.units / sampled.grid.size());
        return sampled.take(shape);
    };
    const auto prepare = [*this, planesOf, usual](const FigureStyle&, const Task& task) {
        return slicesPainting(resolved(task), planesOf(task), usual, *m_cache, task);
    };
    FigureRecipe recipe{name, command(sliceSpec(m_spec), flags), prepare, tensorDataFiles(load)};
    if (!isStack)
        recipe.data.push_back(vtiFile(Text::tr("Values"), m_spec.channel, sample));
    return recipe;
}

FigureRecipe Recipes::slice(const Plane& plane) const
{
    const auto planes = [*this, plane](const Task& task) {
        const LoadedField opened = loadedField(task);
        if (opened.isStoredVolume() && plane.sectionOf(opened.bounds).empty()) {
            throw Error(Text::tr("the plane %1 misses the volume, whose bounds are %2")
                            .arg(plane.label(), Spelling<Box>::write(opened.bounds)),
                        opened.path);
        }
        return std::vector{plane};
    };
    return slices(plane.label(), {"--plane=" + Spelling<Plane>::write(plane)}, planes, false);
}

FigureRecipe Recipes::slice(DensitySpec::Pane pane) const
{
    const bool isOblique = pane == DensitySpec::Pane::Oblique;
    QStringList flags{"--plane=" + (isOblique ? QString("oblique") : axisName(int(pane)))};
    flags += flagsOf(
        DensitySpec{.crosshair = m_spec.crosshair, .oblique = isOblique ? m_spec.oblique : std::nullopt});
    const auto planes = [*this, pane](const Task& task) {
        return std::vector{resolved(task).planes().at(int(pane))};
    };
    return slices(isOblique ? Text::tr("Oblique slice")
                            : Text::tr("Slice across %1").arg(axisName(int(pane))),
                  flags, planes, false);
}

FigureRecipe Recipes::stack(int axis, int count) const
{
    const auto planes = [*this, axis, count](const Task& task) {
        const Interval range = loadedField(task).bounds[axis];
        std::vector<Plane> all;
        all.reserve(count);
        for (int index = 0; index < count; ++index)
            all.push_back(
                Plane::across(axis, roundedTo(range.at((index + 0.5) / count), range.size() * 1e-9)));
        return all;
    };
    return slices(Text::tr("Stack of slices across %1").arg(axisName(axis)),
                  {"--plane=" + axisName(axis), "--stack=" + QString::number(count)}, planes, true);
}

std::vector<FigureRecipe> Recipes::all(DensitySpec::Pane first, const Offer& offer) const
{
    // The page's resolution is the volume's; its slices are always sharp.
    Recipes sharp = *this;
    sharp.m_spec.resolution.reset();
    std::vector<FigureRecipe> recipes;
    for (int index = 0; index <= int(DensitySpec::Pane::Scene); ++index) {
        const auto pane = DensitySpec::Pane(index);
        if (pane != DensitySpec::Pane::Oblique || m_spec.oblique)
            recipes.insert(pane == first ? recipes.begin() : recipes.end(),
                           pane == DensitySpec::Pane::Scene ? scene() : sharp.slice(pane));
    }
    recipes.push_back(sharp.stack(std::min(int(first), 2), slicesInStack));
    if (!offer.hasColour)
        return recipes;

    const auto add = [&](DensitySpec::Pane pane, FigureRecipe recipe) {
        recipes.insert(pane == first ? recipes.begin() : recipes.end(), std::move(recipe));
    };
    add(DensitySpec::Pane::Render, render());
    if (offer.hasPhotograph)
        add(DensitySpec::Pane::Render, photograph());
    if (m_spec.ray)
        add(DensitySpec::Pane::Ray, ray());
    return recipes;
}

} // namespace nerf

std::vector<FigureRecipe> densityFigures(const Snapshot& snapshot, const Workspace& workspace)
{
    nerf::Cache unshared;
    const std::optional<nerf::Origin> origin =
        nerf::Origins::of(snapshot, workspace).choose(workspace.spec<DensitySpec>().model, unshared, {});
    if (!origin)
        return {};
    const nerf::Recipes recipes(*origin, workspace.spec<DensitySpec>());
    // What cannot be read says why when its first figure is drawn.
    return recipes.all(DensitySpec::Pane::Z,
                       attempt([&] { return recipes.offer({}); }).value_or(nerf::Recipes::Offer()));
}

} // namespace tensorscope
