#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "model/core/Numbers.h"
#include "model/listing/Listing.h"

namespace tensorscope {
namespace {

const QStringList& statisticNames()
{
    static const QStringList names{"nan", "inf", "min", "max", "mean", "std"};
    return names;
}

/// In the order of statisticNames(); empty where one is undefined.
QStringList statisticTexts(const ListedTensor& row)
{
    if (!row.statistics)
        return {};
    const Statistics& statistics = *row.statistics;
    QStringList texts{QString::number(statistics.nan), QString::number(statistics.inf)};
    if (statistics.finite() > 0) {
        const DType dtype = row.entry.tensor.dtype();
        texts << valueText(dtype, statistics.min) << valueText(dtype, statistics.max)
              << exactText(double(statistics.mean)) << exactText(statistics.deviation());
    }
    return texts;
}

void writeNumbers(JsonWriter& json, const QStringList& names, const QStringList& texts)
{
    for (qsizetype index = 0; index < names.size(); ++index) {
        json.key(names[index]);
        if (texts.value(index).isEmpty())
            json.null();
        else
            json.number(texts[index]);
    }
}

void writeProperties(JsonWriter& json, const Properties& properties)
{
    for (const auto& [name, value] : properties)
        json.key(name).property(value);
}

void writeTensorMembers(JsonWriter& json, const ListedTensor& row, bool withStatistics)
{
    json.member("name", row.name);
    json.member("dtype", row.entry.tensor.storedType());
    json.member("shape", row.entry.tensor.shape());
    json.member("run", row.run);
    json.member("step", row.step);
    if (!row.entry.label.isEmpty())
        json.member("label", row.entry.label);
    if (withStatistics)
        writeNumbers(json, statisticNames(), statisticTexts(row));
}

void writeSeriesMembers(JsonWriter& json, const ListedSeries& row, bool withStatistics)
{
    static const QStringList extremes{"min", "max", "last", "best"};
    json.member(QStringLiteral("run"), row.run);
    json.member(QStringLiteral("tag"), row.tag);
    json.member(QStringLiteral("kind"), kindName(row.kind));
    json.member(QStringLiteral("count"), row.count);
    if (withStatistics && row.kind == SeriesKind::Scalar)
        writeNumbers(json, extremes, {row.min, row.max, row.last, row.best});
}

void writeCheckpoints(JsonWriter& json, const RunEntry& entry)
{
    for (const Part& part : entry.run->parts) {
        for (const Checkpoint& checkpoint : part.checkpoints) {
            json.object([&] {
                json.member("run", entry.name);
                json.member("part", part.name);
                json.member("step", checkpoint.step);
                json.member("path", checkpoint.path);
            });
        }
    }
}

void printListingJson(Console& console, const Listing& listing, const Source& source, bool withStatistics)
{
    JsonWriter json;
    json.array("runs", [&] {
        for (const RunEntry& entry : listing.runs)
            json.value(entry.name);
    });
    json.array("series", [&] {
        for (const ListedSeries& row : listing.series)
            json.object([&] { writeSeriesMembers(json, row, withStatistics); });
    });
    json.array("checkpoints", [&] {
        for (const RunEntry& entry : listing.runs)
            writeCheckpoints(json, entry);
    });
    json.array("tensors", [&] {
        for (const ListedTensor& row : listing.tensors)
            json.object([&] { writeTensorMembers(json, row, withStatistics); });
    });
    json.object("hparams", [&] {
        for (const RunEntry& entry : listing.runs) {
            if (!entry.run->hparams.empty())
                json.object(entry.name, [&] { writeProperties(json, entry.run->hparams); });
        }
    });
    json.array("metadata", [&] {
        for (const auto& scanned : listing.scanned) {
            json.object([&] {
                json.member("run", scanned.first);
                json.member("part", scanned.second.name);
                json.member("format", scanned.second.catalog->format);
                json.object("values", [&] { writeProperties(json, scanned.second.catalog->metadata); });
            });
        }
    });
    json.array("passed_over", [&] {
        for (const PassedOver& item : source.passedOver) {
            json.object([&] {
                json.member("path", item.path);
                json.member("reason", item.reason);
            });
        }
    });
    json.finish(console.out());
}

QString stepsSummary(const Part& part)
{
    QStringList steps;
    for (const Checkpoint& checkpoint : part.checkpoints) {
        if (checkpoint.step)
            steps << QString::number(*checkpoint.step);
    }
    if (steps.size() <= 8)
        return steps.join(", ");
    return Text::tr("%1, …, %2 (%3 in all)").arg(steps.mid(0, 3).join(", "), steps.back()).arg(steps.size());
}

void printListingTables(Console& console, const Listing& listing, const Source& source)
{
    bool isFirst = true;
    const auto section = [&](const QStringList& header, std::vector<QStringList>& rows) {
        if (!rows.empty() && !std::exchange(isFirst, false))
            console.print({});
        printTable(console, header, std::exchange(rows, {}));
    };
    const auto runCell = [&](const QString& run) {
        return run == "." && listing.runs.size() == 1 ? QString() : run;
    };

    std::vector<QStringList> rows;
    rows.reserve(listing.series.size());
    for (const ListedSeries& row : listing.series)
        rows.push_back({runCell(row.run), row.tag, kindName(row.kind), groupedText(row.count), row.min,
                        row.max, row.last, row.best});
    section({"run", "tag", "kind", "count", "min", "max", "last", "best"}, rows);

    for (const RunEntry& entry : listing.runs) {
        for (const Part& part : entry.run->parts) {
            if (source.isFolder)
                rows.push_back({runCell(entry.name), part.name, stepsSummary(part)});
        }
    }
    section({"run", "checkpoint", "steps"}, rows);

    for (const ListedTensor& row : listing.tensors) {
        const Tensor& tensor = row.entry.tensor;
        rows.push_back(QStringList{runCell(row.run), row.name, row.entry.label, tensor.storedType(),
                                   shapeText(tensor.shape())}
                       + statisticTexts(row));
    }
    section(QStringList{"run", "tensor", "label", "dtype", "shape"} + statisticNames(), rows);

    for (const auto& [run, part] : listing.scanned) {
        for (const auto& [name, value] : part.catalog->metadata)
            rows.push_back({runCell(run), name, propertyText(value).left(80)});
    }
    section({"run", "metadata", "value"}, rows);

    for (const PassedOver& item : source.passedOver)
        rows.push_back({item.path, item.reason});
    section({"passed over", "reason"}, rows);
}

class ListCommand : public Command {
public:
    Info info() const override
    {
        return {"ls", "PATH", Text::tr("List runs, series, checkpoints and tensors"),
                "tensorscope ls logs --stats"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            flag("stats", m_withStatistics, Text::tr("Read the values, and add their statistics")),
            field("run", m_runs, "P", Text::tr("Only these runs")),
            field("step", m_step, "N", Text::tr("The checkpoints of this step; the latest by default")),
        };
        return own + console.jsonOption() + console.rawOptions();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.open(arguments);
        const Source& source = *snapshot.sources.front();
        const Listing listing =
            listRuns(snapshot.runsMatching(m_runs), m_step, m_withStatistics, console.task());
        if (console.wantsJson())
            printListingJson(console, listing, source, m_withStatistics);
        else
            printListingTables(console, listing, source);

        for (const Error& warning : listing.warnings)
            console.warn(warning);
        const bool listedNothing = listing.series.empty() && listing.scanned.empty();
        const bool hasFailed = !listing.failures.empty() && (m_withStatistics || listedNothing);
        for (const Error& failure : listing.failures) {
            if (hasFailed)
                console.fail(failure.naming(source.spec.path).message());
            else
                console.warn(failure, source.spec.path);
        }
        return hasFailed ? Failed : Done;
    }

private:
    bool m_withStatistics = false;
    QStringList m_runs;
    std::optional<Step> m_step;
};

} // namespace

std::unique_ptr<Command> makeListCommand()
{
    return std::make_unique<ListCommand>();
}

} // namespace tensorscope
