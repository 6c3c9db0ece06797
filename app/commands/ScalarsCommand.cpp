#include "app/commands/Commands.h"
#include "app/files/OutputFile.h"
#include "views/export/DataWriters.h"

namespace tensorscope {
namespace {

class ScalarsCommand : public Command {
public:
    Info info() const override
    {
        return {"scalars", "PATH...", Text::tr("Print every point of the curves as CSV"),
                "tensorscope scalars logs --tag 'train/*' > train.csv"};
    }

    Fields options(Console&) override
    {
        return {
            field("run", m_runs, "P", Text::tr("Only these runs: a name or a glob; may be repeated")),
            field("tag", m_tags, "P", Text::tr("Only these tags: a name or a glob; may be repeated")),
            outputField(m_output, "FILE", Text::tr("Write to a file")),
        };
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.open(arguments);
        std::vector<NamedSeries> curves;
        QStringList tags;
        for (const RunEntry& entry : snapshot.runsMatching(m_runs)) {
            for (const auto& [tag, series] : entry.run->scalars) {
                tags << tag;
                if (matchesAnyPattern(tag, m_tags))
                    curves.push_back({entry.name, tag, series});
            }
        }
        requireMatches(Text::tr("tag"), m_tags, tags);
        if (curves.empty())
            console.warn(Error(Text::tr("there are no curves")), snapshot.paths().join(", "));

        const auto write = [&](QIODevice& file) { writeScalarsCsv(file, curves, console.task()); };
        if (m_output.isEmpty())
            write(console.out());
        else
            writeOutput(m_output, snapshot, write);
        return Done;
    }

private:
    QStringList m_runs;
    QStringList m_tags;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeScalarsCommand()
{
    return std::make_unique<ScalarsCommand>();
}

} // namespace tensorscope
