#include "views/scene/MeshRecipe.h"

#include "model/core/Numbers.h"
#include "views/export/Writing.h"
#include "views/scene/SceneFigure.h"

namespace tensorscope {
namespace {

/// With each vertex's colour after its place, as MeshLab and Blender read it.
void writeObj(QIODevice& file, const ColoredMesh& mesh, const Task& task)
{
    BufferedWriter out{file, task};
    const auto addThree = [&](const auto& triple, auto convert) {
        for (const auto value : triple)
            appendExact(out.text += ' ', convert(value));
    };
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        out.text += 'v';
        addThree(mesh.points[point], std::identity());
        if (!mesh.colors.empty())
            addThree(mesh.colors[point], [](std::uint8_t level) { return float(level) / 255; });
        out.text += '\n';
        out.flushIfFull();
    }
    for (const auto& corners : mesh.triangles) {
        out.text += 'f';
        addThree(corners, [](std::int64_t corner) { return corner + 1; });
        out.text += '\n';
        out.flushIfFull();
    }
    out.flush();
}

} // namespace

Figure meshFrame(const LoggedMesh& logged, std::int64_t item)
{
    const QString points = groupedText(std::ssize(logged.mesh->points));
    QStringList parts{
        logged.stepText, logged.items > 1 ? Text::tr("item %1 of %2").arg(item).arg(logged.items) : QString(),
        logged.mesh->triangles.empty()
            ? Text::tr("%1 points").arg(points)
            : Text::tr("%1 vertices, %2 faces").arg(points, groupedText(std::ssize(logged.mesh->triangles)))};
    parts.removeAll({});
    return {.title = logged.title, .note = parts.join("  ·  "), .wrapsNote = true, .footnotes = logged.notes};
}

nerf::Scene meshScene(const LoggedMesh& logged, MeshSpec::Up up, const Theme& theme)
{
    return modelScene({logged.mesh, theme.runColor(0), pointSizeFor(std::ssize(logged.mesh->points))},
                      logged.extent, nerf::Vec3::Unit(up == MeshSpec::Up::Y ? 1 : 2));
}

FigureRecipe meshRecipe(const TensorStep& tensor, const MeshSpec& spec)
{
    const auto prepare = [=](const FigureStyle& style, const Task& task) {
        const LoggedMesh logged = loadMesh(tensor, spec.item, task);
        Figure figure = meshFrame(logged, spec.item);
        figure.title = style.titleOr(figure.title);
        return nerf::renderedScenePainting(figure, meshScene(logged, spec.up, Theme::light()),
                                           spec.camera.value_or(nerf::Camera()), style, task);
    };
    const auto write = [=](QIODevice& file, const Task& task) {
        writeObj(file, *loadMesh(tensor, spec.item, task).mesh, task);
    };
    const auto turned = [=](double share) {
        return meshRecipe(tensor, {spec.item, spec.up, turnedCamera(spec.camera, share)});
    };
    return {.name = Text::tr("mesh"),
            .command = tensor.command("mesh", flagsOf(spec)),
            .prepare = prepare,
            .data = {{Text::tr("The vertices and faces"), "obj", write}},
            .needsDisplay = true,
            .turned = turned};
}

} // namespace tensorscope
