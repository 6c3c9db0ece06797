#include "app/commands/Commands.h"
#include "app/commands/WorkspaceFigures.h"
#include "app/files/OutputFile.h"
#include "app/files/OutputGuard.h"
#include "app/files/WorkspaceTrust.h"
#include "app/files/WorkspaceUpgrade.h"
#include "model/core/Paths.h"
#include "model/curves/SpecProblems.h"
#include "model/spec/InputFiles.h"
#include "views/export/Exporter.h"
#include "views/export/FigureFile.h"
#include "views/export/Writing.h"

#include <QDir>

namespace tensorscope {
namespace {

class ExportCommand : public Command {
public:
    Info info() const override
    {
        return {"export", "WORKSPACE",
                Text::tr("Rebuild every figure of a saved workspace, with its data, and as one web page"),
                "tensorscope export paper.tscope -o figures --format pdf"};
    }

    Fields options(Console&) override
    {
        const Fields own{
            outputField(m_folder, "FOLDER",
                        Text::tr("Where the files go; a name that ends in .html gets only the web page")),
            choice("format", m_format, figureSuffixes(), Text::tr("The figures' format")),
            connectFlag(m_connects),
        };
        return own + m_figure.fields();
    }

    Needs needs() const override { return Needs::Display; }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (m_folder.isEmpty())
            throw Error(Text::tr("say where to write with -o FOLDER"));
        Workspace workspace = console.openWorkspace(arguments[0]);
        if (isPageOnly())
            console.refuseFlags({"format"}, Text::tr("on a web page"));
        if (m_connects)
            admitWorkspace(workspace);
        else if (const QStringList servers = admitIfTrusted(arguments[0], workspace); !servers.isEmpty())
            throw untrustedWorkspace(arguments[0], servers);

        for (const SourceSpec& source : workspace.sources)
            m_snapshot.sources.push_back(opened(source, console));
        for (const SourceSpec& input : inputSpecs(workspace))
            m_snapshot.inputs.push_back(opened(input, console));
        upgradeNames(workspace, m_snapshot);
        workspace.assignRunColors(m_snapshot);
        for (const Error& problem : specProblems(allRuns(m_snapshot, workspace), workspace.spec<CurveSpec>()))
            console.warn(problem, arguments[0]);
        if (!isPageOnly() && !QDir().mkpath(absolutePath(m_folder)))
            throw Error(Text::tr("the folder cannot be made"), m_folder);

        Settings given;
        for (const Field& option : m_figure.fields()) {
            const bool isEmpty = option.arity == Field::Arity::One && option.get().value(0).isEmpty();
            if (console.wasGiven(option.name) && !isEmpty)
                given[option.name] = option.get();
        }
        for (const ListedFigure& figure : workspaceFigures(m_snapshot, workspace, console.runOther)) {
            FigureOptions options = figureOptionsOf(workspace, figure.recipe.name);
            applySettings(given, options.fields());
            writeAll(figure, options, console);
        }
        if (m_made == 0)
            throw Error(Text::tr("the workspace has no figures"), arguments[0]);
        const QByteArray html = m_page.html(withoutSuffix(fileNameOf(arguments[0])));
        write(isPageOnly() ? m_folder : pathOf("index.html"), console,
              [&](QIODevice& file) { writeBytes(file, html); });
        return m_status;
    }

private:
    bool isPageOnly() const { return suffixOf(m_folder) == u"html" || suffixOf(m_folder) == u"htm"; }
    QString pathOf(const QString& name) const
    {
        return (m_folder.endsWith('/') ? m_folder : m_folder + '/') + name;
    }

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
        return pathOf(stem);
    }

    void write(const QString& path, Console& console, const std::function<void(QIODevice&)>& content) const
    {
        withErrorPath(path, [&] { writeOutput(path, m_snapshot, content); });
        console.print(printable(path));
    }

    void writeAll(const ListedFigure& figure, const FigureOptions& options, Console& console)
    {
        const FigureRecipe& recipe = figure.recipe;
        const QString stem = unusedStem(figure.pageName, recipe);
        const auto make = [&](const QString& suffix, const std::function<void(const QString&)>& work) {
            const QString path = isPageOnly() ? m_folder : stem + '.' + suffix;
            return succeeds(console, true, [&] { requireReplaceable(path, m_snapshot); })
                && succeeds(console, figure.isRequired, [&] { withErrorPath(path, [&] { work(path); }); });
        };

        const bool isInPixels = (recipe.needsDisplay && figure.pageName != sheetName) || recipe.isPixelsOnly;
        QStringList suffixes{isInPixels ? "png" : figureSuffixes().at(int(m_format))};
        QByteArray svg;
        FigureReport report;
        const auto draw = [&](const QString& path) {
            const FigureStyle style = options.style();
            const Painting painting = recipe.prepare(style, console.task());
            svg = std::get<QByteArray>(renderFigure(painting, style, FigureFormat::Svg, &report));
            for (const QString& remark : std::as_const(report.remarks))
                console.warn(Error(isPageOnly() ? recipe.name + ": " + remark : remark, path));
            if (isPageOnly())
                return;
            const RenderedFigure rendered = renderFigure(painting, style, *figureFormatOf(path));
            write(path, console, [&](QIODevice& file) { writeFigure(file, rendered); });
        };
        if (recipe.prepare && !make(suffixes.front(), draw))
            return;
        if (!recipe.prepare)
            suffixes.clear();

        for (const DataFile& data : isPageOnly() ? std::vector<DataFile>() : recipe.data) {
            if (data.isBulky || suffixes.contains(data.suffix))
                continue;
            const auto save = [&](const QString& path) {
                write(path, console, [&](QIODevice& file) { data.write(file, console.task()); });
            };
            if (!make(data.suffix, save))
                break;
            suffixes << data.suffix;
        }
        QString table;
        // Data that has failed once would only fail again.
        if (isPageOnly() || suffixes.size() > qsizetype(bool(recipe.prepare)))
            succeeds(console, figure.isRequired, [&] { table = WebPage::tableOf(recipe, console.task()); });
        m_page.add(figure, svg, table, report.remarks);
        m_made += int(!suffixes.isEmpty() || !table.isEmpty());
    }

    QString m_folder;
    FigureFormat m_format = FigureFormat::Png;
    bool m_connects = false;
    FigureOptions m_figure;
    Snapshot m_snapshot;
    QSet<QString> m_stems;
    WebPage m_page;
    int m_made = 0;
    ExitCode m_status = Done;
};

} // namespace

std::unique_ptr<Command> makeExportCommand()
{
    return std::make_unique<ExportCommand>();
}

} // namespace tensorscope
