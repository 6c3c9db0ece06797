#include "views/export/Exporter.h"

#include "views/export/FigureFile.h"
#include "views/export/Writing.h"

#include <QApplication>
#include <QClipboard>
#include <QRegularExpression>

namespace tensorscope {

QString fileNameFor(const FigureRecipe& recipe)
{
    static const QRegularExpression unsafe(R"([^\p{L}\p{N}_]+)");
    const QString name = recipe.name.split(unsafe, Qt::SkipEmptyParts).join('-').left(60);
    return name.isEmpty() ? "figure" : name;
}

Exporter::Exporter(ViewContext& context, QObject* parent)
    : QObject(parent)
    , m_context(context)
{
}

void Exporter::fail(const Error& error)
{
    const bool wasWriting = !std::exchange(m_requests, {}).empty();
    if (error.kind() != Error::Kind::Cancelled || !wasWriting)
        return emit finished(tl::unexpected(error));
    emit finished(tl::unexpected(
        Error(tr("the export was cancelled; no file was left half written, and older ones are whole"))));
}

void Exporter::cancel()
{
    if (!m_job.isRunning())
        return;
    m_job.cancel();
    fail(Error::cancelled());
}

void Exporter::prepareThen(const FigureRecipe& recipe,
                           const std::function<void(const Painting&, const FigureStyle&)>& draw)
{
    const FigureOptions options = figureOptionsOf(m_context.workspace(), recipe.name);
    const auto prepare = [recipe, options](const Task& task) {
        return recipe.prepare(options.style(), task);
    };
    m_job.start(prepare, [this, options, draw](const Result<Painting>& painting) {
        if (!painting)
            return fail(painting.error());
        if (const Result<void> drawn = attempt([&] { draw(*painting, options.style()); }); !drawn)
            fail(drawn.error());
    });
}

void Exporter::write(std::deque<Request> requests)
{
    if (!m_requests.empty())
        return emit finished(tl::unexpected(Error(tr("an export is still being written"))));
    m_requests = std::move(requests);
    m_written = 0;
    m_remarks.clear();
    writeNext();
}

void Exporter::writeNext()
{
    const Request& request = m_requests.front();
    if (request.data)
        return save(request.recipe.data[*request.data].write);
    prepareThen(request.recipe, [this, format = *figureFormatOf(request.path)](const Painting& painting,
                                                                               const FigureStyle& style) {
        FigureReport report;
        RenderedFigure rendered = renderFigure(painting, style, format, &report);
        m_remarks << report.remarks;
        save([figure = std::move(rendered)](QIODevice& file, const Task& task) {
            writeFigure(file, figure, task);
        });
    });
}

void Exporter::save(const std::function<void(QIODevice&, const Task&)>& content)
{
    const auto work = [content, path = m_requests.front().path,
                       writeFile = m_context.fileWriter()](const Task& task) {
        writeFile(path, [&](QIODevice& file) {
            content(file, task);
            task.throwIfStopped();
        });
        return path;
    };
    m_job.start(work, [this](const Result<QString>& path) {
        if (!path)
            return fail(path.error());
        ++m_written;
        m_requests.pop_front();
        if (!m_requests.empty())
            return writeNext();
        m_remarks.removeDuplicates();
        m_remarks.prepend(m_written == 1 ? tr("Saved %1").arg(*path)
                                         : tr("Saved %1 files, up to %2").arg(m_written).arg(*path));
        emit finished(m_remarks.join("; "));
    });
}

struct Exporter::PageDraft {
    QString title;
    Workspace workspace;
    std::deque<ListedFigure> figures;
    WebPage page;
};

void Exporter::writeWebPage(const QString& path, const QString& title,
                            const std::function<std::vector<ListedFigure>(const Task&)>& list)
{
    if (!m_requests.empty())
        return m_context.showMessage(tr("An export is still being written"));
    m_requests = {{.path = path}};
    m_written = 0;
    m_remarks.clear();
    m_job.start(
        list, [this, title, workspace = m_context.workspace()](const Result<std::vector<ListedFigure>>& all) {
            if (!all)
                return fail(all.error());
            addToPage(std::make_shared<PageDraft>(PageDraft{title, workspace, {all->begin(), all->end()}}));
        });
}

void Exporter::addToPage(const std::shared_ptr<PageDraft>& draft)
{
    if (draft->figures.empty())
        return save(
            [draft](QIODevice& file, const Task&) { writeBytes(file, draft->page.html(draft->title)); });
    const ListedFigure figure = draft->figures.front();
    draft->figures.pop_front();
    const FigureOptions options = figureOptionsOf(draft->workspace, figure.recipe.name);
    const auto prepare = [recipe = figure.recipe, options](const Task& task) {
        return std::pair(recipe.prepare ? recipe.prepare(options.style(), task) : Painting(),
                         WebPage::tableOf(recipe, task));
    };
    m_job.start(prepare, [=, this](const Result<std::pair<Painting, QString>>& parts) {
        if (!parts && parts.error().kind() == Error::Kind::Cancelled)
            return fail(parts.error());
        const Result<void> added = parts.and_then([&](const std::pair<Painting, QString>& made) {
            return attempt([&] {
                FigureReport report;
                const RenderedFigure svg =
                    made.first ? renderFigure(made.first, options.style(), FigureFormat::Svg, &report)
                               : QByteArray();
                draft->page.add(figure, std::get<QByteArray>(svg), made.second, report.remarks);
            });
        });
        if (!added && figure.isRequired)
            m_remarks << tr("%1 was left out: %2").arg(figure.recipe.name, added.error().message());
        addToPage(draft);
    });
}

void Exporter::copyPicture(const FigureRecipe& recipe)
{
    if (!m_requests.empty())
        return m_context.showMessage(tr("An export is still being written"));
    prepareThen(recipe, [this](const Painting& painting, const FigureStyle& style) {
        const auto finish = [draft = draftImage(painting, style)](const Task& task) {
            return draft.finished(task);
        };
        m_job.start(finish, [this](const Result<QImage>& picture) {
            if (!picture)
                return fail(picture.error());
            QApplication::clipboard()->setImage(*picture);
            emit finished(tr("Copied the picture"));
        });
    });
}

void Exporter::copyCommand(const FigureRecipe& recipe, const QString& output)
{
    if (recipe.command.isEmpty())
        return emit finished(tl::unexpected(
            Error(tr("no command makes this figure; save a workspace and use tensorscope export"))));
    const FigureOptions options =
        figureFormatOf(output) ? figureOptionsOf(m_context.workspace(), recipe.name) : FigureOptions();
    QApplication::clipboard()->setText(commandLine(recipe, options, output));
    emit finished(tr("Copied the command"));
}

} // namespace tensorscope
