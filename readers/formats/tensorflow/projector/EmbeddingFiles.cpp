#include "readers/formats/tensorflow/projector/EmbeddingFiles.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/tensorflow/checkpoint/CheckpointFormats.h"
#include "readers/formats/text/TextFormats.h"

#include <span>

namespace tensorscope::tf {
namespace {

/// Scripts name these files as they saw them: from the root, or from where they ran. So it is the longest end
/// of the path that lies in the folder. Nothing outside it is read.
std::optional<Location> findInFolder(const Location& folder, const QString& path)
{
    constexpr qsizetype deepest = 8;
    const QStringList names = QString(path).replace('\\', '/').split('/', Qt::SkipEmptyParts);
    for (qsizetype first = std::max(names.lastIndexOf("..") + 1, names.size() - deepest);
         first < names.size(); ++first) {
        if (Location file = folder.checkedChild(names.sliced(first).join('/')); file.isFile())
            return file;
    }
    return std::nullopt;
}

class EmbeddingSource : public LoggedEmbedding {
public:
    explicit EmbeddingSource(EmbeddingFiles files)
        : m_files(std::move(files))
    {
    }

    std::vector<Tensor> load(const LoggedPoint&, SeriesKind) const override
    {
        return {m_files.variable.isEmpty() ? fromTable() : fromCheckpoint()};
    }

    RowLabels labels(std::int64_t rows) const override
    {
        if (m_files.metadata.isEmpty())
            return {};
        const Location file = required(m_files.metadata);
        return withErrorPath(file.path(), [&] {
            return parseMetadata(viewOf(wholeText(file.bytes(), limits::headerBytes)), rows);
        });
    }

    QString variable() const override { return m_files.variable; }

private:
    Location required(const QString& path) const
    {
        if (const std::optional<Location> file = findInFolder(m_files.folder, path))
            return *file;
        throw Error(Text::tr("projector_config.pbtxt names \"%1\", which is not in its folder").arg(path),
                    m_files.folder.path());
    }

    Tensor fromTable() const
    {
        const Probe probe = probeFile(required(m_files.values));
        if (!m_files.shape.empty() && !probe.path().endsWith(u".tsv") && !isText(probe.head))
            return withErrorPath(probe.path(),
                                 [&] { return denseTensor(DType::Float32, m_files.shape, probe.bytes); });
        const Catalog table = scanAs(matrixFormat(), probe);
        // A row that was left out would shift every label after it.
        if (!table.problems.empty())
            throw Error(table.problems.front());
        return table.tensors.front().tensor;
    }

    Tensor fromCheckpoint() const
    {
        const std::optional<Location> index = findInFolder(m_files.folder, m_files.values + ".index");
        const Probe probe = probeFile(index ? *index : required(m_files.values));
        const Format format = checkpointFormat();
        if (!format.recognises(probe))
            throw Error(Text::tr("it is no TensorFlow checkpoint"), probe.path());
        const Catalog catalog = scanAs(format, probe);
        if (const TensorEntry* entry = catalog.find(m_files.variable))
            return entry->tensor;
        QStringList known;
        for (const TensorEntry& entry : catalog.tensors)
            known << entry.name;
        throw unknownName(Text::tr("tensor"), m_files.variable, known).naming(probe.path());
    }

    EmbeddingFiles m_files;
};

} // namespace

std::shared_ptr<const LoggedEmbedding> embeddingSource(EmbeddingFiles files)
{
    return std::make_shared<EmbeddingSource>(std::move(files));
}

RowLabels parseMetadata(std::string_view text, std::int64_t rows)
{
    std::vector<std::string_view> lines;
    while (!text.empty() && std::ssize(lines) <= limits::expandedValues)
        lines.push_back(takeLine(text));
    const auto isBlank = [](std::string_view line) { return trimmed(line).empty(); };
    const auto cellsOf = [](std::string_view line) {
        return QString::fromUtf8(line.data(), std::ssize(line)).split('\t');
    };
    const bool hasColumns =
        !lines.empty() && !isBlank(lines.front()) && lines.front().find('\t') != std::string_view::npos;
    // A blank line may be the label of a token that is white space, so it counts if that makes the rows fit.
    const std::int64_t wanted = rows + int(hasColumns);
    while (std::ssize(lines) > wanted && isBlank(lines.back()))
        lines.pop_back();
    if (std::ssize(lines) - std::ranges::count_if(lines, isBlank) == wanted)
        std::erase_if(lines, isBlank);
    // PyTorch writes a header over a single column too, if it is given one.
    const bool hasHeader = std::ssize(lines) == rows + 1;
    if (!hasHeader && std::ssize(lines) != wanted) {
        throw Error(Text::tr("it has %1 lines of labels, and the embedding has %2 rows")
                        .arg(groupedText(std::ssize(lines) - int(hasColumns)), groupedText(rows)));
    }

    RowLabels labels;
    const qsizetype width = hasColumns ? cellsOf(lines.front()).size() : 1;
    if (width * rows > limits::expandedValues * 10)
        throw Error(
            Text::tr("it is past the limit of %1 labels").arg(groupedText(limits::expandedValues * 10)));
    for (qsizetype column = 0; column < width; ++column)
        labels.names << (width == 1 ? Text::tr("label") : Text::tr("column %1").arg(column));
    if (hasHeader) {
        const QStringList header = cellsOf(lines.front());
        for (qsizetype column = 0; column < width; ++column) {
            if (!header[column].trimmed().isEmpty())
                labels.names[column] = header[column].trimmed();
        }
    }
    labels.columns.resize(width);
    for (const std::string_view line : std::span(lines).subspan(hasHeader ? 1 : 0)) {
        const QStringList cells = cellsOf(line);
        for (qsizetype column = 0; column < width; ++column)
            labels.columns[column] << (width == 1 ? cells.join('\t') : cells.value(column));
    }
    return labels;
}

} // namespace tensorscope::tf
