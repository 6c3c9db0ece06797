#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/run/SeriesBuilder.h"
#include "readers/containers/text/Cells.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/mlflow/MlflowFormats.h"
#include "readers/formats/mlflow/Names.h"

#include <yaml-cpp/yaml.h>

#include <chrono>

namespace tensorscope {
namespace {

using namespace std::chrono_literals;

/// `<milliseconds> <value> <step>`. The oldest have no step, and a data set's name and digest may follow.
class MetricParser : public LineParser {
public:
    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        splitCells(line, ' ', m_cells);
        const auto cell = [this](std::size_t index) {
            return cellValue(index < m_cells.size() ? m_cells[index] : "", DecimalMark::Point);
        };
        const CellValue time = cell(0);
        const CellValue value = cell(1);
        const std::optional<Step> step = m_cells.size() == 2 && hasEnded ? 0 : cell(2).integer;
        if (time.isNumeric() && value.isNumeric() && step)
            m_points.append(*step, time.number / 1000, value.number);
        else if (hasEnded && !m_badLine && !trimmed(line).empty())
            m_badLine = number;
    }

    LogContents contents() const override
    {
        LogContents contents;
        if (Series series = m_points.series(); !series.isEmpty())
            contents.scalars.emplace(QString(), std::move(series));
        if (m_badLine)
            contents.problems.emplace_back(
                Text::tr("line %1 and any like it were left out: it is no time, value and step")
                    .arg(*m_badLine));
        return contents;
    }

    std::unique_ptr<LineParser> copy() const override { return std::make_unique<MetricParser>(*this); }

private:
    SeriesBuilder m_points;
    Cells m_cells;
    std::optional<std::int64_t> m_badLine;
};

QString textOfFile(const Location& file)
{
    return withErrorPath(file.path(),
                         [&] { return QString::fromUtf8(file.bytes().readAll(limits::mebibyte)); });
}

/// The plain values of a `meta.yaml`; none if there is no such file.
QHash<QString, QString> readMeta(const Location& file)
{
    QHash<QString, QString> values;
    if (!file.isFile())
        return values;
    const YAML::Node root =
        withErrorPath(file.path(), [&] { return YAML::Load(textOfFile(file).toStdString()); });
    for (const auto& pair : root.IsMap() ? root : YAML::Node(YAML::NodeType::Map)) {
        if (pair.first.IsScalar() && pair.second.IsScalar())
            values[QString::fromStdString(pair.first.Scalar())] =
                QString::fromStdString(pair.second.Scalar());
    }
    return values;
}

using StampedFiles = std::map<QString, FileStamp>;

/// A slash in a key makes folders. Git drops those that are empty.
void addFilesUnder(const Location& run, const QString& folder, StampedFiles& files)
{
    if (folder.count('/') > limits::nesting || !run.child(folder).status())
        return;
    const FolderListing listing = run.child(folder).list(
        [](const FolderEntry& entry) { return !entry.name.startsWith(u"._") && entry.name != u".DS_Store"; });
    if (listing.problem)
        throw Error(*listing.problem);
    for (const FolderEntry& entry : listing.entries) {
        const QString name = folder + '/' + entry.name;
        if (entry.kind == FolderEntry::Kind::Folder && !entry.isLink)
            addFilesUnder(run, name, files);
        else if (const std::optional<FileStamp> stamp = run.child(name).fileStamp())
            files.emplace(name, *stamp);
    }
}

class MlflowRunTail : public LogTail {
public:
    explicit MlflowRunTail(const Location& meta)
        : m_meta(meta)
        , m_folder(meta.parent())
    {
    }

