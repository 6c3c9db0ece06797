#include "views/export/Exporter.h"

#include "views/export/FigureFile.h"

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
    const auto options = m_context.workspace().spec<FigureOptions>();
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
    m_requests = std::move(requests);
    m_written = 0;
    writeNext();
}

void Exporter::writeNext()
{
    const Request& request = m_requests.front();
    if (request.data)
        return save(request.recipe.data[*request.data].write);
    prepareThen(request.recipe, [this, format = *figureFormatOf(request.path)](const Painting& painting,
                                                                               const FigureStyle& style) {
        save([figure = renderFigure(painting, style, format)](QIODevice& file, const Task& task) {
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
        emit finished(m_written == 1 ? tr("Saved %1").arg(*path)
                                     : tr("Saved %1 files, up to %2").arg(m_written).arg(*path));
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
        figureFormatOf(output) ? m_context.workspace().spec<FigureOptions>() : FigureOptions();
    QApplication::clipboard()->setText(commandLine(recipe, options, output));
    emit finished(tr("Copied the command"));
}

} // namespace tensorscope
