#include "readers/formats/tensorflow/projector/ProjectorConfig.h"

#include "model/core/Numbers.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/tensorflow/projector/EmbeddingFiles.h"
#include "readers/formats/tensorflow/proto/projector.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

#include <QRegularExpression>
#include <QUrl>

namespace tensorscope::tf {
namespace {

/// By tag and step. What is written later for the same replaces what was there, as its files do.
using Embeddings = std::map<std::pair<QString, Step>, EmbeddingFiles>;

/// A resumed training begins the configuration anew, and leaves the earlier steps' folders where they are.
void addStepFolders(const Location& folder, Embeddings& embeddings)
{
    const auto isFolder = [](const FolderEntry& entry) { return entry.kind == FolderEntry::Kind::Folder; };
    for (const FolderEntry& step : folder.list(isFolder).entries) {
        if (!isEmbeddingStepName(step.name))
            continue;
        for (const FolderEntry& tag : folder.child(step.name).list(isFolder).entries) {
            const Embeddings::key_type key(QUrl::fromPercentEncoding(tag.name.toUtf8()),
                                           step.name.toLongLong());
            const QString stem = step.name + '/' + tag.name + '/';
            if (embeddings.contains(key) || !folder.child(stem + "tensors.tsv").isFile())
                continue;
            const bool hasMetadata = folder.child(stem + "metadata.tsv").isFile();
            embeddings[key] = {.folder = folder,
                               .values = stem + "tensors.tsv",
                               .metadata = hasMetadata ? stem + "metadata.tsv" : QString()};
        }
    }
}

/// Their prefixes: the one that is named, or else all in the folder.
QStringList checkpointsOf(const pb::ProjectorConfig& config, const Location& folder)
{
    if (!config.model_checkpoint_path().empty())
        return {toText(config.model_checkpoint_path())};
    QStringList prefixes;
    for (const FolderEntry& index :
         folder.list([](auto& entry) { return entry.name.endsWith(u".index"); }).entries)
        prefixes << index.name.chopped(6);
    return prefixes;
}

Embeddings embeddingsOf(const Location& file, std::vector<Error>& problems)
{
    static const QRegularExpression withStep(R"(^(.+):(\d{5,18})$)");
    static const QRegularExpression savedStep(R"(-(\d{1,18})$)");
    static const QRegularExpression output(R"(:\d$)");
    pb::ProjectorConfig config;
    parseText(ByteRange(wholeText(file.bytes(), 16 * limits::mebibyte)), config,
              Text::tr("the list of embeddings"));
    std::optional<QStringList> checkpoints;
    Embeddings embeddings;
    for (const pb::ProjectorConfig::Embedding& embedding : config.embeddings()) {
        QString name = toText(embedding.tensor_name());
        EmbeddingFiles files{.folder = file.parent(),
                             .values = toText(embedding.tensor_path()),
                             .shape = {embedding.tensor_shape().begin(), embedding.tensor_shape().end()},
                             .metadata = toText(embedding.metadata_path())};
        if (!files.values.isEmpty()) {
            const QRegularExpressionMatch match = withStep.match(name);
            name = match.hasMatch() ? match.captured(1) : name;
            embeddings[{name.isEmpty() ? "embedding" : name, match.captured(2).toLongLong()}] = files;
            continue;
        }
        if (!checkpoints)
            checkpoints = checkpointsOf(config, file.parent());
        if (checkpoints->isEmpty())
            problems.emplace_back(
                Text::tr("the embedding \"%1\" is in a checkpoint, and its folder has none").arg(name));
        if (std::ssize(embeddings) + checkpoints->size() > limits::expandedValues / 100)
            throw Error(Text::tr("it is past the limit of %1 steps of embeddings")
                            .arg(groupedText(limits::expandedValues / 100)));
        // With the prefix, the tag never hides the checkpoint's own tensor.
        files.variable = name.remove(output);
        for (const QString& prefix : std::as_const(*checkpoints)) {
            files.values = prefix;
            embeddings[{"projector/" + name.section("/.ATTRIBUTES/", 0, 0),
                        savedStep.match(prefix).captured(1).toLongLong()}] = files;
        }
    }
    addStepFolders(file.parent(), embeddings);
    return embeddings;
}

/// The file is written anew with each embedding.
class ProjectorTail : public LogTail {
public:
    explicit ProjectorTail(Location location)
        : m_location(std::move(location))
    {
    }

    bool readMore(std::int64_t, const Task&) override
    {
        m_folderStamp = m_location.parent().status();
        const double time = double(m_location.fileStamp().value_or(FileStamp()).modifiedNanoseconds) / 1e9;
        LogContents contents;
        decltype(m_known) known;
        std::map<QString, LoggedSeries> tags;
        for (const auto& [key, files] : embeddingsOf(m_location, contents.problems)) {
            // A step keeps its source while its file stays as it is, so that nothing made from it is made
            // again.
            const auto stamp = attempt([&] { return files.folder.checkedChild(files.values).fileStamp(); });
            Known& now = known[key] = {files, stamp.value_or(std::nullopt)};
            const Known& before = m_known[key];
            const bool isSame = before.point.source && before.files == files && before.stamp == now.stamp;
            now.point = isSame ? before.point : LoggedPoint{key.second, time, embeddingSource(files)};
            tags[key.first].points.push_back(now.point);
        }
        for (auto& [tag, series] : tags)
            contents.logged[tag] = std::make_shared<LoggedSeries>(std::move(series));
        m_known = std::move(known);
        m_contents = std::move(contents);
        return false;
    }

    LogContents contents() const override { return m_contents; }
    /// A checkpoint may have been saved.
    bool hasNewsElsewhere() override { return m_location.parent().status() != m_folderStamp; }

private:
    struct Known {
        EmbeddingFiles files;
        std::optional<FileStamp> stamp;
        LoggedPoint point;
    };

    Location m_location;
    std::optional<FileStamp> m_folderStamp;
    std::map<Embeddings::key_type, Known> m_known;
    LogContents m_contents;
};

} // namespace

Format projectorFormat()
{
    return {.name = Text::tr("TensorBoard projector"),
            .globs = {projectorConfigName.toString()},
            .recognises = [](const Probe& probe) { return probe.location.name() == projectorConfigName; },
            .openLog = [](const Location& location) { return std::make_unique<ProjectorTail>(location); }};
}

bool isEmbeddingStepName(const QString& name)
{
    static const QRegularExpression digits(R"(^\d{5,18}$)");
    return name.contains(digits);
}

} // namespace tensorscope::tf