    bool readMore(std::int64_t, const Task& task) override
    {
        const QHash<QString, QString> meta = readMeta(m_meta);
        // A logged model's metrics are copies of its run's.
        if (meta.contains("model_id")) {
            m_contents = {.runs = {{.id = meta.value("source_run_id", meta["model_id"]),
                                    .models = {{m_folder.name(), meta.value("name")}}}}};
            m_nextLook = std::chrono::steady_clock::time_point::max();
            return false;
        }
        StampedFiles files = watchedFiles();
        LogContents contents;
        auto log = std::make_shared<Log>();
        std::erase_if(m_files, [&](const auto& file) { return !files.contains(file.first); });
        for (const auto& [name, stamp] : files) {
            task.throwIfStopped();
            if (const Result<void> added = attemptParsing(
                    [&, &path = name, &now = stamp] { addFile(path, now, *log, contents, task); });
                !added)
                contents.problems.push_back(added.error().naming(m_folder.child(name).path()));
        }
        const QHash<QString, QString> experiment = readMeta(m_folder.parent().child("meta.yaml"));
        const QString id = meta.value("run_id", meta.value("run_uuid", m_folder.name()));
        const auto tag = m_files.find(nameFile());
        const QString name =
            mlflow::runName(experiment.value("name"), tag == m_files.end() ? QString() : tag->second.text,
                            meta.value("run_name", meta.value("name")), id);
        const bool isDeleted =
            meta.value("lifecycle_stage") == u"deleted" || experiment.value("lifecycle_stage") == u"deleted";
        contents.runs = {{id, name, log, {}, isDeleted}};
        m_contents = std::move(contents);
        m_stamps = std::move(files);
        m_isRunning = meta.value("status") == u"1";
        planNextLook();
        return false;
    }

    LogContents contents() const override { return m_contents; }

    bool hasNewsElsewhere() override
    {
        if (std::chrono::steady_clock::now() < m_nextLook)
            return false;
        planNextLook();
        return watchedFiles() != m_stamps;
    }

private:
    struct File {
        std::optional<FileStamp> stamp;
        /// A metric has a tail, and a param or a tag its text.
        std::unique_ptr<LogTail> tail;
        LogContents points;
        QString text;
    };

    static QString nameFile() { return "tags/" + mlflow::runNameTag; }

    StampedFiles watchedFiles() const
    {
        StampedFiles files;
        addFilesUnder(m_folder, "metrics", files);
        addFilesUnder(m_folder, "params", files);
        if (const std::optional<FileStamp> stamp = m_folder.child(nameFile()).fileStamp())
            files.emplace(nameFile(), *stamp);
        return files;
    }

    void addFile(const QString& name, const FileStamp& stamp, Log& log, LogContents& contents,
                 const Task& task)
    {
        const Location location = m_folder.child(name);
        const bool isMetric = name.startsWith(u"metrics/");
        File& file = m_files[name];
        if (file.stamp != stamp && isMetric) {
            if (!file.tail)
                file.tail =
                    lineTail(location, [](std::string_view) { return std::make_unique<MetricParser>(); });
            while (file.tail->readMore(limits::headerBytes, task)) { }
            file.points = file.tail->contents();
            // Most never grow again, and their points would be held twice.
            if (stamp.size < headerReach)
                file.tail.reset();
        } else if (file.stamp != stamp) {
            file.text = textOfFile(location);
        }
        file.stamp = stamp;
        if (!file.points.scalars.empty())
            log.scalars.emplace(name.section('/', 1), file.points.scalars.begin()->second);
        if (name.startsWith(u"params/"))
            log.hparams.emplace(name.section('/', 1), mlflow::parameterValue(file.text));
        for (const Error& problem : file.points.problems)
            contents.problems.push_back(problem.naming(location.path()));
    }

    /// A store has thousands of runs, and one that was killed says for ever that it is running.
    void planNextLook()
    {
        auto newest = 0ns;
        for (const auto& [name, stamp] : m_stamps)
            newest = std::max(newest, std::chrono::nanoseconds(stamp.modifiedNanoseconds));
        const bool isLive =
            m_isRunning
            && (m_stamps.empty() || std::chrono::system_clock::now().time_since_epoch() - newest < 24h);
        m_nextLook = std::chrono::steady_clock::now() + (isLive ? 0s : 30s);
    }

    Location m_meta;
    Location m_folder;
    std::map<QString, File> m_files;
    StampedFiles m_stamps;
    LogContents m_contents;
    bool m_isRunning = false;
    std::chrono::steady_clock::time_point m_nextLook;
};

bool isMlflowMeta(const Probe& probe)
{
    const auto has = [&](const char* key) {
        return ('\n' + probe.head).contains('\n' + QByteArray(key) + ':');
    };
    return probe.path().endsWith(u"meta.yaml") && has("experiment_id")
        && (has("run_id") || has("run_uuid") || (has("model_id") && has("source_run_id")));
}

} // namespace

Format mlflowRunFormat()
{
    return {.name = Text::tr("MLflow run"),
            .globs = {"meta.yaml"},
            .recognises = isMlflowMeta,
            .openLog = [](const Location& meta) { return std::make_unique<MlflowRunTail>(meta); },
            .logKind = LogKind::Tracker};
}

} // namespace tensorscope
