#include "fuzz/Exercise.h"
#include "fuzz/JsonEdits.h"
#include "fuzz/Targets.h"
#include "model/core/Limits.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/keras/KerasModel.h"

// An input picks one of the fixtures' models with its first byte, and the rest of it edits that model's JSON.
namespace tensorscope::testing {
namespace {

struct SavedKerasModel {
    Hdf5File file;
    Json description;
    QString version;
};

SavedKerasModel savedKerasModel(const ByteRange& bytes)
{
    if (!isZip(bytes.slice(0, 4).readAll(4))) {
        const Hdf5File file = readHdf5(bytes, {});
        return {file, parseJson(file.text({}, "model_config").toUtf8()), file.text({}, "keras_version")};
    }
    const ZipArchive archive(bytes);
    const QByteArray description = archive.read(*archive.find("config.json"), limits::headerBytes);
    return {readHdf5(archive.open(*archive.find("model.weights.h5")), {}), parseJson(description), "3"};
}

const std::vector<SavedKerasModel>& savedKerasModels()
{
    static const std::vector<SavedKerasModel> models = [] {
        std::vector<SavedKerasModel> all;
        for (const QByteArray& file : seedsLike({"keras/keras2-*.h5", "keras/*.keras"})())
            all.push_back(savedKerasModel(ByteRange(file)));
        return all;
    }();
    return models;
}

int runKeras(const QByteArray& input, const Scratch&)
{
    if (input.isEmpty())
        return 0;
    SavedKerasModel model = savedKerasModels()[std::uint8_t(input[0]) % savedKerasModels().size()];
    applyEdits(model.description, input.sliced(1));
    return tolerate([&] {
        const QByteArray description = QByteArray::fromStdString(model.description.dump());
        return exercise(keras::catalogOf(std::move(model.file), description, model.version, {}));
    });
}

QByteArrayList kerasSeeds()
{
    QByteArrayList seeds;
    for (std::size_t model = 0; model < savedKerasModels().size(); ++model)
        seeds << char(model) + QByteArray("Tensorscope edits");
    return seeds;
}

} // namespace

FuzzTarget kerasTarget()
{
    return {"keras", runKeras, kerasSeeds};
}

} // namespace tensorscope::testing
