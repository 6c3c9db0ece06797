#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/keras/KerasModel.h"

// Changed bytes would seldom leave a model's JSON whole. So an input picks one of the fixtures' models with
// its first byte, and the rest of it is a list of edits: which value to replace, and with what.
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

/// Leaves out initializers, which are most of a description and are never looked at.
void collectValues(Json& value, std::vector<Json*>& values)
{
    values.push_back(&value);
    if (!value.is_structured())
        return;
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (value.is_array() || !item.key().ends_with("_initializer"))
            collectValues(*item, values);
    }
}

void applyEdit(Json& description, std::uint16_t place, std::uint16_t replacement)
{
    static const Json oddValues =
        parseJson(R"([null, true, 0, 1, -1, 2, -2, 3, 33, 65536, 2147483648, 281474976710656,
        -281474976710656, 9223372036854775807, 1e300, NaN, "", "same", "channels_first", [], {}, [0], [null], [[]]])");
    std::vector<Json*> values;
    collectValues(description, values);
    const std::size_t choice = replacement / 2;
    Json value =
        replacement % 2 == 0 ? oddValues[choice % oddValues.size()] : *values[choice % values.size()];
    *values[place % values.size()] = std::move(value);
}

int runKeras(const QByteArray& input, const Scratch&)
{
    constexpr int editBytes = 4;
    constexpr int mostEdits = 12;
    ByteCursor cursor(ByteRange(input.left(1 + mostEdits * editBytes)));
    if (cursor.atEnd())
        return 0;
    SavedKerasModel model = savedKerasModels()[cursor.readByte() % savedKerasModels().size()];
    while (cursor.remaining() >= editBytes) {
        const auto [place, replacement] = cursor.readLittleEndian<std::array<std::uint16_t, 2>>();
        applyEdit(model.description, place, replacement);
    }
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
