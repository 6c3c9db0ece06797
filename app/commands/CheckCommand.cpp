#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "app/commands/RetryOnChange.h"
#include "model/health/HealthCheck.h"

namespace tensorscope {
namespace {

std::optional<QString> runNameOf(const Snapshot& snapshot, const Finding& finding)
{
    return snapshot.findRun(finding.run) ? std::optional(snapshot.entry(finding.run).name) : std::nullopt;
}

QStringList suspectNames(const Finding& finding)
{
    QStringList names;
    for (const Suspect& suspect : finding.suspects)
        names << suspect.name;
    return names;
}

void printFindingsJson(Console& console, const Snapshot& snapshot, const std::vector<Finding>& findings)
{
    JsonWriter json;
    json.array("findings", [&] {
        for (const Finding& finding : findings) {
            json.object([&] {
                json.member("severity", severityName(finding.severity));
                json.member("kind", findingKindName(finding.kind));
                json.member("run", runNameOf(snapshot, finding));
                json.member("name", finding.name);
                json.member("step", finding.step);
                json.member("message", finding.message);
                json.member("related", finding.related);
                if (finding.kind == Finding::Kind::Spike || finding.kind == Finding::Kind::Exploded
                    || (finding.isOnCurve && finding.sides))
                    json.member("suspects", suspectNames(finding));
            });
        }
    });
    json.finish(console.out());
}

void printFindings(Console& console, const Snapshot& snapshot, const std::vector<Finding>& findings)
{
    if (findings.empty())
        return console.print(Text::tr("Nothing to report."));

    const bool namesRuns = snapshot.runs().size() > 1;
    std::vector<QStringList> rows;
    for (const Finding& finding : findings) {
        rows.push_back({severityName(finding.severity), findingKindName(finding.kind),
                        namesRuns ? runNameOf(snapshot, finding).value_or(QString()) : QString(),
                        finding.message});
        QStringList suspects;
        for (const Suspect& suspect : finding.suspects)
            suspects << Text::tr("%1 (%2)").arg(suspect.label, unusualnessText(suspect.unusualness));
        if (!suspects.isEmpty()) {
            const QString line = Text::tr("most unusual changes from %1 to %2: %3");
            rows.push_back({{},
                            {},
                            {},
                            line.arg(*finding.sides->a.step)
                                .arg(*finding.sides->b.step)
                                .arg(suspects.mid(0, 3).join(", "))});
        }
    }
    printTable(console, {Text::tr("severity"), Text::tr("kind"), Text::tr("run"), Text::tr("finding")}, rows);
}

class CheckCommand : public Command {
public:
    Info info() const override
    {
        return {
            "check", "PATH...",
            Text::tr("Look for NaNs, exploded losses, spikes, frozen layers and damage; exit 1 on an error"),
            "tensorscope check runs/latest"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            field("run", m_runs, "P", Text::tr("Only these runs")),
            flag("curves-only", m_readsNoTensors, Text::tr("Read no checkpoints or logged tensors"))};
        return own + console.jsonOption() + console.rawOptions();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        return retryOnChange(console, [&] {
            const Snapshot snapshot = console.open(arguments);
            const auto budget = m_readsNoTensors ? std::optional<std::int64_t>(0) : std::nullopt;
            const HealthReport report =
                HealthCheck().run({snapshot, freshWorkspace(snapshot), m_runs, budget}, console.task());
            (console.wantsJson() ? printFindingsJson : printFindings)(console, snapshot, report.findings);
            const bool hasError =
                std::ranges::count(report.findings, Finding::Severity::Error, &Finding::severity) > 0;
            return hasError ? FoundSomething : Done;
        });
    }

private:
    QStringList m_runs;
    bool m_readsNoTensors = false;
};

} // namespace

std::unique_ptr<Command> makeCheckCommand()
{
    return std::make_unique<CheckCommand>();
}

} // namespace tensorscope
