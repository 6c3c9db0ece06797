#include "model/compare/KeptCells.h"

#include "model/core/Limits.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QDateTime>
#include <QDir>
#include <QSaveFile>

namespace tensorscope {
namespace {

/// Raise it when a measure's definition, a decoder or the file's layout changes.
constexpr int keptVersion = 1;
/// Smaller ones are measured about as fast as a file is found.
constexpr std::int64_t smallestKept = 64 * limits::mebibyte;
constexpr std::int64_t mostKeptBytes = 64 * limits::mebibyte;
constexpr auto keptHash = QCryptographicHash::Sha1;

void describe(QDataStream& key, const Checkpoint& checkpoint, const Catalog& catalog)
{
    key << checkpoint.path << qint64(checkpoint.bytes) << qint64(checkpoint.modified);
    constexpr std::size_t sampledTensors = 8;
    constexpr std::int64_t sampledValues = 256;
    const std::size_t stride = catalog.tensors.size() / sampledTensors + 1;
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        const Tensor& tensor = entry.tensor;
        key << entry.name << entry.label << int(entry.role) << tensor.storedType()
            << shapeText(tensor.shape());
        // A copy may keep the size and the time of the file that it replaces.
        if (index % stride == 0 && tensor.isNumeric()) {
            const std::int64_t count = std::min(sampledValues, tensor.size());
            QByteArray sample(count * elementSize(tensor.dtype()), 0);
            tensor.readRun(0, count, reinterpret_cast<std::byte*>(sample.data()));
            key << sample;
        }
    }
}

} // namespace

KeptCells::KeptCells(const QString& folder, const DriftCache::Request& request, const CellSources& sources)
    : m_tensors(sources.catalog->tensors.size())
    , m_measures(measuresOfPass(sources.measure).size())
{
    if (folder.isEmpty() || request.checkpoint.bytes < smallestKept)
        return;
    // The pass itself reports a tensor that cannot be read.
    attempt([&] {
        QByteArray bytes;
        QDataStream key(&bytes, QIODevice::WriteOnly);
        key << keptVersion << int(sources.measure) << int(sources.kind);
        describe(key, request.checkpoint, *sources.catalog);
        for (std::size_t index = 0; index < request.others.size(); ++index)
            describe(key, *request.others[index], *sources.others[index]);
        m_path = folder + '/' + QCryptographicHash::hash(bytes, keptHash).toHex() + ".cells";
    });
}

void KeptCells::load(const std::function<void(const MeasuredCells&)>& loaded) const
{
    QFile file(m_path);
    if (m_path.isEmpty() || !file.open(QIODevice::ReadOnly))
        return;
    const QByteArray checksum = file.read(QCryptographicHash::hashLength(keptHash));
    const QByteArray bytes = file.read(mostKeptBytes);
    if (QCryptographicHash::hash(bytes, keptHash) != checksum)
        return;

    QDataStream stream(bytes);
    std::vector<std::size_t> positions;
    MeasuredCells batch;
    for (std::size_t position = 0; position < m_tensors; ++position) {
        bool isMeasured = false;
        stream >> isMeasured;
        if (!isMeasured)
            continue;
        positions.push_back(position);
        for (DriftCell& cell : batch.cells.emplace_back(m_measures)) {
            quint8 kind = 0;
            double value = 0;
            qint64 before = 0;
            qint64 after = 0;
            stream >> kind >> value >> cell.size >> before >> after;
            cell.kind = DriftCell::Kind(std::min(kind, quint8(DriftCell::Kind::Zero)));
            cell.value = value >= 0 ? std::optional(value) : std::nullopt;
            cell.nonfiniteBefore = before;
            cell.nonfiniteAfter = after;
        }
    }
    batch.positions = positions;
    if (stream.status() == QDataStream::Ok)
        loaded(batch);
    file.setFileTime(QDateTime::currentDateTime(), QFileDevice::FileModificationTime);
}

void KeptCells::save(const std::vector<std::shared_ptr<const PackedCells>>& cells,
                     const std::vector<bool>& isMeasured) const
{
    const QDir folder = QFileInfo(m_path).dir();
    QSaveFile file(m_path);
    if (m_path.isEmpty() || !folder.mkpath(".") || !file.open(QIODevice::WriteOnly))
        return;
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (std::size_t position = 0; position < m_tensors; ++position) {
        stream << isMeasured[position];
        for (std::size_t measure = 0; isMeasured[position] && measure < m_measures; ++measure) {
            const DriftCell cell = (*cells[measure])[position];
            stream << quint8(cell.kind) << cell.value.value_or(-1) << cell.size
                   << qint64(cell.nonfiniteBefore) << qint64(cell.nonfiniteAfter);
        }
    }
    file.write(QCryptographicHash::hash(bytes, keptHash) + bytes);
    file.commit();

    constexpr qsizetype mostFiles = 4096;
    std::int64_t total = 0;
    qsizetype count = 0;
    for (const QFileInfo& kept : folder.entryInfoList({"*.cells"}, QDir::Files, QDir::Time)) {
        total += kept.size();
        if (total > mostKeptBytes || ++count > mostFiles)
            QFile::remove(kept.filePath());
    }
}

} // namespace tensorscope
