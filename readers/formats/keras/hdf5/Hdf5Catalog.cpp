#include "model/tensor/Sources.h"
#include "readers/formats/keras/Hdf5File.h"
#include "readers/formats/keras/hdf5/Hdf5Values.h"
#include "readers/formats/keras/hdf5/HelperProcess.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope {
namespace {

/// Longer text, such as a model's description, is no property to show.
constexpr qsizetype longestPropertyText = 200;

void addDataset(Catalog& catalog, const QString& path, hdf5::TensorMaker& maker, const hdf5::Dataset& dataset,
                bool isFileCutOff)
{
    TensorEntry entry;
    entry.name = QString::fromUtf8(dataset.name());
    // Of an object whose header is damaged, only the name is known.
    const bool isDescribed = dataset.address != 0;
    if (dataset.dtype == DType::String || !isDescribed)
        entry.role = Role::Other;
    if (isDescribed)
        entry.storage = QString::number(dataset.address) + '/' + QString::fromUtf8(dataset.column);

    const Result<Tensor> tensor = attempt([&] {
        if (!dataset.obstacle.isEmpty())
            throw Error(dataset.obstacle, {},
                        dataset.isCutOff ? Error::Kind::Unfinished : Error::Kind::Failed);
        return maker.tensorOf(dataset);
    });
    if (tensor) {
        entry.tensor = *tensor;
    } else {
        const QString cause = Text::tr("\"%1\" cannot be read: %2").arg(entry.name, tensor.error().cause());
        const Error error(cause, path, tensor.error().kind());
        entry.tensor = unreadableTensor(dataset.dtype, dataset.shape, error);
        if (!isDescribed)
            entry.tensor = entry.tensor.storedAs("unknown", 0);
        if (!isFileCutOff || error.kind() != Error::Kind::Unfinished)
            noteProblem(catalog, error);
    }
    catalog.tensors.push_back(std::move(entry));
}

/// Only datasets that have several names keep their identity: an address means nothing in another file.
void keepSharedStorage(Catalog& catalog)
{
    QHash<QString, int> uses;
    for (const TensorEntry& entry : catalog.tensors)
        ++uses[entry.storage];
    for (TensorEntry& entry : catalog.tensors) {
        if (uses.value(entry.storage) == 1)
            entry.storage.clear();
    }
}

Properties propertiesOf(const QVariantMap& attributes)
{
    Properties properties;
    for (const auto& [name, value] : attributes.asKeyValueRange()) {
        const QStringList texts = value.toStringList();
        if (value.typeId() == QMetaType::LongLong)
            properties[name] = std::int64_t(value.toLongLong());
        else if (value.typeId() == QMetaType::Double)
            properties[name] = value.toDouble();
        else if (texts.size() == 1 && texts.front().size() <= longestPropertyText)
            properties[name] = texts.front();
    }
    return properties;
}

} // namespace

Hdf5File readHdf5(const ByteRange& bytes, const Task& task, Hdf5Detail detail)
{
    using enum hdf5::Request::Kind;
    const hdf5::Request request{detail == Hdf5Detail::Datasets ? DetailedListing : Listing};
    const auto [listing] = hdf5::unpack<hdf5::ObjectListing>(hdf5::askHelper(bytes, request, task));
    Hdf5File file{
        .groups = listing.groups, .datasets = listing.datasetAttributes, .references = listing.references};
    Catalog& catalog = file.catalog;
    if (listing.isCutOff)
        catalog.problems.push_back(Error::unfinished(
            Text::tr("the file is cut off; only what lies before the cut is read"), bytes.path()));
    for (const QString& omission : listing.omissions)
        noteProblem(catalog, Error(omission, bytes.path()));
    hdf5::TensorMaker maker(bytes);
    for (const hdf5::Dataset& dataset : listing.datasets)
        addDataset(catalog, bytes.path(), maker, dataset, listing.isCutOff);
    keepSharedStorage(catalog);
    catalog.metadata = propertiesOf(listing.groups.value({}));
    return file;
}

} // namespace tensorscope
