#include "app/commands/Commands.h"
#include "app/files/OutputGuard.h"
#include "app/files/WorkspaceUpgrade.h"
#include "model/core/Paths.h"
#include "model/curves/SpecProblems.h"
#include "model/spec/InputFiles.h"
#include "views/export/Exporter.h"
#include "views/pages/PageKinds.h"

#include <QDir>

namespace tensorscope {
namespace {

class ExportCommand : public Command {
public:
    Info info() const override
    {
        return {"export", "WORKSPACE", Text::tr("Rebuild every figure of a saved workspace, with its data"),
                "tensorscope export paper.tscope -o figures --format pdf"};
    }

    Fields options(Console&) override
    {
        const Fields own{
            outputField(m_folder, "FOLDER", Text::tr("Where the files go")),
            choice("format", m_format, {"png", "svg", "pdf"}, Text::tr("The figures' format")),
        };
        return own + m_figure.fields();
    }

    Needs needs() const override { return Needs::Display; }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (m_folder.isEmpty())
            throw Error(Text::tr("say where to write with -o FOLDER"));
        Workspace workspace = console.openWorkspace(arguments[0]);
        Settings settings = settingsOf(m_figure);
        settings.merge(workspace.specs[FigureOptions::key]);
        m_figure = specFrom<FigureOptions>(settings);

        for (const SourceSpec& source : workspace.sources)
            m_snapshot.sources.push_back(opened(source, console));
        for (const SourceSpec& input : inputSpecs(workspace))
            m_snapshot.inputs.push_back(opened(input, console));
        upgradeNames(workspace, m_snapshot);
        workspace.assignRunColors(m_snapshot);
        for (const Error& problem : specProblems(allRuns(m_snapshot, workspace), workspace.spec<CurveSpec>()))
            console.warn(problem, arguments[0]);
        if (!QDir().mkpath(absolutePath(m_folder)))
            throw Error(Text::tr("the folder cannot be made"), m_folder);

        for (const PageKind& page : pageKinds()) {
            // A page that the user never set up may have nothing that suits it.
            const bool isWanted = workspace.page == page.name || workspace.specs.contains(page.name);
            if (!isWanted && !page.suits(m_snapshot, workspace))
                continue;
            for (const FigureRecipe& recipe : page.figures(m_snapshot, workspace))
                writeAll(recipe, page.name, isWanted, console);
        }
        if (m_written == 0)
            throw Error(Text::tr("the workspace has no figures"), arguments[0]);
        return m_status;
    }

private:
    enum class Format { Png, Svg, Pdf };

    /// A figure that is not required may have nothing to show, but a disk that fails is never excused.
    bool succeeds(Console& console, bool isRequired, const std::function<void()>& work)
    {
        const Result<void> outcome = attempt(work);
        if (!outcome && (isRequired || outcome.error().kind() == Error::Kind::Io)) {
            console.fail(outcome.error().message());
            m_status = Failed;
        } else if (!outcome) {
            console.warn(Text::tr("a figure was left out: %1").arg(outcome.error().message()));
        }
        return outcome.has_value();
    }

    SourcePointer opened(const SourceSpec& spec, Console& console)
    {
        SourcePointer source = std::make_shared<Source>(Source{.spec = spec});
        succeeds(console, true, [&] { source = console.open(std::vector{spec}).sources.front(); });
        return source;
    }

    QString unusedStem(const QString& page, const FigureRecipe& recipe)
    {
        const QString name = fileNameFor(recipe);
        const QString wanted = name.startsWith(page, Qt::CaseInsensitive) ? name : page + '-' + name;
        QString stem = wanted;
        for (int number = 2; m_stems.contains(stem.toLower()); ++number)
            stem = wanted + '-' + QString::number(number);
        m_stems.insert(stem.toLower());
        return (m_folder.endsWith('/') ? m_folder : m_folder + '/') + stem;
    }

    void writeAll(const FigureRecipe& recipe, const QString& page, bool isWanted, Console& console)
    {
        QStringList suffixes;
        if (recipe.prepare)
            suffixes << (recipe.needsDisplay || recipe.isPixelsOnly
                             ? "png"
                             : QStringList{"png", "svg", "pdf"}[int(m_format)]);
        for (const DataFile& data : recipe.data) {
            if (!data.isBulky && !suffixes.contains(data.suffix))
                suffixes << data.suffix;
        }

        const QString stem = unusedStem(page, recipe);
        for (const QString& suffix : std::as_const(suffixes)) {
            const QString path = stem + '.' + suffix;
            const auto write = [&] {
                withErrorPath(path, [&] { console.write(recipe, m_figure, path, m_snapshot); });
            };
            if (!succeeds(console, true, [&] { requireReplaceable(path, m_snapshot); })
                || !succeeds(console, isWanted && !recipe.needsDisplay, write))
                return;
            console.print(printable(path));
            ++m_written;
        }
    }

    QString m_folder;
    Format m_format = Format::Png;
    FigureOptions m_figure;
    Snapshot m_snapshot;
    QSet<QString> m_stems;
    int m_written = 0;
    ExitCode m_status = Done;
};

} // namespace

std::unique_ptr<Command> makeExportCommand()
{
    return std::make_unique<ExportCommand>();
}

} // namespace tensorscope
