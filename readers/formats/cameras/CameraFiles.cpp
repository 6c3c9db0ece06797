#include "readers/formats/cameras/CameraFiles.h"

#include "model/nerf/StoredSettings.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/text/TextFormats.h"

#include <cmath>

namespace tensorscope {
namespace {

constexpr int blenderSide = 800;

/// Of three or four rows of four.
Eigen::Affine3d poseOfRows(const std::vector<double>& values)
{
    if (values.size() == 16 && !Eigen::Vector4d(&values[12]).isApprox(Eigen::Vector4d::UnitW(), 1e-4))
        throw Error(Text::tr("a pose's last row must be 0, 0, 0, 1; is the matrix transposed?"));
    Eigen::Affine3d pose = nerf::poseOf(values.data());
    requireUsable(nerf::Pinhole{pose});
    return pose;
}

Eigen::Affine3d poseIn(const Json& object, const char* name)
{
    const Json& rows = member(object, name);
    const auto isRow = [](const Json& row) {
        return row.is_array() && row.size() == 4 && std::ranges::all_of(row, &Json::is_number);
    };
    if (!rows.is_array() || (rows.size() != 3 && rows.size() != 4) || !std::ranges::all_of(rows, isRow))
        throw Error(Text::tr("\"%1\" is missing, or is not rows of four numbers").arg(name));
    std::vector<double> values;
    for (const Json& row : rows) {
        for (const Json& value : row)
            values.push_back(value.get<double>());
    }
    return poseOfRows(values);
}

/// A frame's own lens settings, and else the file's.
class Lens {
public:
    Lens(const Json& frame, const Json& file)
        : m_frame(frame)
        , m_file(file)
    {
    }

    bool statesSize() const { return number("w") && number("h"); }

    bool hasDistortion() const
    {
        return std::ranges::any_of(std::array{"k1", "k2", "k3", "k4", "p1", "p2"},
                                   [this](const char* name) { return number(name).value_or(0) != 0; });
    }

    nerf::Pinhole camera() const
    {
        const QString model = textOf(setting("camera_model"));
        if (model.contains(u"FISHEYE") || model.contains(u"RECTANGULAR") || model.contains(u"STEREO")
            || setting("is_fisheye") == true)
            throw Error(
                Text::tr("its lens is a fisheye or a panorama, and only pinhole cameras are supported"));
        const double width = number("w").value_or(blenderSide);
        const double height = number("h").value_or(blenderSide);
        if (!Interval{1, nerf::Pinhole::mostSide}.contains(width)
            || !Interval{1, nerf::Pinhole::mostSide}.contains(height))
            throw Error(Text::tr("its size must be from 1 to %1 pixels a side").arg(nerf::Pinhole::mostSide));

        nerf::Pinhole pinhole{.pose = poseIn(m_frame, "transform_matrix"), .size = {int(width), int(height)}};
        if (number("fl_x") && number("w")) {
            pinhole.focal = *number("fl_x");
            pinhole.pixelAspect = number("fl_y").value_or(pinhole.focal) / pinhole.focal;
        } else if (const auto angle = number("camera_angle_x")) {
            pinhole.focal = width / 2 / std::tan(*angle / 2);
        } else {
            throw Error(Text::tr("it has no \"camera_angle_x\", and no \"fl_x\" with \"w\""));
        }
        if (statesSize())
            pinhole.centreShift = {number("cx").value_or(width / 2) - width / 2,
                                   number("cy").value_or(height / 2) - height / 2};
        requireUsable(pinhole);
        return pinhole;
    }

private:
    const Json& setting(const char* name) const
    {
        return member(member(m_frame, name).is_null() ? m_file : m_frame, name);
    }

    std::optional<double> number(const char* name) const
    {
        return setting(name).is_number() ? std::optional(setting(name).get<double>()) : std::nullopt;
    }

    const Json& m_frame;
    const Json& m_file;
};

QString photographAt(QString path, const QString& folder)
{
    if (path.isEmpty())
        return {};
    if (path.startsWith(u"./"))
        path.remove(0, 2);
    // The Blender scenes leave the suffix out.
    if (!fileNameOf(path).contains('.'))
        path += ".png";
    return path.startsWith('/') ? originOf(folder) + path : childPath(folder, path);
}

} // namespace

CameraFile parseTransforms(const ByteRange& bytes, const QString& folder)
{
    const Json file = parseJson(wholeText(bytes, 64 * limits::mebibyte));
    const Json& frames = member(file, "frames");
    if (!frames.is_array() || frames.empty())
        throw Error(Text::tr("it is no transforms.json: it has no \"frames\""));

    CameraFile read;
    if (!member(file, "applied_transform").is_null())
        read.appliedTransform = poseIn(file, "applied_transform");
    for (const Json& frame : frames) {
        const Lens lens(frame, file);
        const Result<nerf::Pinhole> camera = attempt([&] { return lens.camera(); });
        if (!camera)
            throw Error(Text::tr("frame %1: %2").arg(read.cameras.size()).arg(camera.error().cause()));
        const QString path = textOf(member(frame, "file_path"));
        read.cameras.push_back({fileNameOf(path), *camera, photographAt(path, folder)});
        read.statesSize = read.statesSize && lens.statesSize();
        read.hasDistortion = read.hasDistortion || lens.hasDistortion();
    }
    return read;
}

CameraFile readTransforms(const Location& file)
{
    return withErrorPath(file.path(), [&] { return parseTransforms(file.bytes(), file.parent().path()); });
}

Eigen::Affine3d readPose(const Location& file)
{
    return withErrorPath(file.path(), [&] {
        const std::vector<Format> formats{npyFormat(), unlessPrinted(matrixFormat()), printedTensorsFormat()};
        const Probe probe = probeFile(file);
        const Format* format = recognise(probe, formats);
        const Catalog catalog = format ? scanAs(*format, probe) : Catalog();
        if (catalog.tensors.size() != 1)
            throw Error(Text::tr("it holds no pose: give one 4x4 matrix, as .npy or as rows of numbers"));
        const Tensor& matrix = catalog.tensors.front().tensor;
        if (!matrix.isNumeric() || (matrix.size() != 12 && matrix.size() != 16)
            || matrix.shape().back() % 4 != 0)
            throw Error(Text::tr("a pose is a 4x4 or 3x4 matrix, but this has the shape %1")
                            .arg(shapeText(matrix.shape())));
        return poseOfRows(matrix.readAll<double>());
    });
}

} // namespace tensorscope
