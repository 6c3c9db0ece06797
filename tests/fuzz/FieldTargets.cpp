#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "model/nerf/RenderSpec.h"
#include "model/run/RunState.h"
#include "readers/folders/SourceReader.h"
#include "readers/formats/cameras/CameraFiles.h"

namespace tensorscope::testing {
namespace {

/// Opens the file as a user would, and takes a small slice and a small picture of its field.
int pictureField(const QString& path)
{
    return tolerate([&] {
        SourceReader reader(sourceSpecFor(path, {}));
        const Snapshot snapshot{{reader.readOnce({})}};
        const RunEntry entry = checkpointRun(snapshot, {});
        nerf::Cache cache;
        const nerf::LoadedField loaded = nerf::loadField(
            snapshot, {entry.address.source, entry.address.run, partNamed(*entry.run, {}).name}, {}, {},
            cache);
        const nerf::RenderSpec spec{.size = QSize(3, 2), .samples = 8};
        loaded.field->sample(nerf::Grid::filling(loaded.bounds, {4, 4, 1}));
        return int(
            loaded.field->render(spec.cameraFor(loaded, {}), spec.settingsFor(loaded, {})).depth.size());
    });
}

int runSnapshot(const QByteArray& input, const Scratch& scratch)
{
    return pictureField(scratch.write("base.ingp", input));
}

/// As the settings of each kind of field that has some in a file of their own.
int runFieldSettings(const QByteArray& input, const Scratch& scratch)
{
    static const std::vector<std::pair<QString, QString>> files{
        {"nerfacto-tcnn/nerfstudio_models/step-000029999.ckpt", "nerfacto-tcnn/config.yml"},
        {"hashnerf/010000.tar", "hashnerf/args.txt"},
        {"neus/checkpoints/ckpt_300000.pth", "neus/recording/config.conf"},
    };
    scratch.write("nerfacto-tcnn/dataparser_transforms.json", input);
    int read = 0;
    for (const auto& [checkpoint, settings] : files) {
        scratch.write(settings, input);
        read += pictureField(scratch.write(checkpoint, contentsOf(fixture("cases/fields/" + checkpoint))));
    }
    return read;
}

int runCameras(const QByteArray& input, const Scratch& scratch)
{
    const Location file(scratch.write("cameras", input));
    return tolerate([&] { return int(readTransforms(file).cameras.size()); })
         + tolerate([&] { return int(readPose(file).matrix().size()); });
}

} // namespace

std::vector<FuzzTarget> fieldTargets()
{
    return {
        {"ngp-snapshot", runSnapshot, seedsLike({"cases/fields/ngp-*/base.*"})},
        {"field-settings", runFieldSettings,
         seedsLike({"*/nerfacto-tcnn/config.yml", "*/hashnerf/args.txt", "*/config.conf"})},
        {"cameras", runCameras,
         seedsLike({"cases/fields/renders/*-frame.json", "cases/fields/renders/neus-*.txt"})},
    };
}

} // namespace tensorscope::testing
