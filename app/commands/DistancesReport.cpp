#include "app/commands/DistancesReport.h"

#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "model/core/Numbers.h"

namespace tensorscope {
namespace {

void printDistancesJson(Console& console, const Distances& distances, const QStringList& paths)
{
    JsonWriter json;
    json.member("paths", paths);
    json.member("titles", distances.titles);
    json.array("rel_l2", [&] {
        for (qsizetype from = 0; from < paths.size(); ++from) {
            json.array([&] {
                for (qsizetype to = 0; to < paths.size(); ++to)
                    json.value(distances.at(from, to));
            });
        }
    });
    json.finish(console.out());
}

void printDistances(Console& console, const Distances& distances)
{
    QStringList header{Text::tr("from")};
    std::vector<QStringList> rows;
    for (qsizetype from = 0; from < distances.titles.size(); ++from) {
        header << Text::tr("to %1").arg(sideLetter(from));
        rows.push_back({sideLetter(from) + ": " + distances.titles[from]});
        for (qsizetype to = 0; to < distances.titles.size(); ++to) {
            const std::optional<double> distance = distances.at(from, to);
            rows.back() << (distance ? roundedText(*distance, 4) : "-");
        }
    }
    printTable(console, header, rows);
}

} // namespace

ExitCode reportDistances(Console& console, const Distances& distances, const QStringList& paths,
                         bool wantsTable)
{
    for (const Error& problem : distances.problems)
        console.warn(problem);
    for (const QString& notice : distances.notices)
        console.warn(notice);
    if (console.wantsJson())
        printDistancesJson(console, distances, paths);
    else if (wantsTable)
        printDistances(console, distances);
    for (const Error& failure : distances.failures)
        console.fail(Text::tr("a weight was not compared: %1").arg(failure.message()));
    if (!distances.failures.empty())
        return Failed;
    return distances.differ ? FoundSomething : Done;
}

} // namespace tensorscope
