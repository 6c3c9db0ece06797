#include "readers/formats/ply/SplatCameras.h"

#include "model/core/Limits.h"
#include "model/tensor/Sources.h"
#include "readers/containers/json/Json.h"

namespace tensorscope {

std::vector<TensorEntry> splatCamerasIn(const QByteArray& json)
{
    const Json cameras = parseJson(json);
    if (!cameras.is_array())
        throw Error(Text::tr("it is no list of cameras"));
    QByteArrayList names;
    std::vector<double> poses;
    std::vector<double> lenses;
    const auto require = [&](bool isThere) {
        if (!isThere)
            throw Error(
                Text::tr("camera %1 lacks its position, rotation, size or focal lengths").arg(names.size()));
    };
    const auto numberOf = [&](const Json& value) {
        require(value.is_number() && std::isfinite(value.get<double>()));
        return value.get<double>();
    };
    const auto ofThree = [&](const Json& list, int index) -> const Json& {
        require(list.is_array() && list.size() == 3);
        return list[index];
    };
    for (const Json& camera : cameras) {
        for (int row = 0; row < 3; ++row) {
            for (int column = 0; column < 3; ++column)
                poses.push_back(numberOf(ofThree(ofThree(member(camera, "rotation"), row), column)));
            poses.push_back(numberOf(ofThree(member(camera, "position"), row)));
        }
        for (const char* key : {"width", "height", "fx", "fy"}) {
            lenses.push_back(numberOf(member(camera, key)));
            require(lenses.back() >= 1 && lenses.back() < 1e9);
        }
        names << textOf(member(camera, "img_name")).toUtf8();
    }

    const std::int64_t count = names.size();
    const auto entry = [](const QString& name, const Tensor& tensor) {
        return TensorEntry{.name = name, .tensor = tensor.storedAs({}, 0), .role = Role::Other};
    };
    return {entry("cameras/name", stringTensor({count}, names)),
            entry("cameras/pose", memoryTensor({count, 3, 4}, std::move(poses))),
            entry("cameras/lens", memoryTensor({count, 4}, std::move(lenses)))};
}

void addSplatCameras(Catalog& catalog, const Location& file)
{
    const Location saved = file.parent().parent();
    if (saved.name() != u"point_cloud")
        return;
    const Location list = saved.parent().child("cameras.json");
    const Result<void> added = attempt([&] {
        if (list.fileStamp())
            std::ranges::copy(splatCamerasIn(list.bytes().readAll(64 * limits::mebibyte)),
                              std::back_inserter(catalog.tensors));
    });
    if (!added)
        catalog.problems.emplace_back(added.error().cause(), list.path());
}

} // namespace tensorscope
