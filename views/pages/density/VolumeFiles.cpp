#include "views/pages/density/VolumeFiles.h"

#include "model/core/Numbers.h"
#include "views/export/Writing.h"

#include <bit>

namespace tensorscope::nerf {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class... Values>
void put(BufferedWriter& out, const Values&... values)
{
    (out.text.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    out.flushIfFull();
}

QString spaced(const Vec3& vector)
{
    return exactText(vector[0]) + ' ' + exactText(vector[1]) + ' ' + exactText(vector[2]);
}

Vec3 pointOf(const Mesh& mesh, std::int32_t index)
{
    const Mesh::Triple& point = mesh.points[index];
    return {point[0], point[1], point[2]};
}

/// A NaN is black.
std::uint8_t byteOf(float channel)
{
    return channel > 0 ? std::uint8_t(std::lround(255 * std::min(channel, 1.0F))) : 0;
}

} // namespace

void writeVti(QIODevice& file, const Grid& grid, const std::vector<float>& values, std::int64_t components,
              const char* name, const Task& task)
{
    // A plane's third side has no step, so it takes the plane's normal.
    std::array<Vec3, 3> directions;
    Vec3 spacing;
    for (int side = 0; side < 3; ++side) {
        const double step = grid.steps[side].norm();
        spacing[side] = step > 0 ? step : 1;
        directions[side] = step > 0  ? grid.steps[side].normalized()
                         : side == 2 ? directions[0].cross(directions[1])
                                     : Vec3(Vec3::Unit(side));
    }
    QStringList matrix;
    for (int axis = 0; axis < 3; ++axis)
        matrix << spaced({directions[0][axis], directions[1][axis], directions[2][axis]});

    const QString extent =
        QString("0 %1 0 %2 0 %3").arg(grid.counts[0] - 1).arg(grid.counts[1] - 1).arg(grid.counts[2] - 1);
    const QString header = QString(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="%1" Origin="%2" Spacing="%3" Direction="%4">
<Piece Extent="%1"><PointData Scalars="%5">
<DataArray type="Float32" Name="%5" NumberOfComponents="%6" format="appended" offset="0"/>
</PointData></Piece>
</ImageData>
<AppendedData encoding="raw">_)")
                               .arg(extent, spaced(grid.origin), spaced(spacing), matrix.join(' '), name,
                                    QString::number(components));

    BufferedWriter out{file, task, header.toStdString()};
    put(out, std::uint64_t(values.size() * sizeof(float)));
    const Grid reversed{.counts = {grid.counts[2], grid.counts[1], grid.counts[0]}};
    for (std::int64_t index = 0; index < grid.size(); ++index) {
        const auto [z, y, x] = reversed.placeOf(index);
        for (std::int64_t component = 0; component < components; ++component)
            put(out, values[grid.indexOf({x, y, z}) * components + component]);
    }
    out.text += "\n</AppendedData>\n</VTKFile>\n";
    out.flush();
}

void writePly(QIODevice& file, const Mesh& mesh, const std::vector<Rgb>& colours, const Task& task)
{
    QByteArray header = "ply\nformat binary_little_endian 1.0\nelement vertex "
                      + QByteArray::number(qint64(mesh.points.size()));
    for (const char* property : {"x", "y", "z", "nx", "ny", "nz"})
        header += QByteArray("\nproperty float ") + property;
    if (!colours.empty())
        header += "\nproperty uchar red\nproperty uchar green\nproperty uchar blue";
    header += "\nelement face " + QByteArray::number(qint64(mesh.triangles.size()));
    header += "\nproperty list uchar int vertex_indices\nend_header\n";

    BufferedWriter out{file, task, header.toStdString()};
    for (std::size_t index = 0; index < mesh.points.size(); ++index) {
        put(out, mesh.points[index], mesh.normals[index]);
        if (!colours.empty())
            put(out, byteOf(colours[index][0]), byteOf(colours[index][1]), byteOf(colours[index][2]));
    }
    for (const auto& triangle : mesh.triangles)
        put(out, std::uint8_t(3), triangle);
    out.flush();
}

void writeStl(QIODevice& file, const Mesh& mesh, const Task& task)
{
    BufferedWriter out{file, task,
                       QByteArray("Tensorscope density surface").leftJustified(80, ' ').toStdString()};
    put(out, std::uint32_t(mesh.triangles.size()));
    for (const auto& [first, second, third] : mesh.triangles) {
        Vec3 normal =
            (pointOf(mesh, second) - pointOf(mesh, first)).cross(pointOf(mesh, third) - pointOf(mesh, first));
        normal.normalize();
        put(out, float(normal[0]), float(normal[1]), float(normal[2]));
        put(out, mesh.points[first], mesh.points[second], mesh.points[third], std::uint16_t(0));
    }
    out.flush();
}

} // namespace tensorscope::nerf
