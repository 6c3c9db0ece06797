#include "model/mesh/LoggedMesh.h"

#include "model/core/Numbers.h"
#include "model/tensor/Slicing.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr std::int64_t mostMeshRows = 20'000'000;

/// Of `[batch, rows, 3]`, or of `[rows, 3]`.
std::vector<double> triplesOf(const Tensor& tensor, std::int64_t item, const QString& what, const Task& task)
{
    const Shape& shape = tensor.shape();
    if (tensor.size() == 0)
        return {};
    if (!tensor.isNumeric() || tensor.rank() < 2 || tensor.rank() > 3 || shape.back() != 3)
        throw Error(Text::tr("the %1 are %2, and must be numbers in rows of 3").arg(what, shapeText(shape)));
    if (shape[shape.size() - 2] > mostMeshRows)
        throw Error(Text::tr("the %1 are past the limit of %2").arg(what, groupedText(mostMeshRows)));
    const std::int64_t items = tensor.rank() == 3 ? shape.front() : 1;
    if (item >= items)
        throw Error(Text::tr("there is no item %1; the batch of %2 has %3").arg(item).arg(what).arg(items));
    return (tensor.rank() == 3 ? sliced(tensor, QString::number(item)) : tensor).readAll<double>(task);
}

/// Gives where each vertex went, or -1 if it is not finite.
std::vector<std::int32_t> addVertices(const std::vector<double>& vertices, const std::vector<double>& colors,
                                      ColoredMesh& mesh, LoggedMesh& logged)
{
    std::vector<std::int32_t> places;
    for (std::size_t first = 0; first < vertices.size(); first += 3) {
        // The bound leaves room for the squares that drawing takes.
        const bool isPlaced =
            std::ranges::all_of(std::span(&vertices[first], 3), [](double x) { return std::abs(x) < 1e18; });
        places.push_back(isPlaced ? std::int32_t(mesh.points.size()) : -1);
        if (!isPlaced)
            continue;
        mesh.points.emplace_back();
        mesh.colors.resize(colors.empty() ? 0 : mesh.points.size());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            mesh.points.back()[axis] = float(vertices[first + axis]);
            logged.extent[axis].include(vertices[first + axis]);
            if (!colors.empty() && colors[first + axis] > 0)
                mesh.colors.back()[axis] = std::uint8_t(std::min(colors[first + axis], 255.0));
        }
    }
    if (const auto lost = std::ssize(places) - std::ssize(mesh.points); lost > 0)
        logged.notes << Text::tr("Vertices at NaN or infinity left out: %1.").arg(groupedText(lost));
    return places;
}

void addFaces(const std::vector<double>& faces, const std::vector<std::int32_t>& places, ColoredMesh& mesh,
              LoggedMesh& logged)
{
    const auto placeOf = [&](double index) {
        return index >= 0 && index < double(places.size()) ? places[std::size_t(index)] : -1;
    };
    for (std::size_t first = 0; first < faces.size(); first += 3) {
        const std::array corners{placeOf(faces[first]), placeOf(faces[first + 1]), placeOf(faces[first + 2])};
        if (std::ranges::min(corners) >= 0)
            mesh.triangles.push_back(corners);
    }
    if (const auto lost = std::ssize(faces) / 3 - std::ssize(mesh.triangles); lost > 0)
        logged.notes << Text::tr("Faces with a missing vertex left out: %1.").arg(groupedText(lost));
}

} // namespace

Fields MeshSpec::fields()
{
    return {
        within({0, 1e9}, field("item", item, "N", Text::tr("Which one of the batch"))),
        choice("up", up, {"y", "z"}, Text::tr("The axis that points upwards")),
        field("camera", camera, "TURN,TILT,ZOOM",
              Text::tr("Move the camera from its first place, in degrees")),
    };
}

LoggedMesh loadMesh(const TensorStep& tensor, std::int64_t item, const Task& task)
{
    static const QRegularExpression ending("_(VERTEX|FACE|COLOR)$");
    const TensorStep::LoadedPointer loaded = tensor.load(task);
    const bool hasSiblings = loaded->kind == SeriesKind::Mesh && loaded->title.contains(ending);
    LoggedMesh logged{hasSiblings ? QString(loaded->title).remove(ending) : loaded->title,
                      stepText(loaded->step, loaded->unit)};
    const auto sibling = [&](const QString& part) {
        const Run& run = *tensor.snapshot.findRun(loaded->address.runAddress());
        const auto found = hasSiblings ? run.logged.find(logged.title + part) : run.logged.end();
        if (found == run.logged.end())
            return Tensor();
        const std::size_t position = found->second->nearestPosition(loaded->step);
        const bool isOfStep = found->second->points[position].step == loaded->step;
        const std::vector<Tensor> tensors = isOfStep ? found->second->load(position) : std::vector<Tensor>();
        return tensors.empty() ? Tensor() : tensors.front();
    };

    const Tensor stored = hasSiblings ? sibling("_VERTEX") : sliced(loaded->tensor, tensor.slice);
    logged.items = stored.rank() == 3 ? stored.shape().front() : 1;
    const std::vector<double> vertices = triplesOf(stored, item, Text::tr("vertices"), task);
    std::vector<double> colors = triplesOf(sibling("_COLOR"), item, Text::tr("colours"), task);
    if (!colors.empty() && colors.size() != vertices.size()) {
        logged.notes << Text::tr("The colours are left out: there are %1 for %2 vertices.")
                            .arg(colors.size() / 3)
                            .arg(vertices.size() / 3);
        colors.clear();
    }
    // They should run to 255, but people log them as they hold them, which would all be black.
    if (std::ranges::all_of(colors, [](double level) { return level <= 1; }))
        std::ranges::for_each(colors, [](double& level) { level *= 255; });

    ColoredMesh mesh;
    const std::vector<std::int32_t> places = addVertices(vertices, colors, mesh, logged);
    if (mesh.points.empty())
        throw Error(Text::tr("\"%1\" has no finite vertices").arg(logged.title));
    addFaces(triplesOf(sibling("_FACE"), item, Text::tr("faces"), task), places, mesh, logged);
    logged.mesh = std::make_shared<const ColoredMesh>(std::move(mesh));
    return logged;
}

} // namespace tensorscope
