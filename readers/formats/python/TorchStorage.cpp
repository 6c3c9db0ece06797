#include "readers/formats/python/TorchStorage.h"

#include "model/tensor/Checksum.h"
#include "model/tensor/Shape.h"
#include "readers/containers/zip/ZipArchive.h"

namespace tensorscope {

StorageType storageType(const QString& className)
{
    static const QHash<QString, StorageType> types{
        {"FloatStorage", {DType::Float32}},
        {"DoubleStorage", {DType::Float64}},
        {"HalfStorage", {DType::Float16}},
        {"BFloat16Storage", {DType::BFloat16}},
        {"LongStorage", {DType::Int64}},
        {"IntStorage", {DType::Int32}},
        {"ShortStorage", {DType::Int16}},
        {"CharStorage", {DType::Int8}},
        {"ByteStorage", {DType::UInt8}},
        {"UntypedStorage", {DType::UInt8}},
        {"BoolStorage", {DType::Bool}},
        {"ComplexFloatStorage", {DType::Complex64}},
        {"ComplexDoubleStorage", {DType::Complex128}},
        {"QInt8Storage", {DType::Int8, "qint8"}},
        {"QUInt8Storage", {DType::UInt8, "quint8"}},
        {"QInt32Storage", {DType::Int32, "qint32"}},
        {"QUInt4x2Storage", {DType::UInt4, "quint4x2"}},
        {"QUInt2x4Storage", {DType::UInt2, "quint2x4"}},
    };
    const auto found = types.find(className.mid(className.lastIndexOf('.') + 1));
    if (found == types.end())
        throw Error(Text::tr("the storage type \"%1\" is not supported").arg(className));
    return *found;
}

StorageLookup zipStorages(const ZipArchive& archive, const QString& folder, std::endian order)
{
    // Many tensors may be views of one storage, whose checksum is then verified once.
    return [&archive, folder, order, opened = QHash<QString, TorchStorage>()](const QString& key) mutable {
        if (const auto found = opened.constFind(key); found != opened.constEnd())
            return *found;
        const ZipEntry* entry = archive.find(folder + key);
        if (!entry)
            throw Error(Text::tr("the file is damaged: \"%1\" is missing from it").arg(folder + key));
        return *opened.insert(key, {archive.open(*entry), order, untilPassed(archive.checker(*entry))});
    };
}

bool isLegacyTorchFile(const QByteArray& head)
{
    // The magic number is pickled, and from protocol 4 on a frame comes before it.
    return head.startsWith('\x80')
        && head.left(23).contains("\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19");
}

TorchRecord readLegacyTorchFile(const ByteRange& bytes, const Task& task)
{
    // The magic number, a version and a description of the system; the object; the keys of its storages;
    // and then each storage, after its count of elements.
    ByteCursor cursor(bytes);
    for (int skipped = 0; skipped < 3; ++skipped)
        pickle::readPickle(cursor, task);
    pickle::Pickle object = pickle::readPickle(cursor, task);
    const pickle::Pickle keys = pickle::readPickle(cursor, task);

    QHash<QString, QString> classByKey;
    for (const pickle::Object* id : object.persistentIds)
        classByKey.insert(id->argument(2).text(), id->argument(1).text());

    QHash<QString, ByteRange> ranges;
    const Result<void> outcome = attempt([&] {
        for (const pickle::Value* key : keys.root->items()) {
            const int size = elementSize(storageType(classByKey.value(key->text())).dtype);
            const std::int64_t count = elementCount({cursor.readLittleEndian<std::int64_t>()});
            ranges.insert(key->text(), cursor.takeRange(count * size));
        }
    });
    const auto storages = [ranges, outcome](const QString& key) {
        if (!ranges.contains(key))
            throw outcome ? pickle::damaged(Text::tr("a storage is missing")) : outcome.error();
        return TorchStorage{ranges.value(key)};
    };
    return {std::move(object), storages};
}

} // namespace tensorscope
